"""What any released version stored opens whole in this one."""

import json
import tarfile
from pathlib import Path

import pytest

from design_studio_nb import FrozenError, Workspace
from tests.stored.make import contents
from tests.support.scripted_model import say


def within(now, then):
    """`now` without the fields that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: within(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(within, now, then))
    return now


@pytest.mark.parametrize("archive", sorted(Path(__file__).parent.glob("*.tar.xz")), ids=lambda path: path.name)
def test_a_stored_workspace_and_home_open_whole_and_go_on_working(archive, home, model):
    with tarfile.open(archive) as packed:
        packed.extractall(home, filter="data")
    ws, stored = Workspace(home / "workspace"), json.loads((home / "contents.json").read_bytes())
    ws.deck.accept()  # A workspace in another place counts as a clone.
    assert within(contents(ws), stored) == stored

    shop = ws["shop"]
    shop.history.redo()
    assert shop.read_bytes("js/app.js").startswith(b"// To be redone")
    model.play(say("I remember."))
    shop.ask("What did I ask for?").wait()
    assert "Call it Tea" in json.dumps(model.requests[-1]["messages"])
    shop.chat.undo(shop.chat.turns()[0].turn.id)
    assert shop.element("h1").text == "Shop"
    assert ws.undelete("gone").read("kept.txt") == "In the trash"
    with pytest.raises(FrozenError):
        shop.alternatives.winner.write("a.md", "b")
    assert "DATA.md" in [file.name for file in Path(shop.alternatives.winner.handoff.bundled().bundle).iterdir()]
