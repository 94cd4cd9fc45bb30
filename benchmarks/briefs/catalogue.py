"""The briefs. Each prepares a design in an empty workspace, and says what pandas makes of its data."""

from dataclasses import replace

from benchmarks.briefs import material
from benchmarks.briefs.scoring import Brief
from design_studio_nb.data.usage import pages_of
from tests.support.flights import flight_tables

FLIGHTS = 250_000
SLIDE = (1280, 720)


def count(design, selector):
    return sum(len(page.select(selector)) for page in pages_of(design.site()).values())


def at_least(number, selector):
    return lambda design: count(design, selector) >= number


def changes_only(design, *paths):
    before = design.stamp
    return lambda after: set() < set(after.folder.diff(before, after.stamp)) <= set(paths)


def blank(ws, slug, **tables):
    design = ws.create(slug)
    if tables:
        design.bind(**tables)
    return design


def flights(ws):
    def figures(rows):
        flown = rows.delay.dropna()
        on_time, cancelled = (flown < 15).mean(), rows.delay.isna().mean()
        return {"flights": len(rows), "on time": on_time, "mean delay": flown.mean(), "cancelled": cancelled}

    tables = flight_tables(FLIGHTS)
    return Brief(
        blank(ws, "flights", **tables),
        "Make a dashboard of all these flights, with their number, the share cancelled (no delay recorded), and the "
        "mean delay and share on time (under 15 minutes) of the rest, by airline, airport and over time.",
        figures=figures(tables["flights"]),
        choice={"airline": "Kestrel", "carrier": "KE"},
        filtered=figures(tables["flights"].query("carrier == 'KE'")),
        demands={"three charts": at_least(3, "[data-nb-chart]")},
    )


def flights_refined(ws):
    """The same figures, starting from a first dashboard that needed no model."""
    brief = flights(ws)
    brief.design.add_dashboard("flights")
    wanted = "the share cancelled (no delay recorded), and the share of the rest on time (under 15 minutes)"
    return replace(brief, request=f"Start on all dates, and add {wanted}.")


def order_figures(rows):
    now, before = (rows[rows["Order date"].dt.year == year] for year in (2026, 2025))
    revenue = now["Net revenue"].sum()
    growth = revenue / before["Net revenue"].sum() - 1
    return {"revenue": revenue, "growth": growth, "margin": 1 - now.Cost.sum() / revenue, "orders": len(now)}


def sales(ws):
    rows = material.orders()
    return Brief(
        blank(ws, "sales", orders=rows),
        "A dark sales dashboard for 2026 against 2025: revenue in euros, margin and orders, with a region filter.",
        figures=order_figures(rows),
        choice={"Region": "East"},
        filtered=order_figures(rows.query("Region == 'East'")),
        demands={"two charts": at_least(2, "[data-nb-chart]")},
    )


def support(ws):
    def figures(rows):
        hours = rows.hours_to_close
        return {"tickets": len(rows), "open": hours.isna().sum(), "hours": hours.median(), "rating": rows.rating.mean()}

    rows = material.tickets()
    return Brief(
        blank(ws, "support", tickets=rows),
        "做一个客服看板，默认显示全部日期：工单数、未关闭的工单数、处理时长中位数和平均评分，可以按团队筛选。",
        figures=figures(rows),
        choice={"team": "退货"},
        filtered=figures(rows.query("team == '退货'")),
        demands={"in Chinese": at_least(1, "html[lang^=zh]")},
    )


def annual_report(ws):
    rows = material.orders()
    return Brief(
        blank(ws, "year", orders=rows),
        "Write the board a short report on 2026: revenue in euros, its growth on 2025, margin and number of orders.",
        figures=order_figures(rows),
        demands={"captioned figures": at_least(2, "figure figcaption")},
    )


def notebook(ws, request, demands, viewports):
    figures = material.write_analysis(path := ws.path / "analysis.ipynb", flight_tables(FLIGHTS))
    demands |= {"the three plots": at_least(3, "[data-nb-figure]")}
    return Brief(ws.adopt(path), request, figures=figures, demands=demands, viewports=viewports)


def report(ws):
    request = "Make this a report that our operations director would read, with a summary first and no code."
    return notebook(ws, request, {"no code": lambda design: not count(design, "pre")}, ("desktop", "phone"))


def slides(ws):
    demands = {"five slides": lambda design: count(design, "section.slide") == 5}
    return notebook(ws, "Turn this notebook into five slides.", demands, (SLIDE,))


def app(ws):
    return Brief(
        blank(ws, "plants"),
        "A phone app for watering house plants: what is due today, all my plants, and a form to add one.",
        demands={
            "opens on a phone": lambda design: design.record.viewport == "phone",
            "a form": at_least(1, "form input"),
            "navigation": at_least(1, "nav"),
        },
        viewports=("phone",),
    )


def landing(ws):
    return Brief(
        blank(ws, "bikes"),
        "A landing page for a bicycle repair van that comes to your office, with prices. Set headings in Fraunces.",
        demands={
            "the font": lambda design: "Fraunces" in design.styling.tokens()["--font-display"],
            "one h1": lambda design: count(design, "h1") == 1,
        },
    )


def picked_text(ws):
    design = ws.add_example("landing")
    demands = {
        "the words": lambda design: "Apples on any wall" in design.element("h1").html.replace("<em>", ""),
        "nothing else": changes_only(design, "html/index.html"),
    }
    return Brief(design, "Say “Apples on any wall.”", "h1", demands=demands)


def picked_chart(ws):
    design = ws.add_example("flights")
    design.bind(**flight_tables(FLIGHTS))
    demands = {
        "the measure": at_least(1, "#airlines[data-nb-x*='median(delay)']"),
        "sorted": at_least(1, "#airlines[data-nb-query*=sort]"),
        "its heading": lambda design: "On time by airline" not in design.read("html/index.html"),
        "nothing else": changes_only(design, "html/index.html"),
    }
    return Brief(design, "Show the median delay here instead, worst first.", "#airlines", demands=demands)


BRIEFS = {
    brief.__name__.replace("_", "-"): brief
    for brief in (
        *(flights, flights_refined, sales, support),
        *(annual_report, report, slides, app, landing, picked_text, picked_chart),
    )
}
