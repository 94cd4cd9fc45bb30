import os
import threading

from design_studio_nb.store import watcher
from tests.support.waiting import eventually


def test_saves_by_rename_and_new_folders_become_one_outside_step(design):
    heard = {}
    design.folder.files_changed.connect(heard.update)
    with design.watcher.watching():
        (design.path / "js/.app.js.swp").write_text("renamed")
        os.replace(design.path / "js/.app.js.swp", design.path / "js/app.js")
        (design.path / "new").mkdir()
        (design.path / "new/a.txt").write_text("a")
        eventually(lambda: "new/a.txt" in design.folder.listing(design.folder.journal.head()))
    assert set(heard) == {"js/app.js", "new/a.txt"}
    assert [(step.author, step.files) for step in design.history][:-1] == [("outside", ["js/app.js", "new/a.txt"])]


def test_a_disk_that_sends_no_events_is_polled(design, monkeypatch):
    monkeypatch.setattr(watcher.Watcher, "on_any_event", lambda *_: None)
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
