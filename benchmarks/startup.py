"""The cost of importing the widget, and the size of its first bundle.

Given the `design-studio` program of another installation, it also times commands against that one's.
"""

import os
import subprocess
import sys
from pathlib import Path

from benchmarks.report import milliseconds, report, scratch, side_by_side
from design_studio_nb.resources import bundle

VERBS = ("designs", "history --design shop", "changes --design shop", "usage", "workflows", "styles")


def import_time(statement):
    code = f"import time; start = time.perf_counter(); {statement}; print(time.perf_counter() - start)"
    return float(subprocess.check_output([sys.executable, "-c", code])) * 1000


def commands(other):
    with scratch() as folder:
        del os.environ["PYTHONPATH"]  # It names this checkout, which the other program must not import.

        def run(program, *arguments):
            (workspace := folder / ("other" if program == other else "ours")).mkdir(exist_ok=True)
            return milliseconds(lambda: subprocess.check_output([program, *arguments], cwd=workspace))

        programs = Path(sys.executable).with_name("design-studio"), other
        for program in programs:
            run(program, "create", "shop")
        for verb in VERBS:
            sides = [lambda _, program=program, verb=verb: run(program, *verb.split()) for program in programs]
            report(f"design-studio {verb}", *side_by_side(*sides, 15), 1)


def main(other=None):
    medians = side_by_side(
        lambda _: import_time("from design_studio_nb import Studio"), lambda _: import_time("import anywidget"), 15
    )
    report("Importing Studio against anywidget", *medians, 1.3)
    report("First bundle against its budget", len(bundle("studio.js").encode()) / 1000, 200, 1, "KB")
    if other:
        commands(other)


if __name__ == "__main__":
    main(*sys.argv[1:])
