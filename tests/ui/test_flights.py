"""The flights example gives pandas' figures for the same clicks in the Studio, in Voilà, offline and in a PDF."""

import io
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.support.browser import save_screenshot
from tests.support.environment import child_environment
from tests.support.flights import flight_tables
from tests.support.servers import free_port, running
from tests.ui.test_data import FRAME
from tests.ui.test_parts import downloaded

TABLES = flight_tables(20_000)
JOINED = (
    TABLES["flights"]
    .merge(TABLES["carriers"])
    .merge(TABLES["airports"], left_on="origin", right_on="airport")
    .assign(route=lambda rows: rows.origin + "-" + rows.destination)
)
AIRLINE, AIRPORT = "Cirrus", "ORD"
CHOSEN = JOINED[(JOINED.airline == AIRLINE) & (JOINED.airport == AIRPORT)]


def period(rows, days, back=0):
    age = (JOINED.day.max() - rows.day).dt.days
    return rows[age // days == back]


def on_time(rows):
    return (rows.delay.dropna() < 15).mean()


def figures(rows):
    return [f"{len(rows):,}", f"{on_time(rows):.1%}", f"{rows.delay.mean():.1f}", f"{rows.delay.isna().mean():.1%}"]


def changes(rows, days):
    now, before = period(rows, days), period(rows, days, back=1)
    found = [f"{len(now) / len(before) - 1:+.1%}", f"{100 * (on_time(now) - on_time(before)):+.1f} p"]
    return [text.replace("-", "\N{MINUS SIGN}") for text in found]


def expect_overview(page, rows, days, timeout=None):
    expect(page.locator(".nb-figure")).to_have_text(figures(period(rows, days)), timeout=timeout)
    expect(page.locator(".nb-change")).to_contain_text(changes(rows, days))


def click_mark(page, chart, *texts):
    """Click the mark whose tooltip has these values."""
    expect(page.locator(f"#{chart}")).to_have_attribute("data-nb-state", "ready")
    marks = page.locator(f"#{chart} .role-mark path")
    tips = marks.evaluate_all("marks => marks.map(mark => Object.values(mark.__data__.tooltip ?? {}).map(String))")
    position = next(position for position, tip in enumerate(tips) if set(texts) <= set(tip))
    marks.nth(position).click()


def explore(tab, page, host):
    expect_overview(page, JOINED, 30, timeout=60_000)
    expect(page.locator("#airports .mark-symbol.role-mark path")).to_have_count(len(TABLES["airports"]))
    save_screenshot(f"flights-{host}", tab.screenshot)
    click_mark(page, "airlines", AIRLINE)
    expect_overview(page, JOINED[JOINED.airline == AIRLINE], 30)
    click_mark(page, "airports", AIRPORT)
    page.get_by_label("Period", exact=True).select_option("90d")
    expect_overview(page, CHOSEN, 90)

    rows = period(CHOSEN, 90)
    saved = pd.read_csv(io.StringIO(downloaded(tab, page.get_by_text("Download CSV"))), index_col="Route")
    assert saved.Flights.to_dict() == rows.route.value_counts().to_dict()
    assert saved["On time"].to_dict() == pytest.approx({key: on_time(part) for key, part in rows.groupby("route")})

    expect(page.locator("#hours .role-axis-label").last.locator("text")).to_have_text(
        ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
    )
    expect(page.locator("#hours")).not_to_contain_text("\N{INFINITY}")
    evening = rows[(rows.day.dt.day_name() == "Friday") & (rows.hour == 18)]
    click_mark(page, "hours", "Fri", "18", f"{evening.delay.mean():.0f}")
    expect(page.locator(".nb-figure")).to_have_text(figures(evening))
    save_screenshot(f"flights-{host}-filtered", tab.screenshot)
    page.locator("#hours [data-nb-clear]").click()
    expect_overview(page, CHOSEN, 90)

    route = rows[rows.route == saved.index[0]]
    page.get_by_role("link", name=saved.index[0]).click()
    expect(page.locator("h1")).to_have_text(f"Route {saved.index[0]}")
    expect(page.locator(".nb-figure")).to_have_text([*figures(route)[:2], f"{route.delay.median():.1f}"])
    expect(page.locator("[data-nb-chart][data-nb-state=ready]")).to_have_count(2)
    expect(page.get_by_label("Weekday").locator("option:checked")).to_have_text("All")
    save_screenshot(f"flights-{host}-route", tab.screenshot)
    page.get_by_role("link", name="Back to all departures").click()
    expect_overview(page, CHOSEN, 90)


@pytest.fixture
def flights(ws):
    design = ws.add_example("flights")
    design.bind(**TABLES)
    return design


@pytest.mark.parametrize("host", ["studio", pytest.param("voila", marks=pytest.mark.integration), "file"])
def test_the_same_clicks_give_pandas_figures(studio_page, flights, tmp_path, host):
    assert not any("<script" in flights.read(page.path) for page in flights.pages)
    tab = studio_page.page
    tab.set_viewport_size({"width": 1400, "height": 1500})
    if host == "studio":
        tab.set_viewport_size({"width": 2200, "height": 1500})  # Playwright misses clicks in a scaled preview.
        explore(tab, studio_page.show(flights).preview, host)
        made = flights.export(tmp_path / "flights.pdf", data=True)
        text = " ".join(" ".join(sheet.extract_text() for sheet in PdfReader(made.path).pages).split())
        wanted = [*figures(period(CHOSEN, 90)), *changes(CHOSEN, 90), "Last 90 days"]
        assert ([figure for figure in wanted if figure not in text], made.notes) == ([], [])
    elif host == "file":
        tab.goto(flights.export(tmp_path / "flights.html", data=True).path.as_uri())
        explore(tab, tab.frame_locator("iframe"), host)
    else:
        folder = flights.ship(tmp_path / "app", data=True)
        url = f"http://127.0.0.1:{(port := free_port())}/"
        command = [sys.executable, "-m", "voila", "app.ipynb", "--no-browser", "--Voila.ip=127.0.0.1", f"--port={port}"]
        with running(command, f"{url}voila/static/x", tmp_path / "log", cwd=folder, env=child_environment(tmp_path)):
            tab.goto(url, timeout=90_000, wait_until="commit")
            explore(tab, tab.frame_locator(FRAME).first.frame_locator(FRAME), host)
