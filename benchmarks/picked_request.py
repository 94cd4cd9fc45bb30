"""How many model requests come before a picked edit is on disk, and how the first grows with the page."""

import json
import os

from benchmarks import sites
from benchmarks.report import report, scratch
from design_studio_nb import Workspace
from tests.support.scripted_model import ScriptedModel, call, calls, say


def measure(design, model):
    """The script edits only what the request quoted, as a model must if it is to read nothing first."""
    heading, needed = design.element("h1"), []

    def edit(request):
        assert heading.html in request["messages"][-1]["content"]
        return calls(call("edit_file", path="index.html", old=heading.html, new="<h1>Changed</h1>"))

    model.reset()
    model.play(edit, say("Done."))
    design.folder.files_changed.connect(lambda _: needed.append(len(model.requests)))
    design.ask("Rename it", element=heading).wait()
    return needed[0], len(json.dumps(model.requests[0])) / 1000


def main():
    model = ScriptedModel()
    with scratch() as folder:
        os.environ.update(model.environment)
        designs = [Workspace(folder).adopt(sites.cards(folder / f"s{count}", count)) for count in (100, 1000)]
        (few, small), (many, large) = (measure(design, model) for design in designs)
    report("Requests before the edit shows, against one", max(few, many), 1, 1, "  ")
    report("Request for a page ten times as large", large, small, 1.2, "KB")


if __name__ == "__main__":
    main()
