import subprocess
import sys

import pytest

from design_studio_nb.widget.app_page import finish_work
from tests.support.environment import child_environment
from tests.support.scripted_model import say

THRESHOLD = """
import gc, dataclasses
from design_studio_nb.cli import lab, main
lab.start_lab = lambda *_: None
for name, command in main.COMMANDS.items():
    main.COMMANDS[name] = dataclasses.replace(command, run=lambda _: 0)
before = gc.get_threshold()
main.program()
print(gc.get_threshold() != before)
"""


@pytest.mark.parametrize(("verb", "raised"), [([], False), (["app"], False), (["mcp"], False), (["doctor"], True)])
def test_only_short_verbs_put_off_garbage_collection(verb, raised, home):
    printed = subprocess.check_output([sys.executable, "-c", THRESHOLD, *verb], env=child_environment(home), text=True)
    assert printed.strip() == str(raised)


def test_a_closed_page_lets_its_turns_and_workflows_finish(ws, design, model):
    (flow := ws.workflows.create("flow")).add("ask", request="Second")
    model.play(say("One."), say("Two."))
    turn = design.ask("First")
    finish_work()
    assert turn.status == "done"
    run = flow.run(design)
    finish_work()
    assert run.steps["ask"].status == "done"
