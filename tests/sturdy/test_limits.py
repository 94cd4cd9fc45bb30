import json
import subprocess
import sys

import pytest

QUICK_SECONDS = 5
"""Of processor time, so that a busy machine does not fail the test."""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on address space.")
def test_input_past_a_limit_is_refused_quickly_in_little_memory_and_the_limit_is_named(tmp_path):
    command = [sys.executable, "-m", "tests.support.past_limits", tmp_path]
    outcomes = list(map(json.loads, subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()))
    assert len(outcomes) > 25
    for outcome in outcomes:
        assert (outcome["error"], outcome["named"]) == ("InvalidInputError", True), outcome
        assert outcome["seconds"] < QUICK_SECONDS, outcome
