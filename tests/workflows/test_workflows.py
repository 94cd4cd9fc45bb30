import json
import shutil

import pytest

from design_studio_nb import AccessError, ConflictError, InvalidInputError, NotFoundError, Workspace
from design_studio_nb.workflows.workflows import Workflows
from tests.support.scripted_model import say


@pytest.fixture
def flow(ws, design):
    return ws.workflows.create("variants")


def statuses(run):
    return {name: step.status for name, step in run.steps.items()}


def test_branches_act_on_their_forks_and_a_join_on_each(ws, design, flow, model):
    stamp = design.stamp
    styled = flow.add("apply_style", after=flow.add("fork", title="Dark"), style="swiss", mode="dark")
    asked = flow.add("ask", after=flow.add("fork", title="Warm"), request="Warm up {design}")
    flow.add("export_design", after=[styled, asked], path="out/{design}.zip")
    assert flow.dry_run() == ["fork", "fork-2", "apply_style", "ask", "export_design"]
    assert len(ws) == 1
    model.play(say("Warmer."))
    seen = []
    run = Workspace(ws.path).workflows["variants"].run("shop", lambda run: seen.append(statuses(run))).wait()
    assert [name for state in seen for name in state if state[name] == "running"] == flow.dry_run()
    assert run.steps["ask"].results == {"shop-warm": "Warmer."}
    assert model.last_message("user").endswith("Warm up shop-warm")
    assert sorted(path.name for path in (ws.path / "out").iterdir()) == ["shop-dark.zip", "shop-warm.zip"]
    assert design.stamp == stamp != ws["shop-dark"].stamp


def test_a_cycle_is_named_and_rewiring_or_deleting_mends_it(design, flow):
    flow.add("files", after=flow.add("pages", after=flow.add("history")))
    flow.connect("files", "history")
    with pytest.raises(InvalidInputError, match="history → pages → files → history"):
        flow.run(design)
    flow.disconnect("files", "history")
    flow.remove("pages")
    assert [(step.id, step.after) for step in flow.steps] == [("history", []), ("files", ["history"])]


def test_a_failure_stops_its_branch_alone(design, flow):
    flow.add("files", after=flow.add("apply_style", style="swiss", page="no-such-page"))
    flow.add("pages")
    run = flow.run(design)
    with pytest.raises(NotFoundError, match="step apply_style failed"):
        run.wait()
    assert statuses(run) == {"apply_style": "failed", "pages": "done", "files": "skipped"}


@pytest.mark.parametrize(
    ("operation", "arguments", "error", "fault"),
    [
        ("apply_style", {"style": "swis"}, NotFoundError, "no style 'swis'. Did you mean swiss"),
        ("apply_preset", {"preset": "brand"}, NotFoundError, "no preset 'brand'"),
        ("export_design", {"path": "out.docx"}, InvalidInputError, "cannot be exported as '.docx'"),
    ],
)
def test_a_wrong_choice_is_refused_before_any_fork_is_made(ws, flow, operation, arguments, error, fault):
    flow.add(operation, after=flow.add("fork", title="Dark"), **arguments)
    with pytest.raises(error, match=f"step {operation} cannot run.*{fault}"):
        flow.run("shop")
    assert len(ws) == 1


def test_a_style_that_an_earlier_step_saves_can_be_applied(design, flow):
    saved = flow.add("save_style", after=flow.add("apply_style", style="swiss"), name="House")
    flow.add("apply_style", after=saved, style="house")
    assert flow.dry_run() == ["apply_style", "save_style", "apply_style-2"]


def test_fixed_names_are_numbered_on_the_second_run(ws, design, flow):
    flow.add("export_design", after=flow.add("fork", title="Dark"), path="out/dark.zip")
    flow.run(design).wait()
    run = flow.run(design).wait()
    size = (ws.path / "out/dark-2.zip").stat().st_size
    assert run.brief()[-1].results == {"shop-dark-2": f"Wrote out/dark-2.zip ({size:,} bytes)."}
    assert (ws.path / "out/dark.zip").exists()
    assert ws["shop-dark-2"].title == "Dark 2"


def test_cancelling_stops_the_agents_turn(design, flow, model):
    flow.add("files", after=flow.add("ask", request="Go"))
    model.play(held := say("Working on it", hold=0))
    run = flow.run(design)
    assert held.holding.wait(30)
    run.cancel()
    assert statuses(run.wait(30)) == {"ask": "cancelled", "files": "cancelled"}


@pytest.mark.parametrize(
    ("steps", "fault"),
    [
        ([{"id": "a", "operation": "purge"}], "no operation on a design"),
        ([{"id": "a", "operation": "fork"}], "step a is not valid .title: "),
        ([{"id": "a", "operation": "files", "after": ["b"]}], "'b', which is no step"),
        ([{"id": "a", "operation": "files"}] * 2, "two steps are named a"),
    ],
)
def test_a_bad_file_is_named(flow, steps, fault):
    flow.path.write_text(json.dumps({"steps": steps}))
    with pytest.raises(InvalidInputError, match=fault):
        flow.dry_run()


def test_an_editors_save_straight_after_ours_is_not_overwritten_by_our_next(flow, monkeypatch):
    theirs = json.dumps({"steps": [{"id": "theirs", "operation": "pages"}]})
    with monkeypatch.context() as patch:
        patch.setattr("design_studio_nb.disk.sync_folder", lambda _: flow.path.write_text(theirs))
        saved = flow.save({"steps": [{"id": "ours", "operation": "files"}]})
    assert [step.id for step in saved.graph.steps] == ["ours"]
    with pytest.raises(ConflictError):
        flow.save(saved.graph, saved.version)
    assert flow.path.read_text() == theirs


def test_only_a_host_step_that_this_user_added_here_runs(ws, design, flow, tmp_path):
    flow.add("files")
    flow.add("export", path=str(target := tmp_path / "outside.zip"))
    shutil.copytree(ws.path, tmp_path / "clone")
    cloned = Workspace(tmp_path / "clone").workflows["variants"]
    cloned.add("pages")  # Saving the rest of the file approves nothing.
    for refused in (cloned, Workflows(ws, "edit")["variants"]):
        with pytest.raises(AccessError, match="step export uses export, which needs host access"):
            refused.run("shop")
    assert not target.exists()
    flow.run(design).wait()
    assert target.exists()
    flow.path.write_text(flow.path.read_text().replace("outside.zip", "pulled.zip"))
    with pytest.raises(AccessError):
        flow.dry_run()
    with pytest.raises(AccessError):
        Workflows(ws, "edit")["variants"].add("export", path="a.zip")
