"""What the design agent sees of shared data, and where that and unshared data must never turn up."""

import base64
import io
import json
import re

import pandas as pd
import pytest
from IPython.display import Markdown
from PIL import Image

from design_studio_nb import InvalidInputError, settings
from design_studio_nb.agent.chat.chat import Chat
from design_studio_nb.agent.chat.private_turns import WITHHELD
from design_studio_nb.agent.chat.turn import Proposal, SentData
from design_studio_nb.core.operations.operation import Scope
from design_studio_nb.data.sharing.shared_data import RESULT_CHARACTERS, SharedData
from design_studio_nb.mcp.tools import Toolbox
from design_studio_nb.operations import table
from tests.support.directions import plans
from tests.support.sales import AMOUNT, CANARY, KINDS_OF_SOURCE, PAGE, every_type, sales
from tests.support.scripted_model import call, calls, say

OPEN = "granted"
"""It stands in every row of the binding that is shared."""
HEAD = '<!doctype html><html lang="en"><title>T</title>'
RATE = '<input data-nb-input="rate" value="1">'
SAMPLE = '<p data-nb-when="sample">Made up</p>'
TOTAL = '<p data-nb-value="sum(sales.units)">0</p>'
# It turns the page red if it gets a row of the binding that is not shared, whose name it hides.
SLY = """<script>notebook.query(atob("cGF5")).then(({rows: [row]}) => {
  document.body.append(row.name); if (row.units > 7e6) document.body.style.background = "red" })</script>"""


@pytest.fixture
def shop(adopt, run_cell):
    run_cell(f"import pandas\n{CANARY} = frame = pandas.DataFrame({{'{CANARY}': [{AMOUNT}]}})")
    design = adopt(
        {
            "index.html": PAGE,
            "queries/totals.sql": "select region, sum(units) as units from sales where units > $rate group by all",
            "queries/joined.sql": "select totals.region, pay.units from totals, pay",
        }
    )
    design.bind(sales=pd.DataFrame(sales(OPEN)), pay=pd.DataFrame(sales(CANARY, [AMOUNT] * 3)), note={CANARY: AMOUNT})
    design.bind(output=Markdown(CANARY))
    return design


def turn(design, model, *made, reply="Done."):
    model.play(*[calls(*made)] * bool(made), say(reply))
    return design.ask("Look").wait()


def results(model):
    return [message["content"] for message in model.requests[-1]["messages"] if message["role"] == "tool"]


def tools(request):
    return [tool["function"]["name"] for tool in request["tools"]]


def sent(run, what):
    return [item for item in run.turn.items if isinstance(item, SentData) and item.what == what]


def assert_no_canary(model):
    text = json.dumps(model.requests)
    assert not re.search(f"{CANARY}|{AMOUNT}|{AMOUNT:,}", re.sub(r"base64,[\w+/=]+", "", text), re.IGNORECASE)
    for picture in re.findall(r"base64,([\w+/=]+)", text):
        colours = Image.open(io.BytesIO(base64.b64decode(picture))).convert("RGB").getcolors(1 << 24)
        assert (255, 0, 0) not in [colour for _, colour in colours]


