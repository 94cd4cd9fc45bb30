"""The prompt deck, as the model's server receives it."""

import json
import shutil
import time

import pytest

from design_studio_nb import ConflictError, InvalidInputError, Workspace, settings
from design_studio_nb.agent.deck.cards import Cards
from design_studio_nb.agent.deck.knowledge import activate
from tests.support.scripted_model import call, calls, say

LOOK = call("list_files")


@pytest.fixture
def sent(design, model):
    """Take a turn, and give the body of its request."""

    def ask(request, reply="Done."):
        model.play(say(reply))
        ask.run = design.ask(request).wait()
        return model.requests[-1]

    return ask


def system(body):
    return "\n\n".join(message["content"] for message in body["messages"] if message["role"] == "system")


def facts(body):
    return [line for line in system(body).splitlines() if line.startswith("FACT")]


def test_entries_keep_their_order_and_position_and_are_not_stored(ws, sent):
    ws.deck.add_entry("Second.", order=2)
    ws.deck.add_entry("First.", order=1)
    ws.deck.add_entry("Opening.", position="system_start")
    ws.deck.add_entry("Never.", enabled=False)
    prefix = ws.deck.add_entry("Prefix.", position="user")
    body = sent("Go")
    assert system(body).startswith("Opening.\n\n")
    assert system(body).endswith("\n\nFirst.\n\nSecond.")
    assert body["messages"][-1]["content"].startswith("Prefix.\n\n<context>")
    assert "Never." not in json.dumps(body)
    ws.deck.remove(prefix)
    assert "Prefix." not in json.dumps(sent("Again"))


def test_an_interval_counts_requests_across_turns_and_an_edit_holds_from_the_next(ws, design, model, sent):
    ws.deck.add_entry("FACT third", interval=3)

    def edit_the_file(_):
        cards = json.loads(ws.deck.path.read_text())
        cards["entries"].append({"text": "FACT new"})
        ws.deck.path.write_text(json.dumps(cards | {"tools_off": ["capture"]}), encoding="utf-16")
        return calls(LOOK)

    model.play(edit_the_file, say("Done."))
    design.ask("One").wait()
    sent("Two")
    assert list(map(facts, model.requests)) == [[], ["FACT new"], ["FACT third", "FACT new"]]
    assert ["capture" in [t["function"]["name"] for t in body["tools"]] for body in model.requests] == [1, 0, 0]


def test_scripts_rewrite_input_and_knowledge_and_the_original_never_goes_out(ws, model, sent):
    ws.deck.add_script(r"(\w+)@(\w+)\.com", "<$2 {{match}} $$ $7>", trim=["secret", "@"])
    ws.deck.add_script("/COLOR/i", "colour", target="knowledge")
    ws.deck.add_knowledge("FACT color color")
    body = sent("Mail secret@acme.com and secret@b.com the color")
    assert body["messages"][-1]["content"].endswith("Mail <acme acme.com $ $7> and <b b.com $ $7> the color")
    assert facts(body) == ["FACT colour color"]
    sent("Again")
    assert "secret@" not in json.dumps(model.requests)


@pytest.mark.parametrize("kind", ["script", "key"])
def test_a_runaway_regex_is_stopped_and_nothing_is_sent(ws, design, model, kind):
    ws.deck.add_script("(a|aa)+$", "") if kind == "script" else ws.deck.add_knowledge("x", keys="/(a|aa)+$/")
    started = time.process_time()
    with pytest.raises(InvalidInputError, match=r"\(a\|aa\)\+\$.* was stopped after 1 s"):
        design.ask("a" * 90 + "!").wait()
    assert time.process_time() - started < 15
    assert model.requests == []


@pytest.mark.parametrize(("find", "fault"), [("(", "not a regular expression"), ("(a{9999}){9999}", "repeats")])
def test_a_bad_pattern_is_refused(ws, find, fault):
    with pytest.raises(InvalidInputError, match=fault):
        ws.deck.add_script(find, "")
    assert not ws.deck.path.exists()


def test_knowledge_comes_with_its_key_and_timed_effects_count_messages(ws, sent):
    ws.deck.add_knowledge("FACT euros", keys=["checkout"], sticky=2, cooldown=2, scan_depth=1)
    ws.deck.add_knowledge("FACT late", delay=5)
    seen = [facts(sent(request)) for request in ("The checkout", "Other", "The checkout", "The checkout")]
    assert seen == [["FACT euros"], ["FACT euros"], ["FACT late"], ["FACT late", "FACT euros"]]


def chosen(entries, *messages, seed="", **scan):
    cards = Cards.model_validate({"knowledge": [{"text": "x"} | entry for entry in entries], "scan": scan})
    return [text for _, text in activate(cards, messages, 1, {}, seed).chosen]


