import csv
import io
import json
import subprocess
import sys
import threading
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from design_studio_nb import AgentError, UnavailableError, Workspace, settings
from design_studio_nb.agent.usage.usage import streaks
from tests.support.scripted_model import Reply, call, calls, say

LOOK = calls(call("list_files"))


def answer(text="Done.", **usage):
    choice = {"index": 0, "delta": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    chunk = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": [choice]}
    usage["total_tokens"] = usage["prompt_tokens"] + usage["completion_tokens"]
    return Reply(raw=f"data: {json.dumps(chunk | {'usage': usage})}\n\ndata: [DONE]\n\n")


def test_totals_equal_the_servers_with_two_kernels_writing_at_once(ws, model):
    served = [(1000 + 7 * n, 50 + n, 10 * n) for n in range(20)]
    together = threading.Barrier(2, timeout=120)

    def reply(sent, received, cached):
        made = answer(prompt_tokens=sent, completion_tokens=received, prompt_tokens_details={"cached_tokens": cached})
        return lambda _: (together.wait(), made)[1]

    model.play(*(reply(*numbers) for numbers in served))
    ws.usage.set_price("scripted", 2, 10, 0.5)
    code = (
        "import sys, design_studio_nb as d\nx = d.Workspace(sys.argv[1])[sys.argv[2]]\n" + "x.ask('Go').wait()\n" * 10
    )
    kernels = [subprocess.Popen([sys.executable, "-c", code, ws.path, ws.create(slug).slug]) for slug in "ab"]
    assert [kernel.wait(150) for kernel in kernels] == [0, 0]
    sent, received, cached = map(sum, zip(*served, strict=True))
    total = ws.usage.total()
    assert (total.requests, total.input_tokens, total.output_tokens) == (20, sent, received)
    assert total.cache_read_tokens == cached
    assert total.cost == pytest.approx(((sent - cached) * 2 + cached * 0.5 + received * 10) / 1e6)
    assert {slug: each.requests for slug, each in ws.usage.by("design").items()} == {"a": 10, "b": 10}
    assert ws.usage.by("day") == {str(date.today()): total}
    other = Workspace(ws.path / "other").usage
    assert (other.total().requests, other.total(everywhere=True)) == (0, total)


def test_repairs_reviews_descriptions_and_tests_are_booked(ws, design, model, monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", "made-up-for-this-test")
    settings.update(vision=False, vision_model="some/eyes", vision_url=model.url, repair_rounds=1)
    breaking = calls(call("edit_file", path="html/index.html", old="<main>", new="<main><img src=gone.png>"))
    seen = answer("A page.", prompt_tokens=7, completion_tokens=3, cost=0.25)
    model.play(calls(call("capture")), seen, breaking, say("Done."), say("Left."), say("GOOD\nFine."), say("OK"))
    run = design.ask("Add a picture").wait()
    design.review()
    ws.models.test("compatible", "scripted", model.url)
    entries = ws.usage.entries()
    assert [entry.purpose for entry in entries] == ["turn", "vision", "turn", "turn", "repair", "review", "test"]
    assert (entries[1].model, entries[1].cost) == ("openrouter:some/eyes", 0.25)
    assert (run.usage.input_tokens, run.usage.cost) == (4007, None)
    total = ws.usage.total()
    assert (total.requests, total.cost, total.known_cost, total.unpriced) == (len(model.requests), None, 0.25, 6)


def test_a_cancelled_request_has_no_known_cost_and_a_torn_line_costs_only_itself(ws, design, model, home):
    ws.usage.set_price("scripted", 1, 1)
    model.play(held := say("A long answer, slowly", hold=0.5), say("Done."))
    run = design.ask("Go")
    assert held.holding.wait(30)
    run.cancel()
    run.wait()
    with next(home.rglob("*.jsonl")).open("a") as file:
        file.write('\n{"time": 1')
    design.ask("Go").wait()
    assert [(entry.complete, entry.cost) for entry in ws.usage.entries()] == [(False, None), (True, 0.00105)]


@pytest.mark.parametrize("budget", [{"run": 0.002}, {"day": 0.002}, {"run_tokens": 2000}])
def test_a_budget_stops_a_run(ws, design, model, budget):
    ws.usage.set_price("scripted", 1, 1)
    ws.usage.set_budget(**budget)
    model.play(LOOK, LOOK, say("Done."))
    with pytest.raises(AgentError, match="Stopped by the budget"):
        design.ask("Go").wait()
    assert len(model.requests) == 2


def test_a_dollar_budget_refuses_a_model_of_unknown_price(ws, design, model):
    ws.usage.set_budget(day=5)
    with pytest.raises(AgentError, match="price of scripted is unknown"):
        design.ask("Go").wait()
    assert model.requests == []


def test_prices_are_known_only_for_listed_models_at_their_provider(ws):
    price = ws.usage.terms("openai", "gpt-4o").price
    assert (price.input, price.output, price.cached) == (2.5, 10, 1.25)
    unknown = [("compatible", "gpt-4o"), ("openai", "made-up"), ("openrouter", "openrouter/auto")]
    assert [ws.usage.terms(*named).price for named in unknown] == [None] * 3


def test_csv_cells_cannot_become_formulas(ws, design, model, monkeypatch, tmp_path):
    monkeypatch.setenv("DESIGN_STUDIO_MODEL", '=1+1,"模型"')
    model.play(say("Done."))
    design.ask("Go").wait()
    [row] = csv.DictReader(io.StringIO(ws.usage.export(tmp_path / "u.csv").read_text("utf-8-sig")))
    assert (row["model"], row["input_tokens"], row["cost"]) == ('\'=1+1,"模型"', "1000", "unknown")


def test_streaks():
    today = date(2027, 3, 1)
    for ago, expected in [([], (0, 0)), ([0, 1, 3, 4, 5], (2, 3)), ([1, 2], (2, 2)), ([2], (0, 1))]:
        assert streaks({today - timedelta(days) for days in ago}, today) == expected


def test_past_conversations_are_searched_across_designs(ws, design, model):
    model.play(say("Made it teal."), say("Done."), say("Teal again."))
    for each, request in [(design, "One"), (other := ws.create("blog"), "Two"), (other, "Three")]:
        each.ask(request).wait()
    found = ws.conversations.search("TEAL")
    assert [(item.design, item.turn.request) for item in found] == [("blog", "Three"), ("shop", "One")]
    assert [item.turn.request for item in ws.conversations.search(before=found[0].turn.id, limit=1)] == ["Two"]


def test_balances(ws):
    pages = {"/user/balance": {"balance_infos": [{"currency": "CNY", "total_balance": "110.50"}]}}
    pages["/v1/credits"] = {"data": {"total_credits": 20, "total_usage": 7.5}}
    pages["/v1/key"] = {"data": {"limit_remaining": 3}}

    class Bank(BaseHTTPRequestHandler):
        def do_GET(self):
            allowed = self.path in pages and self.headers["Authorization"] == "Bearer made-up"
            self.send_response(200 if allowed else 403)
            self.end_headers()
            self.wfile.write(json.dumps(pages.get(self.path)).encode())

    def balance(provider, key="made-up"):
        ws.models.connect(provider, "m", f"http://127.0.0.1:{server.server_port}/v1", key)
        return [(item.amount, item.currency, item.of_key) for item in ws.usage.balances()]

    with HTTPServer(("127.0.0.1", 0), Bank) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        assert balance("deepseek") == [(110.5, "CNY", False)]
        assert balance("openrouter") == [(12.5, "USD", False)]
        del pages["/v1/credits"]
        assert balance("openrouter") == [(3, "USD", True)]
        for provider, key, fault in [("deepseek", "wrong", "refused the key"), ("ollama", "k", "Only DeepSeek")]:
            with pytest.raises(UnavailableError, match=fault):
                balance(provider, key)
        server.shutdown()
