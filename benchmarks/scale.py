"""Each kind of work through each interface that offers it, at the usual size and at ten times that."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from itertools import count

from anyio.from_thread import start_blocking_portal
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from benchmarks.large import build
from benchmarks.report import milliseconds, scratch
from design_studio_nb import Workspace
from design_studio_nb.api.coding import mcp_command
from design_studio_nb.api.operations import Scope, table
from design_studio_nb.api.session.session import Session
from tests.support.scripted_model import ScriptedModel, say

MCP_NAMES = {"write": "write_file", "files": "list_files", "export": "export_design"}
_numbers = count()


def fresh(text):
    return lambda: text.format(f"{os.getpid()}-{next(_numbers)}")


def alternating(*values):
    turns = count()
    return lambda: values[next(turns) % len(values)]


# A design, an operation, and its arguments. One that is a function is called for each round.
JOBS = [
    ("files", "files", {}),
    ("files", "file_tree", {}),
    ("files", "write", {"path": fresh("new/{}.txt"), "content": "x"}),
    ("files", "undo", {}),
    ("files", "assets", {}),
    ("files", "apply_style", {"style": alternating("swiss", "bauhaus")}),
    ("files", "fork", {"title": fresh("Fork {}")}),
    ("files", "export", {"path": fresh("exports/{}.zip")}),
    ("steps", "write", {"path": fresh("new/{}.txt"), "content": "x"}),
    ("steps", "history", {}),
    ("steps", "restore", {"revision": alternating("r2", "r3")}),
    ("steps", "changes", {}),
    ("steps", "undo", {}),
    ("design-0", "designs", {}),
    ("design-0", "library", {"query": "design-5"}),
    ("design-0", "alternatives", {}),
    ("design-0", "create", {"slug": fresh("made-{}")}),
    ("page", "elements", {"selector": "#cell-99"}),
    ("page", "knobs", {}),
    ("page", "apply_style", {"style": alternating("swiss", "bauhaus")}),
    ("page", "capture", {}),
    ("page", "export", {"path": fresh("exports/{}.html")}),
    ("chat", "turns", {}),
    ("chat", "changes", {}),
]


class Doors:
    """A method for each interface. It takes an operation and its arguments."""

    def __init__(self, ws, mcp):
        self.ws, self._mcp, self._session = ws, mcp, Session(ws, "host", lambda event: json.dumps(event.dump()))

    def open(self, slug):
        self.slug = slug
        self._session.open(slug)

    def python(self, entry, arguments):
        result = entry.function(entry.owner.of(Scope("cli", "host", self.ws, self.ws[self.slug])), **arguments)
        return list(result) if hasattr(result, "__next__") else result

    def widget(self, entry, arguments):
        json.dumps(self._session.call(entry.name, arguments))

    def cli(self, entry, arguments):
        required = {name for name, field in entry.arguments.model_fields.items() if field.is_required()}
        given = [value if name in required else f"--{name}={value}" for name, value in arguments.items()]
        design = [] if entry.name in ("designs", "library", "create") else ["--design", self.slug]
        command = [
            sys.executable,
            "-m",
            "design_studio_nb.cli",
            entry.name.replace("_", "-"),
            *design,
            *given,
            "--json",
        ]
        done = subprocess.run(command, cwd=self.ws.path, capture_output=True, text=True)
        assert not done.stderr, done.stderr

    def mcp(self, entry, arguments):
        design = {} if entry.owner is Workspace else {"design": self.slug}
        result = self._mcp(MCP_NAMES.get(entry.name, entry.name), design | arguments)
        assert not result.isError, result.content


@contextmanager
def doors(ws):
    command, *arguments = mcp_command(ws.path)
    server = StdioServerParameters(command=command, args=arguments, env=dict(os.environ))
    with ExitStack() as stack:
        portal = stack.enter_context(start_blocking_portal())
        streams = stack.enter_context(portal.wrap_async_context_manager(stdio_client(server)))
        client = stack.enter_context(portal.wrap_async_context_manager(ClientSession(*streams)))
        portal.call(client.initialize)
        opened = Doors(ws, lambda name, given: portal.call(client.call_tool, name, given))
        stack.callback(opened._session.close)
        stack.callback(os.chdir, os.getcwd())
        os.chdir(ws.path)
        (ws.path / "exports").mkdir(exist_ok=True)
        yield opened


def warm(action):
    """The time of its second run."""
    action()
    return milliseconds(action)


def measure(ws, model):
    times = {}
    with doors(ws) as opened:
        for slug, name, arguments in JOBS:
            opened.open(slug)
            entry = table()[name]
            for door in ("python", "widget", "mcp", "cli"):
                if door == "python" or door in table()[MCP_NAMES.get(name, name) if door == "mcp" else name].via:

                    def once(call=getattr(opened, door), entry=entry, arguments=arguments):  # noqa: B008
                        call(entry, {key: value() if callable(value) else value for key, value in arguments.items()})

                    times.setdefault(f"{slug}: {name}", {})[door] = warm(once)
        opened.open("page")
        heading, text = ws["page"].element("h1"), fresh("Ledger {}")
        times["page: set_text"] = {"python": warm(lambda: heading.set_text(text()))}
        times["page: check"] = {"python": milliseconds(lambda: ws["page"].check(viewport="desktop"))}
        opened.open("chat")
        model.play(say("Done."), say("Done."))
        times["chat: ask"] = {"python": warm(lambda: ws["chat"].ask("Go on").wait())}
        for slug in ("files", "steps", "page", "chat"):
            times[f"{slug}: open a Studio"] = {"widget": warm(lambda slug=slug: opened.open(slug))}
    return times


def show(usual, large):
    print("Milliseconds at the usual size, and at ten times that.")
    for job, doors_used in usual.items():
        print(
            f"{job:<24}",
            *(f"{door} {time:.0f} / {large[job][door]:.0f}".ljust(22) for door, time in doors_used.items()),
        )


if __name__ == "__main__":
    with scratch() as folder:
        scripted = ScriptedModel()
        show(*(measure(build(folder / str(times), times, scripted), scripted) for times in (1, 10)))