@pytest.mark.parametrize(
    ("entry", "hits", "misses"),
    [
        ({"keys": ["cart"]}, ["The CART.", "打开cart页面", "carts, cart"], ["cartoon", "écart"]),
        ({"keys": ["cart"], "whole_words": False}, ["cartoon"], ["car"]),
        ({"keys": ["Cart"], "case_sensitive": True}, ["Cart"], ["cart"]),
        ({"keys": ["结账"]}, ["修改结账页面", "a结账b"], ["修改"]),
        ({"keys": ["c++"]}, ["in c++ too"], ["c"]),
        ({"keys": ["/colou?r/i"]}, ["COLORS"], ["colr"]),
        ({"keys": ["k"], "secondary_keys": ["a", "b"], "logic": "andAny"}, ["k a", "k a b"], ["k", "a b"]),
        ({"keys": ["k"], "secondary_keys": ["a", "b"], "logic": "andAll"}, ["k a b"], ["k a", "k"]),
        ({"keys": ["k"], "secondary_keys": ["a", "b"], "logic": "notAny"}, ["k"], ["k a", "k a b"]),
        ({"keys": ["k"], "secondary_keys": ["a", "b"], "logic": "notAll"}, ["k", "k a"], ["k a b"]),
    ],
)
def test_keys(entry, hits, misses):
    assert [text for text in hits + misses if chosen([entry], text)] == hits


def test_scan_depth_recursion_and_its_switches():
    a, b, c = ({"keys": [key], "text": text} for key, text in ("ab", "bc", "cd"))
    assert (chosen([a], "x", "a"), chosen([a], "x", "y", "a")) == (["b"], [])
    assert chosen([c, b, a], "a") == ["b", "c", "d"]
    assert chosen([a, b, c], "a", max_steps=2) == ["b", "c"]
    assert chosen([a, b, c], "a", recursive=False) == ["b"]
    assert chosen([a | {"prevent_recursion": True}, b], "a") == ["b"]
    assert chosen([a, b | {"exclude_recursion": True}], "a") == ["b"]
    delayed = [a | {"delay_until_recursion": 2}, {"keys": ["a"], "text": "z", "delay_until_recursion": 1}]
    assert (chosen(delayed, "a"), chosen(delayed, "a", max_steps=1)) == (["z", "b"], [])


def test_probability_and_weighted_groups():
    def share(entries):
        rolls = [chosen(entries, seed=str(seed)) for seed in range(400)]
        assert max(map(len, rolls)) == 1
        return rolls.count(["x"]) / 400

    always, member = {"constant": True}, {"constant": True, "groups": ["g"]}
    assert share([always | {"probability": 25}]) == pytest.approx(0.25, abs=0.07)
    assert share([member | {"group_weight": 300}, member | {"text": "y"}]) == pytest.approx(0.75, abs=0.07)
    assert share([member | {"group_weight": 1, "group_priority": True}, member | {"text": "y"}]) == 1


def test_the_budget_keeps_the_highest_order_and_says_what_it_left_out(ws, sent):
    ws.deck.save({"scan": {"budget": 12}})
    ws.deck.add_knowledge("FACT low", keys="a", order=1, name="Low")
    ws.deck.add_knowledge("FACT high", keys="a", order=2)
    assert facts(sent("a")) == ["FACT high"]
    assert "left out: Low" in sent.run.turn.items[0].text


def test_a_lorebook_and_a_character_card_are_imported_once(ws, sent, tmp_path):
    entry = {"uid": 0, "key": ["pay"], "keysecondary": ["card"], "selectiveLogic": 2, "content": "FACT pay"}
    entry |= {"comment": "Pay", "position": 1, "sticky": None, "delayUntilRecursion": False, "group": "a, b"}
    book = {"entries": {"0": entry, "1": {"key": [], "constant": True, "disable": True, "content": "FACT off"}}}
    (path := tmp_path / "book.json").write_text(json.dumps(book), encoding="utf-8-sig")
    assert (ws.deck.import_lorebook(path), ws.deck.import_lorebook(path)) == (2, 0)
    inner = {"keys": ["pay"], "content": "FACT card", "insertion_order": 5, "extensions": {"cooldown": 9}}
    path.write_text(json.dumps({"data": {"character_book": {"entries": [inner]}}}))
    ws.deck.import_lorebook(path)
    assert [(e.logic, e.groups, e.cooldown) for e in ws.deck.cards.knowledge[::2]] == [
        ("notAny", ["a", "b"], 0),
        ("andAny", [], 9),
    ]
    assert facts(sent("pay")) == ["FACT card", "FACT pay"]
    path.write_text("[1]")
    with pytest.raises(InvalidInputError, match="no lorebook entries"):
        ws.deck.import_lorebook(path)


