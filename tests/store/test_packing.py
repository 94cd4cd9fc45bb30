import random
import subprocess
import sys

import pygit2
import pytest

from design_studio_nb.store import packs


def stored(design):
    """Every object, as a process that has just started finds it."""
    git = pygit2.Repository(design.folder.repository.path)
    return b"".join(git[name].read_raw() for name in git.odb)


def test_edits_are_packed_and_merged_in_the_background_and_all_stay_readable(design, monkeypatch):
    monkeypatch.setattr(packs, "DUE_BYTES", 100_000)
    monkeypatch.setattr(packs, "MERGED_PACKS", 2)
    repository, text = design.folder.repository, random.Random(1).randbytes(50_000).hex()
    written = []
    for number in range(128):
        written.append(design.write("a.txt", f"{text}{number}").id)
        if number % 32 == 31:
            repository.packs.wait()
    files = [file for file in (repository.path / "objects").rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in files) < 600_000  # Loose, they take 7 MB.
    assert len([file for file in files if file.suffix == ".pack"]) <= 2
    assert [design.read("a.txt", revision) for revision in written] == [f"{text}{n}" for n in range(128)]


def test_purging_erases_from_packs_what_no_other_design_has(ws, design):
    design.write("a.txt", "shared with the fork")
    fork = design.fork("Night")
    design.write("a.txt", "a secret")
    design.folder.repository.packs.pack()
    design.write("a.txt", "a secret again")
    assert stored(fork).count(b"a secret") == 2
    ws.delete("shop")
    ws.purge("shop")
    assert (b"a secret" in stored(fork), fork.read("a.txt", "r1")) == (False, "shared with the fork")


def test_a_damaged_object_does_not_stop_packing(design):
    design.write("a.txt", "one")
    objects, name = design.folder.repository.path / "objects", design.hash("a.txt")
    (damaged := objects / name[:2] / name[2:]).write_bytes(b"noise")
    design.folder.repository.packs.pack()
    assert list(objects.glob("??/*")) == [damaged]


PACKER = """
import sys
from design_studio_nb import Workspace
from design_studio_nb.store import packs
packs.MERGED_PACKS = 2
history = Workspace(sys.argv[1]).directory.repository
while True:
    history.packs.pack()
    print(flush=True)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot delete a pack that is being read.")
def test_a_packer_that_runs_beside_a_writer_and_is_killed_loses_nothing(ws, design):
    written = {}
    for round_ in range(2):
        with subprocess.Popen([sys.executable, "-c", PACKER, ws.path], stdout=subprocess.PIPE) as packer:
            try:
                packer.stdout.readline()
                ws.create("gone").write("a.txt", "a secret")
                for number in range(25):
                    text = f"{round_}-{number}"
                    written[design.write("a.txt", text).id] = text
                    assert design.read("a.txt", "r2") == "0-0"
                assert packer.poll() is None
            finally:
                packer.kill()
        ws.delete("gone")
        ws.purge("gone")
    assert {revision: design.read("a.txt", revision) for revision in written} == written
    assert b"a secret" not in stored(design)
    subprocess.run(["git", "-C", design.folder.repository.path, "fsck", "--strict", "--no-dangling"], check=True)
