import threading

import pytest

from design_studio_nb import AgentError, settings
from tests.support.directions import TITLES, directions_script, plans
from tests.support.scripted_model import Reply, call, calls, say
from tests.support.waiting import eventually


def test_directions_are_built_at_the_same_time_each_in_its_fork(design, model):
    together = threading.Barrier(3, timeout=20)

    def build(title):
        together.wait()
        return calls(call("write_file", path=f"{title}.txt", content=title), call("new_alternative", title="More"))

    model.play(*directions_script(build))
    stamp = design.stamp
    run = design.ask("Three directions for tea").wait()
    _, *forks = design.alternatives
    assert (run.design, design.stamp, run.turn.directions) == (design, stamp, [fork.slug for fork in forks])
    assert [set(fork.files()) - set(design.files()) for fork in forks] == [{f"{title}.txt"} for title in TITLES]
    assert run.usage.requests == len(model.requests) == 8
    assert all("Three directions for tea" in str(request["messages"]) for request in model.requests)
    [own] = forks[0].chat.turns()
    assert (own.turn.usage.requests, own.turn.items[1].status) == (2, "failed")
    forks[0].chat.undo(own.turn.id)
    assert forks[0].stamp == stamp


def test_a_direction_that_fails_is_named_and_the_turn_fails_only_if_all_do(ws, design, model):
    model.play(*directions_script(lambda title: Reply("No.", status=400) if title == "Night" else say("Built.")))
    [warning] = [item for item in design.ask("Three").wait().turn.items if item.kind == "note"]
    assert warning.text.startswith("“Night” was not finished.")
    model.reset()
    model.play(*directions_script(lambda _: Reply("No.", status=400)))
    with pytest.raises(AgentError, match="None of the directions"):
        ws.create("other").ask("Three").wait()


def test_cancelling_the_turn_stops_every_direction(design, model):
    held = {title: say("Thinking it over", hold=0) for title in TITLES}
    model.play(*directions_script(held.get))
    run = design.ask("Three")
    eventually(lambda: all(reply.holding.is_set() for reply in held.values()))
    # What is stored while they are built is all that a restarted kernel will know.
    eventually(lambda: len(next(design.chat.stored.turns()).directions) == 3)
    run.cancel()
    assert run.wait(20).status == "cancelled"
    assert {other.chat.turns()[-1].turn.status for other in design.alternatives} == {"cancelled"}


def test_the_directions_share_the_budget_of_their_turn(design, model):
    settings.update(token_budget_per_run=2500)
    model.play(*directions_script(lambda title: calls(call("write_file", path="a.txt", content=title))))
    run = design.ask("Three")
    run.outcome.exception(20)
    assert any("Stopped by the budget" in (other.chat.turns()[-1].turn.error or "") for other in design.alternatives)


@pytest.mark.parametrize("titles", [["A", "a"], ["A", "Shop"], ["A", ""], ["A"], list("ABCDE")])
def test_titles_that_are_refused_make_no_fork(design, model, titles):
    model.play(calls(call("build_directions", directions=plans(titles))), say("Sorry."))
    assert design.ask("Some").wait().turn.items[0].status == "failed"
    assert len(design.alternatives) == 1


def test_the_library_names_each_family_and_its_winner(ws, design):
    night = design.fork("Night")
    night.fork("Later").alternatives.pick_winner()
    listed = {item.title: (item.family, item.original, item.winner) for item in ws.library.find().designs}
    assert listed == {
        "Shop": (design.id, None, False),
        "Night": (design.id, "Shop", False),
        "Later": (design.id, "Shop", True),
    }
    ws.delete(design.slug)
    ws.create("shop")
    assert {item.original for item in ws.library.find().designs} == {None}
