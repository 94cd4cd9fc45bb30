"""Each stored file is damaged in turn. The design's own files survive, and any failure is one of ours."""

import os
import shutil
import subprocess
import sys

import pytest

from design_studio_nb import ConflictError, StorageError, StudioError, Workspace

GARBAGE = {"empty": b"", "noise": b"\x00\xff{ not what was stored"}


def everyday_use(folder):
    """The errors that reading, listing, writing and undoing give."""
    design = lambda: Workspace(folder)["shop"]  # noqa: E731
    errors = []
    for action in (
        lambda: [step.files for step in design().history],
        lambda: list(design().pages),
        lambda: design().read("a.txt", "r2"),
        lambda: design().folder.is_recorded(),
        lambda: design().write("b.txt", "b"),
        lambda: design().history.restore("r2"),
        lambda: design().history.undo(),
    ):
        try:
            action()
        except StudioError as error:
            errors.append(error)
    return errors


@pytest.mark.parametrize("kind", GARBAGE)
def test_a_damaged_file_is_named_and_costs_no_file_of_the_design(ws, design, tmp_path, kind):
    design.write("a.txt", "one")
    design.pages.create("cart")
    design.write("a.txt", "two")
    git = design.folder.repository.path
    objects = [design.hash("a.txt"), design.folder.listing(design.history["r2"].entry)["a.txt"]]
    objects += [name for step in design.history for name in (step.entry.commit, step.stamp)]
    stored = [git / "objects" / name[:2] / name[2:] for name in objects]
    stored += [git / "HEAD", git / "config", git / design.folder.journal.ref, *design.path.glob("_studio/*")]
    for number, file in enumerate(stored):
        copy = shutil.copytree(ws.path, tmp_path / f"copy{number}")
        (copy / file.relative_to(ws.path)).write_bytes(GARBAGE[kind])
        for error in everyday_use(copy):
            assert "history" in str(error) or file.name in str(error), file
        assert (copy / "design-studio/shop/a.txt").read_text() in ("one", "two"), file
        assert (copy / "design-studio/shop/html/index.html").read_bytes() == design.read_bytes("html/index.html")


def test_moving_a_damaged_history_away_starts_a_new_one_in_the_same_process(design):
    design.write("a.txt", "one")
    shutil.rmtree(design.folder.repository.path)
    design.write("a.txt", "two")
    design.history.undo()
    assert design.read("a.txt") == "one"


RESTORER = """
import sys
from design_studio_nb import Workspace
history = Workspace(sys.argv[1])["shop"].history
while True:
    for revision in ("r2", "r3"):
        history.restore(revision)
        print(flush=True)
"""


def test_a_kill_during_restore_leaves_one_whole_version_and_loses_neither(ws, design):
    versions = [design.save({f"d{n % 5}/{n}.txt": letter * 5000 for n in range(60)}, "All") for letter in (b"a", b"b")]
    for wait in (0.005, 0.02, 0.04):
        with subprocess.Popen([sys.executable, "-c", RESTORER, ws.path], stdout=subprocess.PIPE) as restorer:
            restorer.stdout.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                restorer.wait(wait)
            restorer.kill()
        assert {file.read_bytes() for file in design.path.glob("d?/*")} <= {b"a" * 5000, b"b" * 5000}
        assert design.stamp in {version.stamp for version in versions}
        for version in versions:
            design.history.restore(version.id)
            assert design.stamp == version.stamp


def test_a_read_only_folder_is_named(design, monkeypatch):
    def refuse(*_, **__):
        raise OSError(30, "Read-only file system")

    monkeypatch.setattr("design_studio_nb.store.atomic_replace.stage", refuse)
    with pytest.raises(StorageError, match="read-only"):
        design.write("a.txt", "x")
    assert len(design.history) == 1


def stop_between_files(design, monkeypatch, files, replaced):
    """Leave the disk as a kill does, once this many of the files are in place."""
    placed, replace = [], os.replace

    def dying(staged, target):
        if str(target).startswith(f"{design.path}{os.sep}"):
            if len(placed) == replaced:
                shutil.copy(staged, f"{staged}-left")
                raise KeyboardInterrupt
            placed.append(target)
        replace(staged, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", dying)
        with pytest.raises(KeyboardInterrupt):
            design.save(files, "Half")


@pytest.mark.parametrize(
    ("before", "write", "replaced", "outside", "after"),
    [
        ({"x/a": b"1"}, {"x/a": None, "x/a/b/c": b"2"}, 0, {}, {"x/a": b"1"}),
        ({"x/a": b"1"}, {"x/a": None, "x/a/b": b"2", "x/c": b"2"}, 1, {"x/a/mine": b"3"}, {"x/a/mine": b"3"}),
        ({"x/a/b": b"1"}, {"x/a/b": None, "x/a": b"2", "x/c": b"2"}, 1, {}, {"x/a/b": b"1"}),
        ({"x/a/b": b"1"}, {"x/a/b": None, "x/a": b"2", "x/c": b"2"}, 1, {"x/a": b"3"}, {"x/a": b"3"}),
        ({"x/a": b"1", "x/b": b"1"}, {"x/a": b"2", "x/b": b"2"}, 1, {"x/b": b"3"}, {"x/a": b"1", "x/b": b"3"}),
    ],
)
def test_a_half_write_is_undone_around_outside_edits(design, monkeypatch, before, write, replaced, outside, after):
    design.save(before, "Before")
    stop_between_files(design, monkeypatch, write, replaced)
    for path, data in outside.items():
        (design.path / path).write_bytes(data)
    listing = design.folder.listing(design.folder.sync())
    assert {path: design.read_bytes(path) for path in listing if path.startswith("x/")} == after
    assert [file.name for file in design.path.glob(".*")] == [".gitattributes"]


def test_a_file_takes_the_place_of_empty_folders(design):
    (design.path / "a.txt/b/c").mkdir(parents=True)
    design.write("a.txt", "one")
    assert design.read("a.txt") == "one"


def test_a_refused_write_leaves_nothing_in_the_history_folder(design, monkeypatch):
    monkeypatch.setattr(
        "design_studio_nb.store.atomic_replace.AtomicReplace.sync", lambda _: (design.path / "a.txt").write_text("mine")
    )
    with pytest.raises(ConflictError):
        design.save({"a.txt": b"a", "b.txt": b"b"}, "Both")
    assert [
        *design.folder.repository.path.glob("objects/tmp_*"),
        *design.folder.repository.path.glob("writing/*"),
    ] == []
