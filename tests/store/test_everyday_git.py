"""A workspace inside a git repository."""

import pytest

from design_studio_nb import ConflictError, NotFoundError, Workspace
from design_studio_nb.store import paths
from tests.support.git import commit, git


@pytest.mark.parametrize("git_came_first", [True, False])
def test_git_clean_spares_history_comments_and_the_trash(ws, git_came_first):
    ws.path.mkdir()
    if git_came_first:
        git(ws, "init")
    design = ws.create("shop")
    design.write("a.txt", "one")
    design.comments.add("h1", "Private")
    ws.delete(ws.create("old").slug)
    namesake = ws.create("design-studio")
    git(ws, "init")
    commit(ws, "main")
    git(ws, "clean", "-xfd")
    assert (namesake.path / "_studio/design.json").exists()
    git(ws, "add", "-A")
    assert (git(ws, "status", "--porcelain"), git(ws, "ls-files", "design-studio/_studio")) == ("", "")
    assert (len(design.history), [comment.text for comment in design.comments], ws.deleted()) == (
        2,
        ["Private"],
        ["old"],
    )


def test_a_clone_with_other_line_ends_and_without_thumbs_db_is_not_in_drift(ws, design, tmp_path, monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER", "no-browser")
    design.write("windows.txt", "a\r\nb\r\n")
    (design.path / "css/Thumbs.db").write_text("ignored")
    (ws.path / ".gitignore").write_text("Thumbs.db\n")
    design.freeze()
    git(ws, "init")
    git(ws, "config", "core.autocrlf", "input")
    commit(ws, "main")
    git(ws, "clone", "-c", "core.autocrlf=true", ".", tmp_path / "clone")
    clone = Workspace(tmp_path / "clone")["shop"]
    (clone.path / "desktop.ini").write_text("Explorer was here")
    assert not clone.handoff.state.drift


def test_a_history_that_recorded_thumbs_db_still_restores_and_is_not_in_drift(design, monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER", "no-browser")
    with monkeypatch.context() as released:
        released.setattr(paths, "_EXCLUDED_NAMES", frozenset())
        design.save({"Thumbs.db": b"x", "a.txt": b"one"}, "Before")
        design.freeze()
    design.folder._scanner._known.clear()
    assert design.stamp != design.handoff.state.stamp
    assert not design.handoff.state.drift
    design.thaw()
    design.write("a.txt", "two")
    design.history.restore("r2")
    assert design.read("a.txt") == "one"


def test_a_folder_left_with_only_ds_store_is_no_design(ws):
    ws.path.mkdir()
    git(ws, "init")
    commit(ws, "empty")
    design = ws.create("shop")
    commit(ws, "main")
    (design.path / "css/.DS_Store").write_text("x")
    git(ws, "checkout", "empty")
    assert (list(ws), "shop" in ws) == ([], False)
    for use in (lambda: design.write("a.txt", "x"), design.folder.sync):
        with pytest.raises(NotFoundError):
            use()
    git(ws, "checkout", "main")
    assert len(ws["shop"].history) == 1

    git(ws, "checkout", "empty")
    (design.path / ".env").write_text("mine")
    with pytest.raises(ConflictError, match="is not a design"):
        ws.create("shop")
    (design.path / ".env").unlink()
    assert ws.create_titled("Shop").slug == "shop"
