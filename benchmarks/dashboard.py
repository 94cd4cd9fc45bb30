"""Six views of real flights beside Streamlit with a cached DuckDB table, and queries beside DuckDB alone.

    python -m benchmarks.dashboard prepare FOLDER
    python -m benchmarks.dashboard filter FOLDER ROWS STREAMLIT     # the path of the streamlit command
    python -m benchmarks.dashboard queries FOLDER
    python -m benchmarks.dashboard memory FOLDER

FOLDER holds flights-3m.parquet of the npm package vega-datasets. Tables of more
than three million rows repeat the flights.
"""

import json
import resource
import sys
from functools import partial
from pathlib import Path

import duckdb
import pandas as pd
from playwright.sync_api import sync_playwright

from benchmarks.report import milliseconds, report, scratch, side_by_side
from design_studio_nb import Workspace
from tests.support.browser import OFFLINE, Notebook, chromium_path
from tests.support.servers import free_port, jupyter_lab, running

ORIGINS = ["ORD", "ATL", "DFW", "LAX", "PHX", "STL", "LAS", "DTW", "MSP", "DEN"]
SQL = {
    "total": "select count(*) as n from flights where origin = $origin",
    "late": "select avg(delay) as n from flights where origin = $origin",
    "far": "select sum(distance) as n from flights where origin = $origin",
    "months": "select date_trunc('month', date)::date as date, avg(delay) as n from flights where origin = $origin "
    "group by 1 order by 1",
    "places": "select destination, count(*) as n from flights where origin = $origin "
    "group by 1 order by 2 desc limit 10",
    "worst": "select date, destination, delay from flights where origin = $origin order by delay desc limit 10",
}
SHORT = {
    "total": {"measures": {"n": "count()"}},
    "late": {"measures": {"n": "mean(delay)"}},
    "far": {"measures": {"n": "sum(distance)"}},
    "months": {"group": ["month(date)"], "measures": {"n": "mean(delay)"}},
    "places": {"group": ["destination"], "measures": {"n": "count()"}, "sort": ["-n"], "limit": 10},
    "worst": {"sort": ["-delay"], "limit": 10},
}
STREAMLIT = """
import duckdb, streamlit as st

@st.cache_resource
def connect():
    return duckdb.connect().execute("create table flights as from {path!r}")

origin = st.radio("Origin", {origins}, horizontal=True)
found = {{name: connect().cursor().execute(sql, {{"origin": origin}}).df() for name, sql in {sql}.items()}}
for name in ("total", "late", "far"):
    st.metric(name, found[name].n[0])
st.line_chart(found["months"], x="date", y="n", height=200)
st.bar_chart(found["places"], x="destination", y="n", height=200)
st.table(found["worst"])
st.text("Shown " + origin)
"""
# Streamlit's clock stops at its last element, even if its charts are still being drawn.
TIMED = """(_, [origin, ours]) => new Promise(done => {
  const root = document.documentElement, start = performance.now();
  const shown = () => ours ? !root.hasAttribute("data-nb-busy") : document.body.textContent.includes("Shown " + origin);
  new MutationObserver((_, observer) => {
    if (!shown()) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  }).observe(root, {subtree: true, attributes: true, childList: true, characterData: true});
  [...document.querySelectorAll("label")].find(label => label.textContent === origin).querySelector("input").click();
})"""


def page(short):
    def of(name):
        query = json.dumps(SHORT[name] | {"where": {"origin": {"input": "origin"}}} if short else {})
        return "flights" if short else name, f"data-nb-query='{query}'"

    parts = [
        f"<label><input type=radio name=o data-nb-input=origin value={at} {'checked' * (at == ORIGINS[0])}>{at}</label>"
        for at in ORIGINS
    ]
    parts += ["<h2 data-nb-value={}.n {}></h2>".format(*of(name)) for name in ("total", "late", "far")]
    for name, x, mark in [("months", "date", "line"), ("places", "destination", "bar")]:
        chart = "<div data-nb-chart={} {}".format(*of(name))
        parts.append(f'{chart} data-nb-x={x} data-nb-y=n data-nb-mark={mark} style="height:200px"></div>')
    cells = "".join(f"<td data-nb-value=.{column}>" for column in ("date", "destination", "delay"))
    return "<!doctype html>" + "".join(parts) + "<table><tr data-nb-rows={} {}>".format(*of("worst")) + cells


def create(workspace, short):
    design = workspace.create("short" if short else "files")
    design.write("html/index.html", page(short))
    for name, sql in {} if short else SQL.items():
        design.write(f"queries/{name}.sql", sql)
    return design


