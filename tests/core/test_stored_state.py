import time
from typing import get_args

from design_studio_nb import Studio, Workspace, settings
from design_studio_nb.agent.chat.turn import Turn
from design_studio_nb.agent.usage.ledger import LedgerEntry, record
from design_studio_nb.core.session.stored_state import StoredChanged, Topic
from tests.support.waiting import eventually


def test_each_topic_reports_a_change_to_its_state(ws, design, tmp_path):
    design.write("a.txt", "a")
    elsewhere = Workspace(tmp_path / "elsewhere")
    Studio(elsewhere.create("far")).close()
    studio, events = Studio(design), []
    session = studio._session
    session.send = events.append
    session.set_viewed(True)
    changes = {
        "designs": lambda: design.set_title("Renamed"),
        "other_designs": lambda: elsewhere.delete("far"),
        "chats": lambda: design.chat.stored.save(Turn("Hello", status="done")),
        "names": lambda: design.history.save("The start", revision="r1"),
        "deck": lambda: ws.deck.add_entry("Be brief."),
        "workflows": lambda: session.call("save_workflow", {"name": "flow", "graph": {"steps": []}, "expect": ""}),
        "settings": lambda: settings.update(budget_per_day=1),
        "usage": lambda: record(LedgerEntry(time.time(), "review", "m", str(ws.path), "shop", "", 1, 1, 0, 0.01, True)),
        "skins": lambda: session.call("skin_from_style", {"style": "swiss", "mode": "dark"}),
        "presets": lambda: session.call("save_preset", {"name": "Mine"}),
        "styles": lambda: session.call("save_style", {"name": "Mine"}),
    }
    for topic in get_args(Topic):
        session.call("follow", {"topic": topic})
        changes[topic]()
        session.call("places", {})  # Any call makes the session look at once.
        eventually(lambda topic=topic: any(topic in e.changes for e in events if isinstance(e, StoredChanged)))
        session.call("follow", {"topic": topic, "following": False})
    studio.close()
