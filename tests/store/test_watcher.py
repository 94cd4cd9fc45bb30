import os
import threading

import pytest

from design_studio_nb.store import watcher
from design_studio_nb.store.half_written import looks_cut_short
from tests.support.waiting import eventually


def test_saves_by_rename_and_new_folders_become_one_outside_step(design):
    heard = {}
    design.folder.files_changed.connect(heard.update)
    with design.watcher.watching():
        (design.path / "js/.app.js.swp").write_text("renamed")
        os.replace(design.path / "js/.app.js.swp", design.path / "js/app.js")
        (design.path / "new").mkdir()
        (design.path / "new/a.txt").write_text("a")
        eventually(lambda: "new/a.txt" in heard)
    assert set(heard) == {"js/app.js", "new/a.txt"}
    assert [(step.author, step.files) for step in design.history][:-1] == [("outside", ["js/app.js", "new/a.txt"])]


def test_a_disk_that_sends_no_events_is_polled(design, monkeypatch):
    monkeypatch.setattr(watcher, "RustNotify", lambda *_: None)
    heard = []
    design.folder.files_changed.connect(heard.append)
    with design.watcher.watching():
        file = design.path / "js/app.js"
        status = file.stat()
        file.write_bytes(b"x" * status.st_size)
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
        assert list(eventually(lambda: heard)[0]) == ["js/app.js"]


def test_the_last_user_to_leave_stops_its_threads(design):
    before = set(threading.enumerate())
    with design.watcher.watching(), design.watcher.watching():
        assert set(threading.enumerate()) > before
    eventually(lambda: set(threading.enumerate()) <= before)


@pytest.mark.parametrize(
    ("path", "whole", "cuts"),
    [
        ("a.html", b"<html><body><p>Hi</p></body></html>\n", [0, 3, 12, 17, 28]),
        ("a.html", b"<!doctype html><main><br><p>Hi<svg><path/></svg></main>", [25, 48]),
        ("a.css", b'a{content:"{"} /* } */ b{color:red}/* end */', [0, 1, 12, 21, 24, 30]),
        ("a.js", b"if (a) {", [0]),
    ],
)
def test_a_file_that_ends_midway_looks_cut_short(path, whole, cuts):
    assert not looks_cut_short(path, whole)
    assert [cut for cut in cuts if not looks_cut_short(path, whole[:cut])] == []


@pytest.mark.parametrize("system_events", [True, False])
def test_a_save_with_a_pause_is_neither_shown_nor_recorded_as_half(design, monkeypatch, system_events):
    monkeypatch.setattr(watcher, "CUT_SHORT_SECONDS", 1.5)
    monkeypatch.setattr(watcher, "POLL_SECONDS", 0.05)
    heard, before, following = [], design.stamp, watcher.Watcher(design.folder, system_events)
    design.folder.files_changed.connect(heard.append)
    with following.watching(), (design.path / "css/style.css").open("wb", buffering=0) as file:
        file.write(b"h1 { color:")
        eventually(lambda: following._doubted)
        assert (heard, design.folder.head().tree) == ([], before)
        file.write(b" red }")
        eventually(lambda: heard and design.folder.head().tree != before)
    assert [design.folder.blob(delta["css/style.css"]) for delta in heard] == [b"h1 { color: red }"]


def test_a_file_that_stays_cut_short_is_recorded_in_the_end(design):
    before = design.stamp
    with design.watcher.watching():
        (design.path / "css/style.css").write_text("h1 {")
        eventually(lambda: design.folder.head().tree != before)
