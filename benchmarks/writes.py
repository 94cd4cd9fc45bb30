"""`design.write` with its snapshot, against a durable save and `git add -A && git commit` with every fsync on."""

import subprocess

from benchmarks import sites
from benchmarks.report import milliseconds, report, scratch, side_by_side
from design_studio_nb import Workspace
from design_studio_nb.disk import replace_file

GIT = [
    "git",
    "-c",
    "core.fsync=all",
    "-c",
    "gc.auto=0",
    "-c",
    "maintenance.auto=false",
    "-c",
    "user.name=b",
    "-c",
    "user.email=b@b.invalid",
]


def commit(site, page):
    replace_file(site / "index.html", page.encode())
    subprocess.run([*GIT, "add", "-A"], cwd=site, check=True)
    subprocess.run([*GIT, "commit", "-qm", "edit"], cwd=site, check=True)


def compare(name, site, workspace):
    design, page = workspace.adopt(site), (site / "index.html").read_text()

    subprocess.run([*GIT, "init", "-q", "-b", "main"], cwd=site, check=True)
    medians = side_by_side(
        lambda number: milliseconds(lambda: design.write("index.html", f"{page}<!-- {number} -->")),
        lambda number: milliseconds(lambda: commit(site, f"{page}<!-- {number} -->")),
        200,
    )
    report(f"design.write against git, {name} ({len(design.files())} files)", *medians, 0.5)


def main():
    with scratch() as folder:
        compare("small site", sites.admin(folder / "small", 0), Workspace(folder))
        compare("large site", sites.admin(folder / "large"), Workspace(folder))


if __name__ == "__main__":
    main()
