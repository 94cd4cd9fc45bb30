import json
import subprocess
import sys

import pytest

from design_studio_nb import AgentError
from design_studio_nb.core.preview.parcel import page_parcel
from tests.support.scripted_model import call, calls

MIB = 1024 * 1024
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


def test_the_editor_and_the_comm_loader_leave_out_what_is_too_large(design):
    design.write("big.txt", b"a" * (4 * MIB + 1))
    assert design.editor.open("big.txt").text is None
    files = {
        "a.html": b"<script src=big.js></script><script src=b.js></script>",
        "big.js": bytes(65 * MIB),
        "b.js": b"1",
    }
    parcel = page_parcel(files.get, "a.html")[1]
    assert [path for path, file in parcel.files.items() if file] == ["b.js"]
    assert parcel.notes == ["big.js was left out: at most 64 MiB load at a time."]


def test_a_turn_that_never_ends_is_stopped_at_its_last_request(design, model, monkeypatch):
    monkeypatch.setattr("design_studio_nb.agent.llm.loop.MAX_REQUESTS", 3)
    model.play(*[calls(call("list_files"))] * 4)
    with pytest.raises(AgentError, match="3"):
        design.ask("Go on").wait()
    assert len(model.requests) == 3
