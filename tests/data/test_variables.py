import base64
import gc
import json
import weakref
import zipfile

import pytest

from design_studio_nb.core.session.session import Session
from design_studio_nb.errors import AccessError, InvalidInputError, NotFoundError
from design_studio_nb.session_parts import SESSION_PARTS
from tests.support.scripted_model import call, calls, say
from tests.support.waiting import eventually

SALES = "import pandas as pd\nsales = pd.DataFrame({'region': ['North', 'South'], 'revenue': [3, 4]})"


@pytest.fixture
def studio(design, run_cell):
    """Opens a session on the design. Its `heard` are the events that it sent."""
    sessions = []

    def opened(access="host"):
        heard = []
        sessions.append(session := Session(design.workspace, access, lambda it: heard.append(it.dump()), SESSION_PARTS))
        session.heard = heard
        session.open(design.slug)
        return session

    yield opened
    for session in sessions:
        session.close()


def offered(session):
    return [event for event in session.heard if event["kind"] == "bindable"][-1]


def drop(session, file_name, content, name="orders"):
    session.call("upload", {"key": "k", "offset": 0, "data": base64.b64encode(content).decode()})
    session.call("add_dropped_file", {"key": "k", "file_name": file_name, "name": name, "slug": "shop"})


def test_the_list_follows_cells_and_computes_nothing(studio, run_cell):
    session = studio()
    run_cell(f"""{SALES}
import duckdb, pathlib, polars as pl, matplotlib.figure
touched = []
class Proxy:
    __class__ = property(lambda self: touched.append("class"))
    def __getattr__(self, name): touched.append(name)
lazy = pl.LazyFrame({{"a": [1]}}).map_batches(lambda rows: touched.append("rows") or rows)
relation, file, figure = duckdb.sql("select error('ran')"), pathlib.Path("a.csv"), matplotlib.figure.Figure()
proxy, _private, number, folder, kind = Proxy(), sales, 3, pathlib.Path("."), pd.DataFrame""")
    assert [tuple(item.values()) for item in offered(session)["variables"]] == [
        ("file", "table", "Path", None, None),
        ("lazy", "table", "polars LazyFrame", None, None),
        ("relation", "table", "duckdb DuckDBPyRelation", None, None),
        ("sales", "table", "pandas DataFrame", 2, 2),
        ("figure", "figure", "matplotlib Figure", None, None),
    ]
    assert run_cell.names["touched"] == []
    count = len(session.heard)
    run_cell("number = 4")
    assert len(session.heard) == count


def test_a_bound_variable_says_what_became_of_it_and_its_rows_stay(studio, design, run_cell):
    run_cell(SALES)
    (session := studio()).call("bind_variable", {"name": "sales"})
    python, first = offered(session)["origins"]["sales"]["python"], weakref.ref(run_cell.names["sales"])
    for cell, state in [("1", "same"), ("sales['n'] = 1", "changed"), ("sales = 3", "unfit"), ("del sales", "deleted")]:
        run_cell(cell)
        assert offered(session)["origins"]["sales"]["state"] == state
        assert design.data.query("sales").rows == [["North", 3], ["South", 4]]
    gc.collect()
    assert first() is None
    with pytest.raises(NotFoundError, match="no variable sales now"):
        session.call("bind_variable", {"name": "sales"})
    run_cell("sales = 'a secret'")
    with pytest.raises(InvalidInputError, match="sales is now of type str, and no frame"):
        session.call("bind_variable", {"name": "sales"})
    run_cell(f"{SALES}.head(1)\n{python}")
    assert (design.data.query("sales").total, offered(session)["origins"]) == (1, {})


@pytest.mark.parametrize(("access", "voila"), [("view", False), ("edit", False), ("host", True)])
def test_only_the_host_of_a_notebook_lists_or_binds(studio, design, run_cell, monkeypatch, access, voila):
    if voila:
        monkeypatch.setenv("VOILA_KERNEL_ID", "1")
    session = studio(access)
    run_cell(SALES)
    session.call("hello", {})
    with pytest.raises(NotFoundError if voila else AccessError):
        session.call("bind_variable", {"name": "sales"})
    if voila:
        assert session.call("variables", {}) == []
    else:
        with pytest.raises(AccessError):
            session.call("variables", {})
    assert "sales" not in json.dumps(session.heard)
    if access != "view":
        session.call("send", {"request": "Chart @sales"})
    assert not design.data.schema


def test_a_model_gets_only_the_columns_of_the_variable_that_was_named(studio, design, run_cell, model):
    run_cell("""import pandas as pd
sales = pd.DataFrame({'region': ['canary-cell'], 'revenue': [918273645]})
sales_canary = pd.DataFrame({'canary_column': ['canary-value']})
canary_token, example = 'canary-secret', sales_canary
销售 = pd.DataFrame({'地区': ['canary-cell']})""")
    session = studio()
    model.play(calls(call("data"), call("bind_variable", name="example"), call("variables")), say("Done"))
    session.call("send", {"request": "Chart @sales, 和@销售的地区, for me@example.com, with @media rules"})
    eventually(lambda: [item.turn.status for item in design.chat.turns()] == ["done"])
    sent = json.dumps(model.requests, ensure_ascii=False)
    assert list(design.data.schema) == ["sales", "销售"]
    assert "revenue: integer" in sent
    assert "canary" not in sent
    assert "918273645" not in sent


def test_a_mention_keeps_what_code_bound_and_refuses_a_variable_that_has_gone(studio, design, run_cell, ws):
    run_cell(f"{SALES}\ncosts = stock = sales")
    session = studio()
    design.bind(sales=run_cell.names["sales"][["region"]])
    session.call("send", {"request": "@sales and @costs"})
    run_cell("costs = costs.head(1); del stock")
    session.call("send", {"request": "@costs again"})
    assert (list(design.data.schema["sales"].columns), design.data.query("costs").total) == (["region"], 1)
    for operation in ("send", "describe"):
        with pytest.raises(NotFoundError, match="no variable stock now"):
            session.call(operation, {"request": "And @stock"})
    assert ws.slugs() == ["shop"]


def test_a_dropped_file_is_bound_and_stays_out_of_the_design(studio, design, run_cell, tmp_path):
    session, stamp = studio(), design.stamp
    drop(session, "Q4 orders.CSV", b"item,units\ncanary,2\nother,3\n")
    with pytest.raises(InvalidInputError, match=r"^broken\.parquet cannot be read"):
        drop(session, "broken.parquet", b"no table")
    for name in ("../up", "class", "Orders"):
        with pytest.raises(InvalidInputError):
            drop(session, "a.csv", b"a,b\n1,2\n", name)
    assert (design.data.query("orders").total, offered(session)["files"]) == (2, {"orders": "orders.csv"})
    assert design.stamp == stamp
    with zipfile.ZipFile(design.export(tmp_path / "shop.zip").path) as exported:
        assert not any(b"canary" in exported.read(name) for name in exported.namelist())
    [kept] = design.workspace.root.rglob("orders.csv")
    assert kept.is_relative_to(design.workspace.private_path())

    python = offered(session)["origins"]["orders"]["python"]
    for bind_again in (lambda: run_cell(python), lambda: session.call("bind_dropped_file", {"name": "orders"})):
        design.data.unbind("orders")
        bind_again()
        assert design.data.query("orders").total == 2
    session.call("delete_dropped_file", {"name": "orders"})
    assert (kept.exists(), design.data.schema, offered(session)["files"]) == (False, {}, {})
