import random
import subprocess
import sys

import pytest

from design_studio_nb import ConflictError
from design_studio_nb.store import review
from design_studio_nb.store.steps import step
from tests.support.scripted_model import call, calls, say

LINES = "".join(f"line {n}\n" for n in range(12))


def turn(design, files):
    with step("A turn", author="agent"):
        design.save({path: text.encode() if isinstance(text, str) else text for path, text in files.items()}, "")


@pytest.fixture
def site(adopt):
    return adopt({"index.html": "<p>a", "a.txt": LINES, "old.txt": "old", "a.png": b"\0one"})


@pytest.mark.parametrize("seed", range(25))
def test_any_order_of_accepts_and_reverts_gives_what_a_model_predicts(adopt, seed):
    """The model is a row of slots between fixed lines. Each slot has a stack of texts, one for each change to it."""
    rng, serial = random.Random(seed), iter(range(10_000))
    end = rng.choice(["\n", "\r\n"])
    slots = [[("", f"start {n}{end}" * rng.randrange(2))] for n in range(6)]

    def text():
        return "".join(f"fixed {n} 😀{end}{stack[-1][1]}" for n, stack in enumerate(slots)) + "last"

    design = adopt({"index.html": "<p>", "a.txt": text()})
    places = {}
    for _ in range(3):
        known, chosen = set(places), sorted(rng.sample(range(6), 3))
        for n in chosen:
            count = rng.randrange(0 if slots[n][-1][1] else 1, 3) if len(slots[n]) == 1 or slots[n][-1][1] else 1
            slots[n].append([None, "".join(f"new {next(serial)}{end}" for _ in range(count))])
        turn(design, {"a.txt": text()})
        for n, hunk in zip(chosen, [hunk for hunk in design.changes if hunk.id not in known], strict=True):
            assert (hunk.before, hunk.after) == (slots[n][-2][1], slots[n][-1][1])
            slots[n][-1][0], places[hunk.id] = hunk.id, n
    hunks = list(design.changes)
    for hunk in rng.sample(hunks, len(hunks)):
        stack = slots[places[hunk.id]]
        if rng.random() < 0.3:
            hunk.accept()
        elif stack[-1][0] == hunk.id:
            hunk.revert()
            stack.pop()
        elif hunk.after:
            with pytest.raises(ConflictError, match="later edit"):
                hunk.revert()
        assert design.read_bytes("a.txt") == text().encode()


@pytest.mark.parametrize("seed", range(25))
def test_reverting_everything_in_any_order_restores_the_bytes_although_lines_repeat(adopt, seed):
    rng = random.Random(seed)
    lines = [rng.choice(["a\n", "b\n", "}\n", "\n", "a\r\n"]) for _ in range(20)]
    original = "".join(lines) + rng.choice(["", "end"])
    design = adopt({"index.html": "<p>", "a.txt": original})
    for _ in range(3):
        for _ in range(3):
            at = rng.randrange(len(lines) + 1)
            lines[at : at + rng.randrange(3)] = rng.choices(["a\n", "b\n", "}\n", "c\n"], k=rng.randrange(3))
        turn(design, {"a.txt": rng.choice(["".join(lines) + rng.choice(["", "end"])] * 8 + [None, b"\0binary"])})
    while hunks := list(design.changes):
        for hunk in rng.sample(hunks, len(hunks)):
            try:
                hunk.revert()
                break
            except ConflictError:
                continue
        else:
            pytest.fail("No hunk could be reverted.")
    assert design.read_bytes("a.txt") == original.encode()


def test_an_old_hunk_reverts_after_its_lines_moved_and_only_once(site):
    turn(site, {"a.txt": LINES.replace("line 2", "two").replace("line 8", "eight")})
    site.edit("a.txt", "line 0\n", "mine\nmine too\n")
    site.edit("a.txt", "line 3", "right beside it")
    site.edit("a.txt", "eight", "eight, reworded")
    moved, reworded = site.changes
    assert (moved.line, moved.conflict, reworded.conflict) == (4, False, True)
    moved.revert()
    assert site.read("a.txt").startswith("mine\nmine too\nline 1\nline 2\nright beside it\n")
    for again in (moved.revert, moved.accept):
        with pytest.raises(ConflictError, match="already"):
            again()
    with pytest.raises(ConflictError, match="eight, reworded"):
        reworded.revert()


def test_created_deleted_and_binary_files_of_any_editor_revert(site):
    stamp = site.stamp
    (site.path / "new.txt").write_text("new")
    (site.path / "empty.txt").touch()
    (site.path / "old.txt").unlink()
    (site.path / "a.png").write_bytes(b"\0two")
    assert [(h.file, h.kind, h.before, h.after) for h in site.changes] == [
        ("a.png", "changed", "", ""),
        ("empty.txt", "added", "", ""),
        ("new.txt", "added", "", "new"),
        ("old.txt", "removed", "old", ""),
    ]
    for hunk in site.changes:
        hunk.revert()
    assert (site.stamp, len(site.changes)) == (stamp, 0)


