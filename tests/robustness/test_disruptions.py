"""A Studio stays open while its files are damaged, deleted or swapped. Each failure is ours and names its cause."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from design_studio_nb import ConflictError, UnavailableError, settings
from design_studio_nb.agent.chat.ask_once import ask_once
from design_studio_nb.operations import table
from tests.support.git import commit, git
from tests.support.populated_workspace import plausible_calls
from tests.support.waiting import eventually

GARBAGE = [b"\x00\xff{ not what was stored", b"", b"[1]"]
NOT_A_READING = ("app_", "terminal_", "clear_", "freeze", "check", "gallery", "examples", "step_kinds", "styles")


def stored_files(ws):
    """One of each kind that the Studio keeps, but for git's files, which tests/store/test_damage.py covers."""
    root = ws.root
    found = [*root.glob("*.json"), *root.glob("shop/_studio/*"), root / "shop/assets/assets.json"]
    found += [*ws.directory.private.glob("trash/*/*/_studio/*"), *ws.directory.private.glob("handoff/*/bundle.json")]
    others = sorted([*ws.directory.private.rglob("*"), *settings.home().rglob("*")])
    return found + [f for f in others if f.is_file() and not {"history.git", "trash", "handoff", "locks"} & {*f.parts}]


def test_a_damaged_file_is_named_or_done_without(ws, valid_arguments, view):
    design, page, calls = ws["shop"], view(ws["shop"]), plausible_calls(valid_arguments)
    names = [name for name, given in calls.items() if not (given or table()[name].writes)]
    names = [*(name for name in names if not name.startswith(NOT_A_READING)), "export_preset", "dry_run", "open"]
    usual, unnamed = {name: page.ask(name, calls[name]).get("error") for name in names}, []
    for number, file in enumerate(files := stored_files(ws)):
        kept = file.read_bytes()
        file.write_bytes(GARBAGE[0 if file.suffix == ".asked" else number % len(GARBAGE)])
        for name in names:
            error = page.ask(name, calls[name]).get("error")
            if error and error != usual[name] and file.name not in error["message"]:
                unnamed.append(f"{file}, {name}: {error['message']}")
        if file.suffix == ".asked":  # It forgets that the text was applied, and would ask the model again.
            with pytest.raises(UnavailableError):
                ask_once(design, "Add a file")
        file.write_bytes(kept)
        page.ask("open", {"slug": "shop"})
    assert len(files) > 15
    assert not page.foreign + unnamed, "\n".join(page.foreign + unnamed)
    assert design.read("a.txt") == "x"


def test_a_design_that_is_deleted_under_a_studio_stays_deleted_and_can_come_back(ws, valid_arguments, view):
    page, stamp = view(design := ws["shop"]), design.stamp
    away = design.path.rename(ws.path / "away")
    eventually(lambda: "deleted" in (page.shown["trouble"] or ""))
    for name, arguments in plausible_calls(valid_arguments).items():
        if name not in ("create", "create_titled", "describe", "add_example", "undelete", "manage_in"):
            reply = page.ask(name, arguments)
            assert "shop" not in ws, name
            assert "error" in reply or not table()[name].writes, name
    assert not page.foreign, "\n".join(page.foreign)
    away.rename(design.path)
    eventually(lambda: page.shown["trouble"] is None)
    assert design.stamp == stamp


def test_git_checkout_under_a_studio_is_followed_and_loses_no_step(ws, view):
    ws.path.mkdir()
    git(ws, "init")
    commit(ws, "empty")
    page = view(design := ws.create("shop"))
    commit(ws, "first")
    design.pages.create("cart")
    written = design.write("a.txt", "second")
    commit(ws, "second")
    page.ask("show_page", {"page": "cart"})

    git(ws, "checkout", "first")
    eventually(lambda: page.studio.page == "index")
    git(ws, "checkout", "empty")
    eventually(lambda: "deleted" in (page.shown["trouble"] or ""))
    git(ws, "checkout", "second")
    eventually(lambda: page.shown["trouble"] is None and design.folder.is_recorded())
    assert design.stamp == design.history[written.id].stamp == written.stamp
    design.edit("html/index.html", "<h1>", "<h1>Again ")
    assert git(ws, "status", "--porcelain").split() == ["M", "design-studio/shop/html/index.html"]


def test_a_design_of_the_same_name_from_another_branch_is_not_written_through_the_old_one(ws, design):
    other = ws.create("other")
    shutil.rmtree(design.path)
    other.path.rename(design.path)
    for write in (lambda: design.write("a.txt", "x"), design.alternatives.pick_winner):
        with pytest.raises(ConflictError, match="replaced"):
            write()
    assert (ws["shop"].id, ws["shop"].record.won) == (other.id, None)


def test_after_git_clean_private_files_are_ignored_again(ws, design):
    git(ws, "init")
    commit(ws, "main")
    git(ws, "clean", "-xdf")
    design.comments.add("h1", "Private")
    assert git(ws, "status", "--porcelain") == ""


def test_purging_leaves_nothing_of_a_design(ws, valid_arguments):
    design = ws["shop"]
    design.freeze()
    design.thaw()
    ws.delete("shop")
    ws.purge("shop")
    left = [
        str(path.relative_to(ws.directory.private))
        for path in ws.directory.private.rglob("*")
        if path.suffix != ".lock"
    ]
    assert [path for path in left if design.id in path or "shop" in path.split("/") or "staging/" in path] == []


def test_two_studios_stay_in_step_and_closing_one_leaves_the_other_watching(design, view):
    one, other = view(design), view(design, "view")
    one.ask("create_page", {"id": "cart"})
    assert [page["id"] for page in other.shown["pages"]] == ["index", "cart"]
    one.studio.close()
    (design.path / "pages/cart.html").unlink()
    eventually(lambda: len(other.shown["pages"]) == 1)


def troubles(page):
    return [event["message"] for event in page.events if event["kind"] == "trouble"]


def test_what_a_listener_runs_into_is_told_and_not_logged(design, view, caplog):
    page = view(design)
    design.freeze()
    (settings.home() / "settings.json").write_text("{")
    design.handoff.changed.emit(None)
    assert "settings.json is not a JSON object" in troubles(page)[-1]
    design.thaw()
    assert "error" not in page.ask("hello", {})
    (design.path / "_studio/design.json").write_text("{")
    eventually(lambda: "design.json is damaged" in (page.shown["trouble"] or ""))
    design.handoff.changed.emit(None)
    assert caplog.records == []


def test_a_broken_saved_connection_is_named_once_and_leaves_the_app_panel_its_form(design, view):
    settings.update_entry("apps", design.settings_key, {"android": {"server": "nowhere"}})
    page = view(design)
    for _ in range(3):
        page.ask("app_poll", {})
        eventually(lambda: "design-studio-mirror" not in (thread.name for thread in threading.enumerate()))
    [told] = troubles(page)
    assert "settings.json is not valid (android server: write it like" in told
    assert [event["saved"]["active"] for event in page.events if event["kind"] == "app"] == [None]


def test_entries_that_are_saved_at_once_all_stay():
    with ThreadPoolExecutor(8) as workers:
        list(workers.map(lambda name: settings.update_entry("targets", name, "/app"), "abcdefgh"))
    assert sorted(settings.load().targets) == list("abcdefgh")
