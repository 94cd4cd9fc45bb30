"""Each stored file is damaged in turn. The design's own files survive, and any failure is one of ours."""

import shutil
import subprocess
import sys

import pytest

from design_studio_nb import StorageError, StudioError, Workspace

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

    monkeypatch.setattr("design_studio_nb.store.swap.stage", refuse)
    with pytest.raises(StorageError, match="read-only"):
        design.write("a.txt", "x")
    assert len(design.history) == 1