def prepare(folder):
    flights = f"'{folder / 'flights-3m.parquet'}'"
    duckdb.sql(f"copy (from {flights} using sample 300000 (reservoir, 1)) to '{folder / '300000.parquet'}'")
    copies = " union all ".join([f"from {flights}"] * 4)
    duckdb.sql(f"copy (from ({copies}) limit 10000000) to '{folder / '10000000.parquet'}'")
    for part in range(10):
        (folder / f"part-{part}.parquet").hardlink_to(folder / "10000000.parquet")


def choose(where, ours, turn):
    root = where.locator("html")
    root.page.wait_for_timeout(500)  # The other side may still be drawing.
    return root.evaluate(TIMED, [ORIGINS[turn + 1], ours])


def filtering(folder, rows, streamlit):
    path, port = str(folder / f"{rows}.parquet"), free_port()
    with scratch() as home, jupyter_lab(home) as server, sync_playwright() as playwright:
        (home / "app.py").write_text(STREAMLIT.format(path=path, origins=ORIGINS, sql=SQL))
        options = ["--server.headless=true", "--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
        command, address = [streamlit, "run", str(home / "app.py"), f"--server.port={port}"], f"http://127.0.0.1:{port}"
        with running([*command, *options], address, home / "streamlit.log"):
            browser = playwright.chromium.launch(executable_path=chromium_path(), args=OFFLINE)
            peer, size = browser.new_page(), {"width": 1400, "height": 1400}
            peer.set_viewport_size(size)
            peer.goto(address)
            peer.get_by_text(f"Shown {ORIGINS[0]}").wait_for(timeout=60_000)
            notebook = Notebook(browser.new_page(viewport=size), server)
            for short in (True, False):
                create(Workspace(notebook.folder), short)
            notebook.open(
                "import ipywidgets, pandas; from design_studio_nb import Workspace\n"
                f"flights, box = pandas.read_parquet({path!r}), ipywidgets.VBox(); box"
            )
            for name, target in [("short", 0.33), ("files", 0.5)]:
                notebook.python(f"(design := Workspace('.')[{name!r}]).bind(flights=flights)")
                notebook.python("setattr(box, 'children', [design.widget(height=1000)])")
                preview = 'iframe[title="Design preview"]'
                frame = notebook.page.frame_locator(preview).first.frame_locator(preview)
                frame.locator("[data-nb-state=ready]").nth(5).wait_for(timeout=60_000)
                notebook.page.wait_for_timeout(4000)  # A person looks at the page first.

                sides = partial(choose, frame, True), partial(choose, peer, False)
                times = side_by_side(*sides, len(ORIGINS) - 2)
                report(f"Six views of {int(rows):,} rows ({name}), against Streamlit", *times, target)
                notebook.python("[box.children[0].close(), design.data.unbind('flights')] and 0")


def queries(folder):
    flights = pd.read_parquet(folder / "10000000.parquet").assign(id=range(10_000_000))
    alone = duckdb.connect()
    alone.register("flights", flights)
    with scratch() as home:
        design = Workspace(home).create("flights")
        design.bind(flights=flights)

        def ids(turn):
            return list(range(turn, 10_000_000, 10_000))

        # Each round asks for something else, so that no cache answers.
        cases = {
            "The ten latest rows": (
                lambda turn: design.data.query("flights", sort=["-date"], limit=10 + turn),
                lambda turn: alone.execute(f"from flights order by date desc limit {10 + turn}").fetchall(),
            ),
            "A filter on 1,000 ids": (
                lambda turn: design.data.query("flights", where={"id": ids(turn)}),
                lambda turn: alone.execute("from flights where id in (select unnest($1))", [ids(turn)]).fetchall(),
            ),
        }
        for name, sides in cases.items():
            timed = [lambda turn, side=side: milliseconds(lambda: side(turn)) for side in sides]
            report(f"{name} of 10,000,000, against DuckDB", *side_by_side(*timed, 5), 2)


def memory(folder):
    with scratch() as home:
        design = create(Workspace(home), short=False)
        design.bind(flights=folder / "part-*.parquet")
        where = {"origin": ORIGINS[0]}
        for name in SQL:
            design.data.query(name, inputs=where)
            design.data.query("flights", where=where, **SHORT[name])
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        report(f"Peak memory with {design.data.query('flights', total_only=True).total:,} rows", peak, 2048, 1, "MB")


if __name__ == "__main__":
    commands = {"prepare": prepare, "filter": filtering, "queries": queries, "memory": memory}
    commands[sys.argv[1]](Path(sys.argv[2]).resolve(), *sys.argv[3:])
