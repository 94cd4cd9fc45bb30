"""The cost of importing the widget, and the size of its first bundle."""

import subprocess
import sys

from benchmarks.report import report, side_by_side
from design_studio_nb.resources import bundle


def import_time(statement):
    code = f"import time; start = time.perf_counter(); {statement}; print(time.perf_counter() - start)"
    return float(subprocess.check_output([sys.executable, "-c", code])) * 1000


def main():
    medians = side_by_side(
        lambda _: import_time("from design_studio_nb import Studio"), lambda _: import_time("import anywidget"), 15
    )
    report("Importing Studio against anywidget", *medians, 1.3)
    report("First bundle against its budget", len(bundle("studio.js").encode()) / 1000, 200, 1, "KB")


if __name__ == "__main__":
    main()
