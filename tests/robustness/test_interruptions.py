import os
import subprocess
import sys

import pytest

from tests.support.interrupted import WRITES
from tests.support.populated_workspace import populate

POINTS = int(os.environ.get("INTERRUPTION_POINTS", 1))
"""How many points of each write are tried with each mishap. 10000 tries them all, in about an hour."""


@pytest.mark.timeout(180 * POINTS)
@pytest.mark.skipif(os.name != "posix", reason="It forks.")
def test_a_kill_an_interrupt_a_full_disk_or_a_read_only_one_leaves_each_write_done_or_undone(ws, model, monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER", "no-browser")
    populate(ws, model)
    command = [sys.executable, "-m", "tests.support.interrupted", ws.path, str(POINTS)]
    *faults, cases = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    assert faults == []
    assert int(cases) >= 5 * len(WRITES)