def test_sampling_is_sent_only_with_the_master_switch_and_effort_with_the_model(ws, sent):
    names = ("temperature", "max_tokens", "max_completion_tokens", "stop", "reasoning_effort")
    ws.deck.set_sampling(temperature=0, max_tokens=900, stops=["END"])
    assert [value for name, value in sorted(sent("Go").items()) if name in names] == [900, ["END"], 0]
    ws.deck.set_sampling(False)
    settings.update(reasoning_effort="high")
    assert {name: value for name, value in sent("Go").items() if name in names} == {"reasoning_effort": "high"}
    with pytest.raises(InvalidInputError, match="at most 4"):
        ws.deck.set_sampling(stops=list("abcde"))


@pytest.mark.parametrize(
    ("provider", "name", "field", "value"),
    [
        ("deepseek", "deepseek-flash", "reasoning_effort", "high"),
        ("ollama", "qwen3", "reasoning_effort", "high"),
        ("openrouter", "openrouter/auto", "reasoning", {"effort": "high", "enabled": True}),
    ],
)
def test_effort_reaches_each_provider_in_its_own_form(ws, model, sent, provider, name, field, value):
    ws.models.connect(provider, name, model.url, "made-up-key")
    settings.update(reasoning_effort="high")
    assert sent("Go").get(field) == value


def test_a_tool_that_is_off_cannot_be_called(ws, design, model):
    ws.deck.set_tool("write_file", False)
    model.play(calls(call("write_file", path="a.txt", content="a")), say("I may not."))
    assert design.ask("Write").wait().files == []


def test_the_preview_is_the_request(ws, design, model, sent):
    ws.deck.add_entry("Prefix.", position="user")
    ws.deck.add_entry("FACT even", interval=2)
    ws.deck.add_script("cart", "basket")
    ws.deck.set_tool("check", False)
    for number in range(12):
        ws.deck.add_knowledge(f"FACT {number}", keys="basket", probability=50)
    sent("First")
    preview = ws.deck.preview(design, "The cart", "h1")
    model.play(say("Done."))
    design.ask("The cart", "h1").wait()
    body = model.requests[-1]
    assert [(m.role, m.text) for m in preview.messages] == [(m["role"], m["content"]) for m in body["messages"]]
    assert preview.tools == [tool["function"]["name"] for tool in body["tools"]]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('{\n"entries": [}', "not valid JSON.* line 2"),
        ('{"entries": [{"txet": "a"}]}', "entries #1 txet: There is no such field"),
        ('{"tools_off": ["write-file"]}', "'write-file', which is no tool"),
    ],
)
def test_a_broken_file_keeps_the_last_good_deck_and_is_never_overwritten(ws, sent, text, fault):
    ws.deck.add_entry("FACT good")
    ws.deck.path.write_text(text)
    assert facts(sent("Go")) == ["FACT good"]
    assert sent.run.turn.items[0].text == Workspace(ws.path).deck.problem
    with pytest.raises(ConflictError, match=fault):
        ws.deck.add_entry("More")
    assert ws.deck.path.with_name(ws.deck.set_aside()).read_text() == text
    assert (ws.deck.problem, ws.deck.cards.entries[0].text) == (None, "FACT good")


def test_a_cloned_deck_is_not_in_force_until_it_is_accepted(ws, design, model, tmp_path, monkeypatch):
    ws.deck.add_entry("FACT theirs")
    shutil.copytree(ws.path, tmp_path / "clone")
    monkeypatch.setenv("DESIGN_STUDIO_HOME", str(tmp_path / "another-user"))
    clone = Workspace(tmp_path / "clone")
    model.play(say("1"), say("2"))
    assert "not in force" in clone["shop"].ask("Go").wait().turn.items[0].text
    clone.deck.accept()
    clone["shop"].ask("Go").wait()
    assert list(map(facts, model.requests)) == [[], ["FACT theirs"]]


def test_setting_a_linked_deck_aside_copies_nothing_into_the_workspace(ws, design, tmp_path):
    (private := tmp_path / "private").write_text("made-up secret")
    ws.deck.path.symlink_to(private)
    assert ws.deck.path.with_name(ws.deck.set_aside()).is_symlink()
    assert (ws.deck.problem, private.read_text()) == (None, "made-up secret")


def test_an_editors_save_straight_after_ours_is_not_overwritten_by_our_next(ws, monkeypatch):
    theirs = json.dumps({"tools_off": ["capture"]})
    with monkeypatch.context() as patch:
        patch.setattr(
            "design_studio_nb.disk.sync_folder", lambda _: ws.deck.path.exists() and ws.deck.path.write_text(theirs)
        )
        version = ws.deck.save({"tools_off": ["check"]})
    with pytest.raises(ConflictError):
        ws.deck.save({}, version)
    assert ws.deck.path.read_text() == theirs
