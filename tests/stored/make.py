"""Writes one of everything that the Studio stores, as an archive that every later version must open whole.

Run `python -m tests.stored.make NAME` when a stored format changes or is added. Never replace an archive.
"""

import json
import os
import sys
import tarfile
import tempfile
from pathlib import Path

from PIL import Image

from design_studio_nb import Workspace, settings
from design_studio_nb.core.operations.operation import Scope
from design_studio_nb.data.variables.dropped_files import DroppedFiles
from design_studio_nb.operations import table
from tests.support.environment import foreign_variables, own_variables
from tests.support.notebooks import code, markdown, printed, write_notebook
from tests.support.scripted_model import ScriptedModel, call, calls, say

OF_THE_WORKSPACE = {
    "designs": {},
    "deleted": {},
    "presets": {},
    "workflows": {},
    "skins": {},
    "styles": {"query": "saved own tokens"},
}
OF_A_DESIGN = ["history", "pages", "assets", "comments", "changes", "turns", "reviews", "alternatives", "edit_request"]


def contents(ws):
    """All that was stored, as the public interfaces give it."""

    def result(name, design=None, **arguments):
        return table()[name].call(Scope("cli", "host", ws, design), arguments)

    def of_design(design):
        notebook, shown = design.notebook.status(), table()["turns"].call(Scope("widget", "host", ws, design), {})
        private = [item["turn"] for item in shown if item["turn"]["permits"]]
        return {name: result(name, design) for name in OF_A_DESIGN} | {
            "stamp": design.stamp,
            "request": design.request,
            "freeze": design.record.freeze and design.record.freeze.note,
            "data": design.data.describe().partition("\n\n")[0],
            "viewport": design.record.viewport,
            "notebook": notebook and [vars(notebook), sorted(design.data.bound)],
            "dropped files": {name: path.read_text() for name, path in design.part(DroppedFiles).paths().items()},
            "private replies": [turn["items"][-1]["text"] for turn in private],
            "page in each revision": [design.read("html/index.html", step.id) for step in design.history],
        }

    found = {name: result(name, **arguments) for name, arguments in OF_THE_WORKSPACE.items()}
    found["skins"] = [skin for skin in found["skins"] if skin["id"] == settings.load().skin]
    return found | {
        "each design": {design.slug: of_design(design) for design in ws},
        "deck": ws.deck.cards.model_dump(mode="json"),
        "order of the workflow": ws.workflows.dry_run("variants"),
        "usage": result("usage", everywhere=True),
        "settings": settings.load().model_dump(mode="json", include=set(_saved_settings())),
    }


def _saved_settings():
    return json.loads((settings.home() / "settings.json").read_bytes())


def fill(ws, model, folder):
    shop = ws.create("shop", style="swiss", brief="A tea shop")
    shop.pages.create("cart", "Cart")
    Image.new("RGB", (8, 8), "teal").save(folder / "标志 1.png")
    logo = shop.assets.add(folder / "标志 1.png", alt="Logo")
    shop.history.save("Before the agent")
    edits = [
        call("edit_file", path="html/index.html", old="<h1>Shop", new="<h1>Tea"),
        call("write_file", path="a.md", content="a"),
    ]
    model.play(
        calls(call("read_file", path="html/index.html")), calls(*edits), say("Done."), say("GOOD\nIt sells tea.")
    )
    shop.ask("Call it Tea").wait()
    shop.review()
    next(hunk for hunk in shop.changes if hunk.file == "a.md").accept()
    shop.comments.add("h1", "Larger")
    shop.comments.add("h1", "Bolder").resolve()
    shop.write("js/app.js", "// To be redone\r\n")
    shop.history.undo()
    shop.styling.save_style("House style")
    shop.identity.save("Acme", logos={"mark": logo.path})
    ws.directory.repository.packs.pack()
    night = shop.fork("Night")
    night.alternatives.pick_winner()
    night.bind(sales=[{"region": "North", "units": 3}])
    night.freeze(note="Approved")
    ws.create("gone").write("kept.txt", "In the trash")
    ws.delete("gone")
    ws.deck.add_entry("Write in British English.")
    ws.deck.add_knowledge("Prices are in euros.", keys=["checkout"], sticky=2)
    ws.deck.add_script(r"ACME-(\d+)", "ticket $1")
    flow = ws.workflows.create("variants")
    flow.add("apply_style", after=flow.add("fork", title="Dark {run}"), style="swiss")
    ws.skins.use(ws.skins.from_style("swiss").id)
    ws.usage.set_price("other", input=1, output=2)
    settings.update(agent_instructions="No gradients.", turn_timeout=600)


def fill_with_data(ws, model):
    """A dashboard of a dropped file, with a turn that saw its rows, and slides that follow a notebook."""
    stock = ws.create("stock")
    stock.part(DroppedFiles).add("stock", "Stock.csv", b"item,units\nSencha,2\nAssam,3\n")
    stock.add_dashboard("stock")
    stock.data.share("stock", queries=True)
    asked = [call("query_data", sql="select sum(units) from stock"), call("propose_cell", code="print(1)")]
    model.play(calls(*asked), say("There are five."))
    stock.ask("How many are there?").wait()
    cells = markdown("# Tea\n## Sold"), code("print(sold)", printed("5"), id="sold")
    ws.adopt(write_notebook(ws.path / "tea.ipynb", *cells), "tea", slides=True)


def _stored(member):
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    # A handoff bundle is written again when it is missing, and git's sample hooks are not ours.
    return None if {"handoff", "hooks"} & set(member.name.split("/")) else member


def main(name):
    with tempfile.TemporaryDirectory() as temporary:
        folder, model = Path(temporary), ScriptedModel()
        for variable in foreign_variables():
            del os.environ[variable]
        os.environ.update(own_variables(folder) | model.environment, LOGNAME="user", DESIGN_STUDIO_VISION="true")
        fill(ws := Workspace(folder / "workspace"), model, folder)
        fill_with_data(ws, model)
        (folder / "contents.json").write_text(json.dumps(contents(ws)))
        with tarfile.open(Path(__file__).with_name(f"{name}.tar.xz"), "x:xz") as archive:
            for part in ("workspace", settings.home().name, "contents.json"):
                archive.add(folder / part, part, filter=_stored)


if __name__ == "__main__":
    main(sys.argv[1])
