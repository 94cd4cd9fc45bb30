"""What a viewer and a model can and cannot learn of bound data."""

import json

import pandas as pd
import pyarrow as pa
import pytest

from design_studio_nb.data.data_panel import DataPanel
from design_studio_nb.data.reach import ColumnsByOrigin, OpenTable, by_origin
from tests.support.postgres import EVERY_KIND
from tests.support.sales import AMOUNT, CANARY
from tests.support.scripted_model import call, calls, say

STAFF = {"name": [CANARY, "Bo", "Cy"], "team": ["a", "a", "b"], "salary": [AMOUNT, 2, 6], "desk": [1, 2, 3]}
FILES = {
    "index.html": """<input data-nb-input="team"><i data-nb-value="count(staff)"></i>
        <b data-nb-value="mean(staff.salary)" data-nb-query='{"where":{"team":{"input":"team"}}}'></b>
        <p data-nb-rows="staff" data-nb-query='{"sort":["-desk"],"limit":1}' data-nb-value=".name"></p>
        <p data-nb-rows="staff" data-nb-query='{"where":{"team":"b"}}' data-nb-value=".desk"></p>
        <b data-nb-value="size.n"></b> <b data-nb-value="mean(pay.salary)"></b> <b data-nb-value="broken.n"></b>
        <b data-nb-value="slow.n"></b>""",
    "queries/pay.sql": "select name, salary from staff",
    "queries/unused.sql": "from staff",
    "queries/members.sql": "select * from staff where $team is null or team = $team",
    "queries/size.sql": "select count(*) as n from members",
    "queries/broken.sql": "select sum(name::int) as n from staff",
    "queries/typo.sql": "select\n$taem",
    "queries/slow.sql": "select count(*) as n from staff, range(1000000000000) where random() < 2",
}

FIRST = {"select": ["n"], "limit": 1}


def viewer(design):
    app = design.widget()

    def batch(queries, cancel=()):
        arguments = {"grant": app._session.secret, "queries": queries, "cancel": list(cancel)}
        return app._session.call("page_queries", arguments)

    def ask(name, inputs=None, **query):
        answer = batch([{"id": "1", "name": name, "query": query, "inputs": inputs or {}}])["1"]
        return answer.get("error") or answer["rows"]

    return app, ask, batch


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_canaries_reach_no_viewer_model_or_file(kind, source_of, adopt, tmp_path):
    design = adopt(FILES)
    (files := tmp_path / "files").mkdir()
    design.bind(staff=source_of(kind, pa.table(STAFF), files))
    app, ask, _ = viewer(design)
    mean, top = {"salary": "mean(salary)"}, {"select": ["name"], "sort": ["-desk"], "limit": 1}
    assert ask("staff", where={"team": "b"}, measures=mean) == [[6]]
    assert (ask("staff", **top), ask("size", {"team": "a"}, **FIRST)) == ([["Cy"]], [[2]])
    assert ask("pay", measures=mean) == ask("staff", measures=mean) == [[pytest.approx((AMOUNT + 8) / 3)]]
    assert ask("staff", where={"team": "b", "desk": {"gt": 1}}, measures={"n": "max(desk)"}) == [[3]]
    for name, query in [
        ("staff", {}),
        ("members", {}),
        ("unused", {}),
        ("pay", {}),
        ("pay", {"measures": mean, "group": ["name"]}),
        ("staff", {"select": ["salary"]}),
        ("staff", {"measures": {"salary": "max(salary)"}}),
        ("staff", {"measures": mean, "group": ["desk"]}),
        ("staff", {"measures": mean, "where": {"desk": 1}}),
        ("staff", {"total_only": True, "where": {"salary": {"gt": 5}}}),
        ("staff", {"where": {"team": "a"}, "select": ["desk"]}),
        ("staff", {"where": {"team": "b"}, "select": ["desk"], "sort": ["salary"]}),
        *(("staff", top | change) for change in ({"page": 3}, {"limit": 3}, {"sort": ["desk"]})),
    ]:
        assert "does not show this query" in ask(name, **query), query
    failed = ask("broken", **FIRST)
    assert "queries/broken.sql: The query failed on the rows" in failed
    told = [failed, design.data.describe(), app._session.call("load_ahead", {})["start"]["data"]["catalogue"]]
    told += [path.read_bytes() for path in design.path.parent.rglob("*.json")]
    assert not any(word in json.dumps(told, default=str) for word in (CANARY, str(AMOUNT), str(files)))
    app.close()


