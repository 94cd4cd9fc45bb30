"""A workspace of the usual size, or of a multiple of it, with one design for each thing that can grow."""

import os

from benchmarks import sites
from benchmarks.exploring import shelf
from design_studio_nb.store.steps import step
from tests.support.scripted_model import call, calls, say
from tests.support.sites import make_site

FILES, SNAPSHOTS, DESIGNS, ELEMENTS, TURNS = 200, 1000, 100, 2000, 50
ENTRIES, NODES, COMMENTS = 50, 5, 20


def long_page(elements):
    """About 100 bytes an element, in a table, lists and a form."""
    words = "Receipts were matched against the ledger and signed off by the regional office before the close."
    row = '<tr class="row r{0}"><td id="cell-{0}">{1}</td><td><a href="#cell-{0}">{1}</a></td></tr>\n'
    part = (
        "<section><h2>Part {0}</h2><ul><li>{1} {1}</li><li>{1}</li></ul><label>{1}<input></label><p>{1}</p></section>\n"
    )
    rows = "".join(row.format(number, words + words[:50]) for number in range(elements // 8))
    parts = "".join(part.format(number, words + words[:30]) for number in range(elements // 16))
    head = '<!doctype html><html lang="en"><title>Ledger</title><link rel="stylesheet" href="style.css">\n'
    return f"{head}<main><h1>Ledger</h1>\n<table>{rows}</table>\n{parts}</main></html>\n"


def build(folder, times, model):
    ws = shelf(folder / "workspace", DESIGNS * times).workspace
    ws.adopt(sites.admin(folder / "files", FILES * times), "files")
    style = ":root { --bg: #fff; --text: #111; --accent: #036; }\nh1 { color: var(--accent); }\ntd { padding: 4px; }\n"
    ws.adopt(make_site(folder / "page", {"index.html": long_page(ELEMENTS * times), "style.css": style}), "page")
    steps = ws.create("steps")
    for number in range(SNAPSHOTS * times):
        with step(author="agent" if number % 10 == 0 else "person"):
            steps.write(f"js/part{number % 7}.js", f"// Step {number}\n" + "run();\n" * (number % 40))
    flow, last = ws.workflows.create("flow"), ()
    for number in range(NODES * times):
        last = flow.add("checkpoint", after=last, note=f"Step {number}")
    for number in range(ENTRIES * times):
        ws.deck.add_knowledge(f"Fact {number}.", keys=[f"subject{number}"])
    for number in range(COMMENTS * times):
        ws["page"].comments.add(f"#cell-{number}", "Check this figure.")
    os.environ.update(model.environment)
    chat = ws.create("chat")
    for number in range(TURNS * times):
        model.play(calls(call("write_file", path=f"notes/{number}.md", content=f"Note {number}")), say("Noted. " * 30))
        chat.ask(f"Take note {number}, and keep the rest as it is.").wait()
        model.reset()
    return ws
