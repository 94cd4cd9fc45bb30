import json
from itertools import pairwise
from typing import get_args

import pytest

from design_studio_nb.agent.chat.turn import TextItem, ToolUse
from design_studio_nb.agent.designer.guidance import Topic, evident_topics, guides
from design_studio_nb.agent.designer.prompt import design_instructions
from design_studio_nb.core.fonts.bundled import bundled_font
from design_studio_nb.data.briefing import page_api
from design_studio_nb.mcp.tools import Toolbox
from tests.support.scripted_model import call, calls, say

SALES = [{"region": "North", "units": 3}]


def rename(old, new):
    return call("edit_file", path="html/index.html", old=f"<h2>{old}</h2>", new=f"<h2>{new}</h2>")


@pytest.mark.parametrize("bound", [False, True])
def test_four_short_turns_grow_the_request_by_a_tenth_at_most(design, model, bound):
    if bound:
        design.bind(sales=SALES)
    words = ["Describe", "Tell", "Say", "Ask", "Write", "Type"]
    for old, new in pairwise(words):
        model.play(
            calls(call("read_file", path="html/index.html")), calls(rename(old, new)), say(f"It says {new} now.")
        )
        design.ask(f"Call the first step {new}").wait()
    first, fifth = model.requests[0], model.requests[12]
    assert len(json.dumps(fifth)) <= 1.1 * len(json.dumps(first))
    assert (fifth["tools"], fifth["messages"][0]) == (first["tools"], first["messages"][0])
    assert model.requests[9]["messages"][:-1] == fifth["messages"][:7]
    sent = json.dumps(model.requests[-1])
    assert [sent.count(text) for text in ("--accent-ink:", "## The page API", "It says Tell now.")] == [1, bound, 1]


def test_a_file_that_only_an_earlier_turn_read_cannot_be_replaced(design, model):
    model.play(calls(call("write_file", path="a.txt", content="first")), say("Wrote it."))
    design.ask("One").wait()
    model.play(calls(call("write_file", path="a.txt", content="blind")), say("Refused."))
    design.ask("Two").wait()
    assert design.read("a.txt") == "first"


def test_guidance_comes_when_it_is_evidently_needed(design, model):
    asked = ["Make it happier", "Five slides, please", "做一个记账app", "A report for the phone"]
    assert [evident_topics(design, request) for request in asked] == [[], ["slides"], ["app"], ["report", "app"]]
    design.bind(sales=SALES)
    assert evident_topics(design, "Show it") == ["data", "charts", "dashboard"]
    design.write("pages/talk.html", '<section class="slide" data-nb-rows="sales"></section>')
    assert evident_topics(design, "Bigger") == ["data", "more-data", "charts", "slides"]
    model.play(calls(call("guide", topics=["report"])), say("Read."))
    design.ask("Bigger").wait()
    assert all(guides([topic]) in model.last_message("user") for topic in ("data", "charts", "slides"))
    assert model.last_message("tool") == guides(["report"])


def test_a_picked_chart_comes_with_its_heading_and_its_queries(adopt, model):
    page = '<h2>Units by region</h2><div id="c" data-nb-chart="top" data-nb-x="units" data-nb-y="region"></div>'
    queries = {"queries/top.sql": "select * from sold limit 5", "queries/sold.sql": "select 'a' as region, 1 as units"}
    design = adopt({"index.html": page, **queries})
    model.play(calls(call("edit_file", path="queries/top.sql", old="5", new="9")), say("Done."))
    design.ask("Show nine", element=design.element("#c")).wait()
    assert all(text in str(model.requests[0]) for text in ("<h2>Units by region</h2>", "from sold", "1 as units"))
    assert design.read("queries/top.sql").endswith("9")


def test_a_first_dashboard_is_refined_without_reading_it(design, model):
    design.bind(sales=SALES)
    path = design.add_dashboard("sales").path
    model.play(calls(call("write_file", path=path, content="<h1>New</h1>"), call("finish", reply="Done.")))
    design.ask("Start again").wait()
    assert "queries/sales_kpis.sql, which counts as read" in str(model.requests)
    assert (len(model.requests), design.read(path)) == (1, "<h1>New</h1>")


def test_an_mcp_client_gets_the_same_guidance(ws):
    told = {topic: Toolbox(ws).call("guide", {"topics": [topic]})["result"] for topic in get_args(Topic)}
    assert told["design"] in design_instructions()
    assert f"{told['data']}\n\n{told['more-data']}\n" == page_api()
    assert all(text.startswith("## ") for text in told.values())


def test_the_fonts_that_the_prompt_names_are_bundled():
    listed = design_instructions().partition("They include ")[2].partition(".")[0].replace(" and ", ", ").split(", ")
    assert [bundled_font(family).family for family in listed] == listed


def test_a_reply_that_comes_with_the_last_edit_ends_the_turn(design, model):
    model.play(calls(rename("Describe", "Tell"), call("finish", reply="Renamed it.")))
    run = design.ask("Rename").wait()
    assert (run.summary, run.files, run.usage.requests) == ("Renamed it.", ["html/index.html"], 1)
    assert [type(item) for item in run.turn.items] == [ToolUse, TextItem]


@pytest.mark.parametrize(
    "made",
    [rename("Missing", "Tell"), rename("Describe", '<svg data-lucide="no-such-icon"></svg>'), call("list_files")],
    ids=["failure", "warning", "reading"],
)
def test_that_reply_is_not_shown_if_a_result_needs_reading(design, model, made):
    model.play(calls(made, call("finish", reply="All went well.")), say("It did not."))
    run = design.ask("Rename").wait()
    assert [item.text for item in run.turn.items if isinstance(item, TextItem)] == ["It did not."]
