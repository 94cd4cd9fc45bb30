import random
import subprocess
import sys
import time

WRITER = """
import itertools, sys
from design_studio_nb import Workspace
design = Workspace(sys.argv[1])["shop"]
for number in itertools.count():
    line = f"{sys.argv[2]}-{number}\\n"
    snapshot = design.write(f"data/{number % 3}.txt", line * 2000)
    print(snapshot.stamp, f"data/{number % 3}.txt", line, end="", flush=True)
"""


def test_writers_killed_at_random_lose_nothing_acknowledged(ws, design):
    chance, acknowledged = random.Random(7), []
    for round_ in range(5):
        commands = [[sys.executable, "-c", WRITER, ws.path, f"{round_}.{writer}"] for writer in range(4)]
        writers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for command in commands]
        acknowledged += [writer.stdout.readline() for writer in writers]
        for writer in chance.sample(writers, len(writers)):
            time.sleep(chance.uniform(0, 0.08))
            writer.kill()
            acknowledged += writer.communicate()[0].splitlines(keepends=True)
        for file in (design.path / "data").iterdir():
            lines = file.read_text().splitlines()
            assert lines == lines[:1] * 2000

    stamps = {snapshot.stamp for snapshot in design.history}
    assert len(acknowledged) >= 20
    for stamp, path, line in (entry.split() for entry in acknowledged if entry.endswith("\n")):
        assert stamp in stamps
        assert design.folder.repository.read(stamp, path) == f"{line}\n".encode() * 2000
    check = subprocess.run(
        ["git", "-C", design.folder.repository.path, "fsck", "--strict", "--no-dangling"],
        capture_output=True,
        text=True,
    )
    assert (check.returncode, check.stdout) == (0, ""), check.stderr


def test_a_ref_lock_left_by_a_killed_writer_does_not_block_history(design):
    (design.folder.repository.path / f"{design.folder.journal.ref}.lock").touch()
    assert design.write("a.txt", "x").id == "r2"
