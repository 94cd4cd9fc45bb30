"""Timing and reporting that the benchmarks share. Run one with `python -m benchmarks.<name>`."""

import os
import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support.environment import foreign_variables, own_variables


@contextmanager
def scratch():
    """A temporary folder, which is also the user's home for the length of the block."""
    with tempfile.TemporaryDirectory() as name:
        for variable in foreign_variables():
            del os.environ[variable]
        os.environ.update(own_variables(Path(name)))
        yield Path(name)


def milliseconds(action):
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def side_by_side(ours, theirs, rounds):
    """Each takes the round's number and returns a measurement. They take turns, and the first round warms up."""
    pairs = [(ours(number), theirs(number)) for number in range(rounds + 1)][1:]
    return tuple(statistics.median(side) for side in zip(*pairs, strict=True))


def report(name, ours, theirs, target=None, unit="ms"):
    ratio = ours / theirs
    verdict = "" if target is None else f"target {target}x, {'met' if ratio <= target else 'MISSED'}"
    print(f"{name:<52} {ours:>9.1f} against {theirs:>9.1f} {unit}  {ratio:5.2f}x  {verdict}", flush=True)
