import json
import queue

import pytest

from design_studio_nb import Studio, StudioError
from tests.support.populated_workspace import populate, seal


@pytest.fixture
def valid_arguments(ws, model, monkeypatch, tmp_path):
    """Arguments that suit a populated workspace, from which nothing can be reached."""
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER", "no-browser")
    found = populate(ws, model)
    seal(monkeypatch, tmp_path)
    return found


def family(kind=StudioError):
    return {kind.__name__}.union(*map(family, kind.__subclasses__()))


class View:
    """The front end's side of a Studio's comm. `foreign` collects the failures that are not our own errors."""

    def __init__(self, design, access="host"):
        self.studio, self.foreign, self.events = Studio(design, access=access), [], []
        self._replies = queue.SimpleQueue()
        self.studio.send = self._hear
        self.ask("hello", {})

    def _hear(self, sent):
        if "event" in sent:
            self.events.append(sent["event"])
        elif "started" not in sent:
            self._replies.put(sent)

    def ask(self, name, arguments):
        self.studio._receive(None, {"id": "1", "op": name, "args": arguments}, [])
        reply = self._replies.get(timeout=60)
        json.dumps(reply, ensure_ascii=False, allow_nan=False).encode()  # What Jupyter cannot pack never arrives.
        if "error" in reply and reply["error"]["type"] not in family():
            self.foreign.append(f"{name}({arguments!a:.150}): {reply['error']!a:.200}")
        return reply

    @property
    def shown(self):
        return [event for event in self.events if event["kind"] == "view"][-1]


@pytest.fixture
def view():
    opened = []
    yield lambda *arguments: opened.append(View(*arguments)) or opened[-1]
    for one in opened:
        one.studio.close()
