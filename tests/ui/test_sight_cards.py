"""The chat's cards for shared data and for proposals."""

import pandas as pd
from playwright.sync_api import expect

from tests.support.sales import PAGE, sales
from tests.support.scripted_model import call, calls, say

SQL = "select region, sum(units) as units\nfrom sales group by all order by 1"
CODE = (
    "from sklearn.linear_model import LinearRegression\nforecast = LinearRegression().fit(days, units).predict(later)"
)


def test_the_person_grants_sight_and_sees_all_that_is_sent(studio_page, adopt, model, run_cell, monkeypatch):
    run_cell("import pandas\ncosts = pandas.DataFrame({'cost': [1]})")
    monkeypatch.setenv("DESIGN_STUDIO_VISION", "true")
    design, ui = adopt({"index.html": PAGE}), studio_page.ui
    design.bind(sales=pd.DataFrame(sales()))
    studio_page.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    studio_page.show(design)
    model.play(
        calls(*(call("ask_for_data", name=name) for name in ("sales", "costs"))),
        say("I need the real rows to answer that."),
    )
    design.ask("Why is the north so weak?").wait()
    expect(studio_page.button("Allow")).to_be_visible()
    studio_page.screenshot("sight-asked")
    assert list(design.data.bound) == ["sales"]
    studio_page.button("Bind").click()
    expect(ui.get_by_text("costs is bound.")).to_be_visible()
    assert not design.data.permits

    queries = [call("query_data", sql=sql) for sql in (SQL, "select cost from sales")]
    model.play(calls(*queries, call("capture"), call("propose_cell", code=CODE)), say("It is not: both sold 30."))
    studio_page.button("Allow and continue").dblclick()
    expect(ui.get_by_text("It is not: both sold 30.")).to_be_visible(timeout=60_000)
    studio_page.eventually(lambda: not design.chat.runs)
    assert [item.turn.request for item in design.chat.turns()][1:] == ["You may query sales now. Please continue."]

    studio_page.button("Data").click()
    choice = ui.get_by_role("group", name="What the agent sees of sales")
    expect(choice.get_by_role("button", pressed=True)).to_have_text("All of it")
    studio_page.screenshot("sight-switch")
    choice.get_by_role("button", name="Columns").click()
    studio_page.eventually(lambda: not design.data.permits)

    studio_page.page.reload()
    studio_page.command("Show Chat")
    cards = ui.locator(".sent-data")
    expect(cards.locator("summary")).to_contain_text(
        ["profile of sales", SQL, "A query failed", "capture of index.html"]
    )
    for card in cards.all():
        card.locator("summary").click()
    answer = next(
        message["content"]
        for message in model.requests[-1]["messages"]
        if '"region"' in str(message["content"]) and message["role"] == "tool"
    )
    assert (
        cards.nth(1).locator("pre").text_content() == answer == '"region", "units"\n"Item north", 30\n"Item south", 30'
    )
    expect(cards.locator("img")).to_have_js_property("naturalWidth", 1440)
    cards.nth(2).scroll_into_view_if_needed()
    studio_page.screenshot("sight-opened")
    expect(studio_page.button("Allow")).to_be_visible()
    expect(studio_page.button("Insert as a cell")).to_have_count(0)
    studio_page.button("Copy").click()
    expect(ui.get_by_text("Copied.")).to_be_visible()
    assert studio_page.page.evaluate("navigator.clipboard.readText()") == CODE
    assert studio_page.looks("sight-cards") == []
    assert studio_page.errors == []