def test_sharing_alone_gives_twenty_rows_and_queries_give_a_profile_and_bounded_results(design, model):
    design.bind(sales=pd.DataFrame({"id": [f"row-{n:03}" for n in range(500)], "units": [None, *range(499)]}))
    design.data.share("sales")
    run = turn(design, model, call("query_data", sql="select max(id) from sales"))
    assert re.findall(r"row-\d+", json.dumps(model.requests[-1])) == [f"row-{n:03}" for n in range(20)]
    assert "query_data" not in tools(model.requests[0])
    assert sent(run, "rows")[0].text in model.last_message("user", 0)
    assert design.data.private

    design.data.share("sales", queries=True)
    asked = [
        "select sum(units) total from sales",
        "from sales",
        "select repeat(id, 999) from sales",
        "from sales limit 0",
    ]
    run = turn(design, model, *(call("query_data", sql=sql) for sql in [*asked, "select nope from sales"]))
    [profile] = sent(run, "profile")
    assert profile.text == "500 rows.\n- id: every value differs\n- units: 0.0 to 498.0, mean 249, 1 missing"
    assert profile.text in model.last_message("user")
    total, many, long, none, failed = answers = results(model)[-5:]
    assert (total, none) == ('"total"\n124251.0', '"id", "units"\nNo rows.')
    assert many.endswith('"row-049", 48.0\nOnly 50 of 500 rows are shown.')
    assert len(long) < RESULT_CHARACTERS + 100
    assert "[cut]" in long
    assert [item.text for item in sent(run, "query")][:4] == answers[:4]
    assert (sent(run, "query")[4].failed, "nope" in failed) == (True, True)

    turn(design, model)
    assert model.requests[-1]["tools"] == model.requests[-2]["tools"]
    with pytest.raises(InvalidInputError):
        design.data.share("sales", queries="no")


@pytest.mark.parametrize("kind", ["pandas", "lazy polars", "parquet"])
def test_a_profile_covers_every_type_and_a_broken_source_fails_no_turn(design, tmp_path, kind):
    design.bind(t=KINDS_OF_SOURCE[kind](every_type(), tmp_path), one=3, series=pd.Series([1, 2], name="size"))
    for name in design.data.bound:
        design.data.share(name, queries=True)
    one, series, whole = (item.text for item in SharedData(design, design.data.permits).summaries())
    assert (one, series.splitlines()[-1]) == ('"value"\n3', "- size: 1 to 2, mean 1.5")
    assert [line.partition(":")[0] for line in whole.splitlines()[1:]] == [
        f"- {name}" for name in every_type().schema.names
    ]
    assert '- text: 4 distinct, "Ab" (8), ' in whole
    assert "- day: 2025-12-20 to 2026-01-29, 6 missing" in whole
    if kind == "parquet":
        for file in tmp_path.glob("*.parquet"):
            file.write_text("broken")
        design.data.bound["t"].source.version += "changed"
        *_, whole = SharedData(design, design.data.permits).summaries()
        assert "could not be read" in whole.text
        assert str(tmp_path) not in whole.text


def test_no_query_reveals_anything_of_an_unshared_binding(shop, model, tmp_path):
    pd.DataFrame({"name": [CANARY]}).to_parquet(file := tmp_path / "pay.parquet")
    shop.bind(filed=file)
    shop.data.query("joined")
    shop.data.share("sales", queries=True)
    shop.data.share("filed", False, queries=True)
    attempts = [
        "from pay",
        'select * from sales join "PAY" on true',
        "select (select max(units) from pay) from sales",
        "select 1 from sales where exists (select 1 from pay where name::int > 0)",
        "select error(name) from pay",
        "with pay as (from pay) from pay",
        "with sales as (from pay) from sales",
        "from sales union all from pay",
        "from joined",
        "from note",
        "from output",
        "from frame",
        "from filed",
        f"from '{file}'",
        f"from read_parquet('{file}')",
        f"from {shop.data.bound['pay'].source.sql}",
        "from query_table('pay')",
        "from query('from pay')",
        "from duckdb_tables",
        "from information_schema.columns",
        "summarize pay",
        "select 1; from pay",
    ]
    turn(shop, model, call("query_data", sql="from totals order by 1"), call("data"))
    assert results(model)[0] == f'"region", "units"\n"{OPEN} north", 30\n"{OPEN} south", 30'
    assert OPEN not in results(model)[1]

    def answers():
        run = turn(shop, model, *(call("query_data", sql=sql) for sql in attempts))
        assert [item.failed for item in sent(run, "query")] == [True] * len(attempts)
        return results(model)[-len(attempts) :]

    before = answers()
    assert "This reads pay, which you may not query. Nothing was run." in before[8]
    shop.bind(pay=pd.DataFrame(sales("1")).head(0))
    assert answers() == before
    assert_no_canary(model)


