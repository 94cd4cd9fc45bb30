"""The size of history over 5,000 one-word edits of a 217 KB page, and a write against git while it is being packed."""

import random
import statistics
import subprocess
from contextlib import suppress

from benchmarks import sites
from benchmarks.report import milliseconds, report, scratch
from benchmarks.writes import GIT, commit
from design_studio_nb import Workspace

EDITS = 5000
PAGE_BYTES = 217_000
TARGET_MB = 30


def megabytes(folder):
    """The space taken on the disk, in whole blocks."""
    total = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):
            total += path.stat().st_blocks * 512
    return total / 1e6


def main():
    chance = random.Random(1)
    vocabulary = ["".join(chance.choices("abcdefghijklmnop", k=6)) for _ in range(3000)]
    words = chance.choices(vocabulary, k=PAGE_BYTES // 7)
    with scratch() as folder:
        site = sites.admin(folder / "site", 0)
        design, ours, theirs, sizes = Workspace(folder).adopt(site), [], [], []
        history = design.folder.repository
        subprocess.run([*GIT, "init", "-q", "-b", "main"], cwd=site, check=True)
        for number in range(1, EDITS + 1):
            words[chance.randrange(len(words))] = chance.choice(vocabulary)
            page = " ".join(words)
            ours.append(milliseconds(lambda page=page: design.write("index.html", page)))
            if number % 25 == 0:
                theirs.append(milliseconds(lambda page=page: commit(site, page)))
            if number % 250 == 0:
                sizes.append(megabytes(history.path))
        history.packs.wait()
        verdict = "met" if max(sizes) <= TARGET_MB else "MISSED"
        print(f"History after {EDITS:,} edits: {sizes[-1]:.1f} MB, and at most {max(sizes):.1f} on the way")
        print(f"Target {TARGET_MB} MB, {verdict}")
        report("design.write against git, while packing", statistics.median(ours), statistics.median(theirs), 0.5)


if __name__ == "__main__":
    main()
