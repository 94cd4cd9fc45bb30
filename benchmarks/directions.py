"""Three directions against one, with a model that takes a second to begin and then writes 150 tokens a second."""

import json
import os
import time

from benchmarks.report import milliseconds, report, scratch, side_by_side
from design_studio_nb import Workspace
from tests.support.directions import TITLES, direction_of, plans
from tests.support.scripted_model import ScriptedModel, call, calls, say

FIRST_TOKEN_SECONDS = 1
CHARACTERS_A_SECOND = 600
PLAN = " One wide column under a full-bleed heading, a serif for titles, warm paper and a single red accent." * 3


def building(design):
    """The replies that build one direction: a new page, then a rule for it."""
    cards = "".join(f"<section><h2>Tea {n}</h2><p>{'Picked in spring. ' * 8}</p></section>" for n in range(24))
    page = design.read("html/index.html").replace("</body>", f"{cards}</body>")
    rules = design.read("css/style.css") + "section { padding: 24px; }"
    return [
        calls(call("write_file", path="html/index.html", content=page)),
        calls(call("write_file", path="css/style.css", content=rules)),
        say("It is built."),
    ]


def measure(design, model, count):
    steps = building(design)
    if count == 1:
        asked = [calls(call("new_alternative", title=TITLES[0])), *steps]
    else:
        planned = [entry | {"plan": entry["plan"] + PLAN} for entry in plans()]
        asked = [calls(call("build_directions", directions=planned)), say("They are on their way.")]

    def reply(request):
        answered = sum(message["role"] == "assistant" for message in request["messages"])
        chosen = (steps if direction_of(request) else asked)[answered]
        time.sleep(FIRST_TOKEN_SECONDS + len(chosen.text + json.dumps(chosen.calls)) / CHARACTERS_A_SECOND)
        return chosen

    model.reset()
    model.play(*[reply] * 20)
    taken = milliseconds(lambda: design.ask("Other directions").wait())
    assert sum("Tea 23" in other.read("html/index.html") for other in design.alternatives) == count
    return taken / 1000


def main():
    model = ScriptedModel()
    with scratch() as folder:
        os.environ.update(model.environment)
        workspace = Workspace(folder)
        medians = side_by_side(
            lambda number: measure(workspace.create(f"three-{number}"), model, 3),
            lambda number: measure(workspace.create(f"one-{number}"), model, 1),
            2,
        )
    report("Three directions against one", *medians, 1.5, "s")


if __name__ == "__main__":
    main()