def test_captures_are_real_only_for_pages_of_shared_data_and_other_looks_never_are(shop, model, monkeypatch):
    pages = {
        "open.html": f'{HEAD}<p data-nb-rows="totals" data-nb-value=".region"></p>{RATE}{SAMPLE}',
        "mixed.html": f'{HEAD}{TOTAL}<p data-nb-rows="joined" data-nb-value=".units"></p>',
        "later.html": f"{HEAD}{TOTAL}<button onclick='notebook.query(\"pay\")'>More</button>",
        "sly.html": HEAD + TOTAL + SLY,
        "figure.html": f'{HEAD}{TOTAL}<div data-nb-figure="output"></div>',
    }
    for path, page in pages.items():
        shop.write(path, page)
    shop.data.share("sales", queries=True)
    run = turn(shop, model, *(call("capture", page=page, viewport="phone") for page in pages))
    real, *others = results(model)
    assert "It shows the real rows." in real
    assert f"{OPEN} north" in real
    assert "Made up" not in real
    assert [(item.subject, item.text, item.pictures) for item in sent(run, "capture")] == [("open.html", real, [])]
    for other, name in zip(others, ["pay", "pay", "pay", "output"], strict=True):
        assert f"stand-ins, because the page reads {name}," in other
        assert ": 60" not in other

    monkeypatch.setenv("DESIGN_STUDIO_VISION", "true")
    run = turn(shop, model, call("capture", page="open.html", viewport="phone"))
    [picture] = re.findall(r"base64,([\w+/=]+)", json.dumps(model.requests[-1]))
    assert shop.chat.stored.picture(run.turn, *sent(run, "capture")[0].pictures) == base64.b64decode(picture)
    turn(
        shop,
        model,
        call("capture", page="sly.html", viewport="phone"),
        call("check", page="sly.html", viewport="phone"),
    )
    model.play(say("GOOD\nFine."))
    shop.review(page="sly.html", viewport="phone")
    assert OPEN not in json.dumps(model.requests[-1])
    assert_no_canary(model)
    client = Toolbox(shop.workspace)
    assert OPEN not in str(
        [client.call("capture", {"design": "site", "page": "open.html"}), client.call("data", {"design": "site"})]
    )


def test_sight_outlasts_a_feeds_refresh_and_nothing_else(shop):
    def levels():
        return {item.name: "queries" if item.queries else "rows" for item in shop.data if item.shared}

    def load(region):
        return {"sales": sales(region or "all"), "pay": sales()}

    (app := shop.widget()).feed(load)
    shop.data.share("sales", queries=True)
    shop.data.share("pay")
    permits = shop.data.permits
    app.inputs.region = "east"
    assert levels() == {"sales": "queries"}
    assert "east a" in SharedData(shop, permits).query("from sales")

    def replace_by_hand_and_refresh():
        shop.bind(sales=sales())
        shop.data.share("sales", queries=True)
        app.inputs.region = "west"

    for end in (
        lambda: app.feed(load),
        replace_by_hand_and_refresh,
        lambda: shop.bind(sales=sales()),
        lambda: shop.data.share("sales", False),
        lambda: shop.data.unbind("sales"),
    ):
        shop.data.share("sales", queries=True)
        end()
        assert levels() == {}


def test_a_turn_loses_sight_the_moment_that_it_ends(shop, model):
    def rebind(_):
        shop.bind(sales=sales(CANARY))
        shop.data.share("sales", queries=True)
        return calls(call("query_data", sql="from sales"))

    shop.data.share("sales", queries=True)
    model.play(rebind, say("Done."))
    shop.ask("Look").wait()
    assert "you may not query" in results(model)[0]
    assert_no_canary(model)


