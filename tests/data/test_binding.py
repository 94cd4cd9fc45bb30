"""What binding gives models, checks and the contract."""

import pandas as pd
import pytest

from design_studio_nb import AccessError, InvalidInputError
from design_studio_nb.core.preview import grants
from design_studio_nb.core.preview.access import grant_for
from design_studio_nb.data.markup import typed_figures
from design_studio_nb.source.html import parse_html
from tests.support.sales import CANARY, PAGE, sales
from tests.support.scripted_model import say


@pytest.fixture
def shop(adopt):
    design = adopt({"index.html": PAGE, "a.js": 'notebook.query("sales").then((r) =>\n r.rows[0].units)'})
    design.bind(sales=pd.DataFrame(sales(CANARY)))
    return design


@pytest.fixture
def no_browser(monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER", "/no/such/browser")


def test_the_agent_gets_rows_only_while_they_are_shared(shop, model, no_browser):
    def told():
        model.play(say("Done."))
        shop.ask("Look").wait()
        return str(model.last_message("user"))

    first = told()
    assert "sales: table (name: text, region: text, units: integer)" in first
    assert "data-nb-rows" in first
    assert CANARY not in first
    shop.data.share("sales")
    assert f"{CANARY} north" in told()
    shop.bind(sales=pd.DataFrame(sales("newer")))
    assert "newer" not in told()


def test_only_a_sealed_grant_gets_rows_and_a_viewer_only_the_declared_controls(shop):
    app = shop.widget()
    sealed, plain = app._session._grant[1], grants.mint(grant_for(shop))

    def ask(grant, kind, **more):
        return app._session.call("page_data", {"grant": grant, "ask": {"kind": kind, **more}})

    def query(grant, **query):
        queries = [{"id": "1", "name": "sales", "query": query}]
        return app._session.call("page_queries", {"grant": grant, "queries": queries, "cancel": []})["1"]

    assert (query(sealed, select=["name"])["rows"][0], query(plain)["rows"][0][0]) == ([f"{CANARY} a"], "Name 1")
    for kind, grant, name in [("action", sealed, "close"), ("input", sealed, "observe")]:
        with pytest.raises(AccessError):
            ask(grant, kind, name=name)
    with pytest.raises(InvalidInputError, match="takes a number"):
        ask(sealed, "input", name="rate", value="many")
    with pytest.raises(InvalidInputError, match="no input 'regoin'"):
        app.inputs.regoin = "x"
    shop.edit("index.html", "<h1>", '<input data-nb-input="search" value="a"><h1>')
    assert app.inputs.trait_values() == {"region": "", "page": 1, "rate": 2, "search": "a"}
    app.close()


def test_the_contract_names_what_breaks(shop, no_browser):
    shop.freeze()
    assert "units: integer" in (shop.handoff.state.bundle / "DATA.md").read_text()
    shop.bind(sales=pd.DataFrame(sales(units=[0.5, None, 1])).assign(extra=1))
    with pytest.raises(InvalidInputError) as refused:
        shop.bind(sales=pd.DataFrame(sales(units="abc")).drop(columns="name"))
    missing, retyped = str(refused.value).splitlines()[1:3]
    assert missing == "sales.name is missing: <td.name> at index.html:12"
    assert retyped.startswith(
        "sales.units was integer and is now text: the script at a.js:2, <b#total> at index.html:5"
    )
    assert "<div#chart>" in retyped
    assert shop.data.schema["sales"].columns["units"] == "number"

    pinned = shop.widget(frozen=True)
    shop.thaw()
    shop.edit("index.html", "<h1>Sales", "<h1>Later")
    assert b"<h1>Sales" in pinned._session._grant[0].site.read("index.html")
    pinned.close()
    with pytest.warns(UserWarning, match="sales.name is missing"):
        shop.bind(sales=pd.DataFrame(sales()).drop(columns="name"))


def test_a_year_is_no_typed_figure_even_on_its_own():
    page = parse_html(b"<h1>Sales <em>2026</em></h1><h2>1999</h2><p>2026 k</p><p>$2026</p><p>3026</p><p>20</p>")
    assert [figure for _, figure in typed_figures(page)] == ["2026 k", "$2026", "3026", "20"]


def test_checks_cover_the_stress_states_and_typed_figures(shop):
    shop.edit("index.html", "<h1>Sales</h1>", "<h1>Sales in 2026</h1><p>Up 12.5%</p><p data-nb-static>VAT 25%</p>")
    shop.edit("index.html", "<table>", '<table style="white-space:nowrap">')
    found = {(finding.rule, finding.state, finding.line) for finding in shop.check(viewport="phone")}
    assert {item[:2] for item in found} == {("typed-figure", None), ("overflow", "longest")}
    assert [line for rule, _, line in found if rule == "typed-figure"] == [4]
