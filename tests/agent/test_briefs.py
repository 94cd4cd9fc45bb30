"""The benchmark's own parts: its scores must be able to fail, and its relay must pass text on unchanged."""

from types import SimpleNamespace

import pytest

from benchmarks.briefs.answers import answer_path, next_step, request_path
from benchmarks.briefs.relay import relay
from benchmarks.briefs.scoring import shows
from tests.support.waiting import eventually


@pytest.mark.parametrize(
    ("text", "value", "equal"),
    [
        ("250,000 flights", 250_000, True),
        ("€2.4M", 2_437_000, True),
        ("−3.5%", -0.0346, True),
        ("64.1%", 0.6417, False),
        ("3.5%", -0.035, False),
        ("2%", 0.0203, False),
    ],
)
def test_a_figure_counts_only_if_it_is_right_to_its_digits(text, value, equal):
    assert shows([SimpleNamespace(text=text, tag="span")], value) is equal


def test_the_relay_saves_a_request_and_waits_for_a_whole_answer(design, tmp_path, monkeypatch):
    text = 'a "quoted" \\n line\n@media print {}\n'
    with relay(tmp_path) as environment:
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        run = design.ask("Take a note")
        eventually(lambda: next_step(tmp_path))
        assert request_path(tmp_path, 1).read_text(encoding="utf-8").endswith("Take a note\n")
        calls = f'@@ write_file {{"path": "a.txt"}}\n@@@ content\n{text}\n@@ finish {{"reply": "Noted."}}\n'
        answer_path(tmp_path, 1).write_text(calls)
        assert "last line must be" in next_step(tmp_path)
        answer_path(tmp_path, 1).write_text(f"{calls}@@ end\n")
        assert (run.wait(30).summary, design.read("a.txt")) == ("Noted.", text)