def test_what_a_turn_saw_stays_out_of_the_workspace_and_of_requests_after_sight_ends(shop, model, monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER", "/no/such/browser")
    ws = shop.workspace

    def shown(interface):
        scope = Scope(interface, "host", ws, shop)
        return [OPEN in str(table()[name].call(scope, {})) for name in ("turns", "conversations")]

    def holding(folder):
        return [path for path in folder.rglob("*") if path.is_file() and OPEN.encode() in path.read_bytes()]

    shop.data.share("sales")
    turn(shop, model, reply="Rows alone.")
    shop.data.share("sales", queries=True)
    write = call("write_file", path="a.txt", content="a")
    run = turn(
        shop, model, call("query_data", sql=f"from sales where name = '{OPEN} b'"), write, reply=f"It is {OPEN} b."
    )
    run.undo()
    turn(shop, model)
    assert all(text in str(model.requests[-1]) for text in ("Rows alone.", f"It is {OPEN} b."))
    assert run.summary == shop.chat.turns()[1].turn.summary == f"It is {OPEN} b."
    assert (holding(ws.path), shown("cli"), shown("widget")) == ([], [False] * 2, [True] * 2)
    assert [item.summary for item in shop.part(Chat).stored.recalled()] == [WITHHELD] * 3

    shop.data.share("sales", False)
    turn(shop, model)
    assert OPEN not in str(model.requests[-1]) + str(ws.deck.preview(shop, "Look"))
    assert (shown("cli"), shown("widget")) == ([False] * 2, [True] * 2)
    shop.freeze()
    assert holding(ws.path) == []
    assert holding(settings.home())
    shop.thaw()
    ws.delete("site")
    ws.purge("site")
    assert holding(settings.home()) == []


def test_directions_get_no_sight_and_a_plan_that_quotes_data_stays_private(shop, model):
    def reply(request):
        if results_in := [message for message in request["messages"] if message["role"] == "tool"]:
            return say(f"Built for {OPEN} north, after {len(results_in)} calls.")
        if "query_data" in tools(request):
            return calls(
                call("build_directions", directions=[plan | {"plan": f"Lead with {OPEN} north."} for plan in plans()])
            )
        assert f"Lead with {OPEN}" in str(request)
        return calls(call("write_file", path="a.txt", content="a"), call("query_data", sql="from sales"), call("data"))

    shop.data.share("sales", queries=True)
    model.play(*[reply] * 8)
    run = shop.ask("Three options").wait()
    forks = [shop.workspace[slug] for slug in run.turn.directions]
    assert [(fork.read("a.txt"), fork.data.permits) for fork in forks] == [("a", frozenset())] * 3
    assert [f"{OPEN} south" in str(request) for request in model.requests].count(True) == 2
    assert OPEN not in str([(fork.chat.turns(), list(fork.history), fork.request) for fork in forks])
    assert not [path for path in shop.workspace.path.rglob("*.json") if OPEN in path.read_text()]
    assert_no_canary(model)


def test_a_proposal_does_nothing_by_itself(shop, model, run_cell, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    asks = [call("ask_for_data", name=name) for name in ("pay", "pay", "frame", "a b", "totals")]
    run = turn(shop, model, *asks, call("propose_cell", code=code), call("propose_cell", code="a = 1 #\u202e"))
    assert [(item.what, item.text) for item in run.turn.items if isinstance(item, Proposal)] == [
        ("sight", "pay"),
        ("binding", "frame"),
        ("cell", code),
    ]
    assert (shop.data.permits, "frame" in shop.data.bound, (tmp_path / "ran").exists()) == (frozenset(), False, False)
    assert not any(
        table()[name].allows("mcp", "host") for name in ("query_data", "share_data", "sent_picture", "turns")
    )
    assert not any(table()["share_data"].allows(*caller) for caller in [("agent", "host"), ("widget", "edit")])
    run = turn(shop, model, call("propose_cell", code="design.bind(twice=design.data.frame('sales').units * 2)"))
    assert code in model.last_message("assistant", -2)
    run_cell(next(item.text for item in run.turn.items if isinstance(item, Proposal)))
    assert shop.data.query("twice").rows == [[20], [60], [40]]
    assert_no_canary(model)
