import json

from playwright.sync_api import expect

from tests.support.sales import CANARY
from tests.support.scripted_model import call, calls, say

FILES = {
    "index.html": """<!doctype html><html lang="en"><title>Orders</title><main>
<select data-nb-input="kind" aria-label="Kind" style="height:44px"><option>few<option value="">All</select>
<p data-nb-rows="orders" data-nb-value=".n" data-nb-query='{"where":{"kind":{"input":"kind"}}}'></p>
<p data-nb-rows="orders" data-nb-value=".n" data-nb-query='{"where":{"kind":"lost"}}'></p>
<p data-nb-value="total.n"></p><img src="gone.png"></main>""",
    "queries/total.sql": "select if(count(*) > 100, error(min(kind)), 1) as n from orders",
}


def test_findings_on_real_rows_reach_the_agent_only_when_the_person_sends_one(studio_page, adopt, model):
    design = adopt(FILES)
    design.bind(orders={"n": list(range(6000)), "kind": ["few"] * 3 + [CANARY] * 5997})
    found = {f.line: f for f in design.check(viewport="phone") if f.rule.startswith("real-rows")}
    assert {line: f.rule[10:] for line, f in found.items()} == {3: "error", 4: "empty", 5: "error"}
    assert "more than 5,000 rows" in found[3].message
    assert CANARY not in str(found)

    studio_page.show(design)
    studio_page.command("Check this page")
    finding = studio_page.ui.get_by_role("listitem").filter(has_text="Empty on the real rows")
    expect(finding).to_contain_text("only if you send it", timeout=90_000)
    assert studio_page.looks("real-row-findings") == []
    model.play(calls(call("check", viewport="phone")), say("First."), say("Second."))
    studio_page.button("Fix all").click()
    expect(studio_page.ui.get_by_text("First.")).to_be_visible(timeout=90_000)
    stored = [path.read_bytes() for path in design.path.parent.rglob("*") if path.is_file()]
    told = json.dumps([model.requests, stored], default=str)
    assert ("missing-alt" in told, "real-rows" in told, "finds nothing" in told) == (True, False, False)
    studio_page.command("Check this page")
    finding.get_by_role("button", name="Send to the agent").click(timeout=90_000)
    expect(studio_page.ui.get_by_text("Second.")).to_be_visible()
    assert "index.html:4: real-rows-empty" in model.last_message("user")