def test_review_state_survives_a_restart_and_clearing_touches_no_file(site):
    turn(site, {"a.txt": LINES.replace("line 2", "two").replace("line 5", "five").replace("line 8", "eight")})
    first, second, _ = site.changes
    first.accept()
    second.revert()
    code = "import sys, design_studio_nb as d; print([h.after for h in d.Workspace(sys.argv[1])['site'].changes])"
    assert subprocess.check_output([sys.executable, "-c", code, site.path.parents[1]], text=True) == "['eight\\n']\n"
    stamp = site.stamp
    site.changes.clear()
    assert (site.stamp, len(site.changes)) == (stamp, 0)
    turn(site, {"old.txt": "newer"})
    assert [hunk.file for hunk in site.changes] == ["old.txt"]


def test_the_list_follows_undo_and_redo(design, model):
    model.play(calls(call("edit_file", path="html/index.html", old="<h1>Shop", new="<h1>Store")), say("Done."))
    run = design.ask("Rename", element="h1").wait()
    assert [(turn.label, turn.author) for turn in design.changes.turns()] == [("Rename", "agent")]
    design.history.undo()
    assert len(design.changes) == 0
    design.history.redo()
    design.edit("html/index.html", "<head>", "<head>\n")
    assert [hunk.conflict for hunk in design.changes] == [False]
    run.undo()
    assert len(design.changes) == 0


def test_saving_merges_or_reports_a_conflict_and_keeps_line_ends(adopt):
    design = adopt({"index.html": "<p>", "a.txt": "\ufeffa\r\nb\nc\r\nd\r\ne"})
    opened = design.editor.open("a.txt")
    (design.path / "a.txt").write_bytes("\ufeffa\r\nb\nc\r\nd\r\nE".encode())
    assert design.editor.save("a.txt", opened.text.replace("a", "A"), opened.hash).outcome == "merged"
    assert design.editor.save("a.txt", opened.text.replace("e", "mine"), opened.hash).outcome == "conflict"
    assert design.editor.save("a.txt", "as a new file", "").outcome == "conflict"
    assert design.read_bytes("a.txt") == "\ufeffA\r\nb\nc\r\nd\r\nE".encode()


def test_markdown_runs_and_loads_nothing(design):
    text = "<script>a</script> [b](javascript:c) ![d](https://example.com/d.png) [e](/api/shutdown)"
    assert (
        design.editor.markdown("a.md", text) == "<p>&lt;script&gt;a&lt;/script&gt; [b](javascript:c) d <a>e</a></p>\n"
    )


def test_comments_follow_their_elements_and_go_as_one_request(adopt, model):
    design = adopt({"index.html": "<h1>A</h1><p>One</p>", "b.html": "<h2>B</h2>"})
    pin, _ = design.comments.add("p", "Longer"), design.comments.add("h2", "Bolder", page="b.html")
    design.comments.add("h1", "Done already").resolve()
    design.edit("index.html", "<p>", "<p>Above</p><p>")
    design.edit("index.html", "One", "Uno")
    assert pin.element.html == "<p>Uno</p>"
    pin.element.remove()
    assert pin.lost
    design.history.undo()
    assert not pin.lost
    model.play(say("Done."))
    design.comments.send().wait()
    [sent] = map(str, model.requests)
    assert all(part in sent for part in ("Longer", "<p>Uno</p>", "Bolder", "<h2>B</h2>"))
    assert "Done already" not in sent


def test_hunks_far_back_in_history_drop_out_and_later_ones_keep_their_ids(site, monkeypatch):
    monkeypatch.setattr(review, "REVIEWED_STEPS", 3)
    monkeypatch.setattr(review, "_STRIDE", 1)
    turn(site, {"a.txt": LINES.replace("line 1\n", "old\n")})
    turn(site, {"a.txt": site.read("a.txt").replace("line 9", "new")})
    recent, _ = site.changes
    site.write("old.txt", "one")
    site.write("old.txt", "two")
    assert [hunk.id for hunk in site.changes] == [recent.id]
    recent.revert()
    assert site.read("a.txt") == LINES.replace("line 1\n", "old\n")


def test_one_files_hunks_are_accepted_or_reverted_together(site):
    turn(site, {"a.txt": LINES.replace("line 1\n", "").replace("line 9\n", ""), "old.txt": "new"})
    site.changes.revert_file("a.txt")
    site.changes.accept_file("old.txt")
    assert (site.read("a.txt"), site.read("old.txt"), len(site.changes)) == (LINES, "new", 0)
    with pytest.raises(ConflictError, match="No change in"):
        site.changes.accept_file("old.txt")
