import random

import pytest

from design_studio_nb import ConflictError, NotFoundError
from design_studio_nb.store import folder


@pytest.mark.parametrize("seed", range(4))
def test_undo_and_redo_behave_as_two_stacks_and_history_only_grows(design, seed):
    chance, done, undone, steps = random.Random(seed), [design.stamp], [], 1
    for number in range(60):
        action = chance.choice(["write", "write", "undo", "undo", "redo", "save", "restore"])
        if (action == "undo" and len(done) == 1) or (action == "redo" and not undone):
            with pytest.raises(ConflictError, match=f"nothing to {action}"):
                getattr(design.history, action)()
            continue
        if action == "write":
            done, undone = [*done, design.write(f"d{number % 3}/f{number % 5}.txt", str(number)).stamp], []
        elif action == "restore":
            target = chance.choice(list(design.history))
            design.history.restore(target.id)
            if target.stamp == done[-1]:
                continue  # It adds no step, which the count at the end checks.
            done, undone = [*done, target.stamp], []
        elif action == "undo":
            design.history.undo()
            undone.append(done.pop())
        elif action == "redo":
            design.history.redo()
            done.append(undone.pop())
        else:
            design.history.save("note")
        steps += 1
        assert design.stamp == done[-1]
    assert [step.id for step in design.history] == [f"r{number}" for number in range(steps, 0, -1)]


def test_restore_keeps_unsaved_work_later_steps_and_excluded_files(design):
    saved = design.history.save("Clean")
    design.write("later.txt", "later")
    (design.path / "unsaved.txt").write_text("unsaved")
    (design.path / ".env").write_text("KEY=1")
    design.history.restore(saved.id)
    assert design.stamp == saved.stamp
    assert (design.path / ".env").read_text() == "KEY=1"
    assert [step.author for step in design.history][:2] == ["person", "outside"]
    design.history.undo()
    assert (design.read("unsaved.txt"), design.read("later.txt")) == ("unsaved", "later")


def test_a_file_and_a_folder_can_swap_places(design):
    as_file = design.write("thing", "file")
    design.remove("thing")
    as_folder = design.write("thing/inner/a.txt", "nested")
    for target in (as_file, as_folder, as_file):
        design.history.restore(target.id)
        assert design.stamp == target.stamp


@pytest.mark.parametrize("scan_limit", [0, 300])
def test_an_outside_edit_is_snapshotted_before_it_is_overwritten(design, monkeypatch, scan_limit):
    monkeypatch.setattr(folder, "SCAN_ON_WRITE_FILES", scan_limit)
    (design.path / "js/app.js").write_bytes(b"theirs\r\n")
    design.write("js/app.js", "mine")
    design.history.undo()
    assert design.read_bytes("js/app.js") == b"theirs\r\n"


def test_the_projects_git_settings_alter_nothing(design):
    (design.path / ".gitignore").write_text("*")
    (design.path / ".gitattributes").write_text("* text=auto eol=lf")
    assert design.read("a.txt", design.write("a.txt", "a\r\n").id) == "a\r\n"


def test_an_unknown_revision_is_refused_and_notes_show_as_text(design):
    with pytest.raises(NotFoundError, match="r1 to r1"):
        design.history.restore("r9")
    design.history.save("<script>\nsecond line")
    assert "&lt;script&gt;\nsecond line" in design.history._repr_html_()