def test_a_script_opens_the_columns_that_it_names_and_a_slow_query_holds_up_no_other(adopt):
    script = 'notebook.query("staff").then(({rows}) => rows[0].team); notebook.subscribe("desks", {}, draw)'
    drawn = {"queries/desks.sql": "select salary, desk as place from staff", "b.html": '<p data-nb-y="place"></p>'}
    design = adopt(FILES | drawn | {"a.js": script})
    design.bind(staff=pd.DataFrame(STAFF), spare=[CANARY])
    app, ask, batch = viewer(design)
    assert ask("staff") == [["a"], ["a"], ["b"]]
    assert ask("desks") == [[1], [2], [3]]
    assert "does not show" in ask("spare")
    assert "typo.sql, line 2: No page has the input 'taem'" in ask("typo")
    assert design.data.open_tables() == [
        OpenTable("staff", ["team"], "script"),
        OpenTable("staff", ["desk"], "markup"),
        OpenTable("desks", ["place"], "script"),
    ]
    assert by_origin([("desks", ["place"]), ("staff", ["team"]), ("staff", ["desk"])], design.data.tables()) == [
        ColumnsByOrigin(["staff"], False, ["team", "desk"]),
        ColumnsByOrigin(["staff"], True, ["place"]),
    ]
    assert list(batch([{"id": name, "name": name, "query": FIRST} for name in ("slow", "size")])) == ["size"]
    [job] = app._session.part(DataPanel)._running._jobs.values()
    batch([], cancel=["slow"])
    assert job.done.result(15) == {"error": "The query was cancelled."}
    app.close()


def test_keys_and_the_name_of_a_series_are_private_until_they_are_named(adopt):
    design = adopt(
        {"index.html": "".join(f'<b data-nb-value="{it}"></b>' for it in ("kpi.target", "wrong.n", "keys.n"))}
    )
    patients = pd.DataFrame({"age": [41]}, index=[CANARY])
    design.bind(kpi={"target": 5, CANARY: 7, "bonus": 1}, patient=patients.loc[CANARY])
    assert str(design.data.schema["kpi"]) == "table (key: text, value: integer), also value (target: integer)"
    assert "bonus: integer" in design.data.briefing("Show the bonus")
    assert CANARY not in design.data.describe()
    assert not any(CANARY in path.read_text() for path in design.path.parent.rglob("*.json"))
    app, ask, _ = viewer(design)
    assert ask("kpi", select=["target"], limit=1) == [[5]]
    assert "does not show" in ask("kpi", select=["key"])
    design.write("queries/wrong.sql", "select target, canari from kpi")
    assert ("canari" in ask("wrong", **FIRST), CANARY in ask("wrong", **FIRST)) == (True, False)
    design.write("queries/keys.sql", f"select {CANARY} as n from patient")
    assert (ask("keys", **FIRST), CANARY in design.data.describe()) == ([[41]], True)
    app.close()


def test_a_frozen_design_takes_a_column_without_values_and_a_new_design_keeps_the_data(adopt, model, monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER", "/no/such/browser")
    design = adopt(FILES)
    design.bind(staff=pd.DataFrame(STAFF))
    model.play(calls(call("new_design", title="Other")), say("Done."))
    (run := design.ask("Another screen")).wait()
    assert (run.design.slug, run.design.data.query("staff").total) == ("other", 3)
    design.freeze()
    design.bind(staff=pd.DataFrame(STAFF).assign(salary=None, name=float("nan")))
    assert design.data.query("staff", measures={"n": "mean(salary)"}).rows == [[None]]
