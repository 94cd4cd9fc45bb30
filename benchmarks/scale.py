"""Each kind of work through each interface that offers it, at the usual size and at ten times that."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import count

import nbformat
import pandas as pd
from anyio.from_thread import start_blocking_portal
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from nbformat import v4

from benchmarks import sites
from benchmarks.bound_data import MAKE
from benchmarks.large import build
from benchmarks.report import milliseconds, scratch
from design_studio_nb import settings
from design_studio_nb.core.operations.operation import Scope
from design_studio_nb.core.session.session import Session
from design_studio_nb.handoff.coder.mcp_command import mcp_command
from design_studio_nb.operations import table
from design_studio_nb.session_parts import SESSION_PARTS
from tests.support.scripted_model import ScriptedModel, say

MCP_NAMES = {"write": "write_file", "files": "list_files", "export": "export_design"}
LINES, ROWS, CELLS = 10_000, 100_000, 30
QUERIES = {
    "filter and sort": {"where": {"region": "North"}, "sort": ["-price"], "limit": 20},
    "group": {"group": ["product"], "measures": {"total": "sum(price)"}},
    "search": {"where": {"product": {"contains": "t 17"}}, "limit": 20},
}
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
    ("files", "fonts", {}),
    ("files", "add_font", {"family": alternating("Fraunces", "Manrope", "Geist", "Inter")}),
    ("files", "icons", {"query": "arrow"}),
    ("files", "styles", {"query": "dark"}),
    ("files", "apply_style", {"style": alternating("swiss", "bauhaus")}),
    ("files", "fork", {"title": fresh("Fork {}")}),
    ("files", "export", {"path": fresh("exports/{}.zip")}),
    ("files", "checkpoint", {"note": "Here"}),
    ("files", "create_page", {"id": fresh("page-{}")}),
    ("files", "export_tokens", {}),
    ("files", "save_preset", {"name": fresh("Preset {}")}),
    ("steps", "write", {"path": fresh("new/{}.txt"), "content": "x"}),
    ("steps", "history", {}),
    ("steps", "restore", {"revision": alternating("r2", "r3")}),
    ("steps", "changes", {}),
    ("steps", "undo", {}),
    ("design-0", "designs", {}),
    ("design-0", "library", {"query": "design-5"}),
    ("design-0", "alternatives", {}),
    ("design-0", "create", {"slug": fresh("made-{}")}),
    ("design-0", "conversations", {"query": "note 7"}),
    ("design-0", "usage", {}),
    ("design-0", "deck", {}),
    ("design-0", "dry_run", {"workflow": "flow"}),
    ("page", "comments", {}),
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
        self.ws, self._mcp, self._session = (
            ws,
            mcp,
            Session(ws, "host", lambda event: json.dumps(event.dump()), SESSION_PARTS),
        )

    def open(self, slug):
        self.slug = slug
        self._session.open(slug)

    def python(self, entry, arguments):
        result = entry.function(entry.owner.instance(Scope("cli", "host", self.ws, self.ws[self.slug])), **arguments)
        return list(result) if hasattr(result, "__next__") else result

    def widget(self, entry, arguments):
        json.dumps(self._session.call(entry.name, arguments))

    def cli(self, entry, arguments):
        required = {name for name, field in entry.arguments.model_fields.items() if field.is_required()}
        given = [value if name in required else f"--{name}={value}" for name, value in arguments.items()]
        design = ["--design", self.slug] if entry.needs_design else []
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
        design = {"design": self.slug} if entry.needs_design else {}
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
    """The median of three runs, after one that fills the caches."""
    action()
    return statistics.median(milliseconds(action) for _ in range(3))


def through_doors(opened):
    for slug, name, arguments in JOBS:
        opened.open(slug)
        entry, times = table()[name], {}
        for door in ("python", "widget", "mcp", "cli"):
            if door == "python" or door in table()[MCP_NAMES.get(name, name) if door == "mcp" else name].via:

                def once(call=getattr(opened, door), entry=entry, arguments=arguments):  # noqa: B008
                    call(entry, {key: value() if callable(value) else value for key, value in arguments.items()})

                times[door] = warm(once)
        yield f"{slug}: {name}", times
    opened.open("files")
    yield "files: search_files", {"mcp": warm(lambda: opened.mcp(table()["search_files"], {"text": "card-header"}))}
    for slug in ("files", "steps", "page", "chat"):
        yield f"{slug}: open a Studio", {"widget": warm(lambda slug=slug: opened.open(slug))}


def in_python(ws, model, times):
    files, page, steps = ws["files"], ws["page"], ws["steps"]
    heading, text = page.element("h1"), fresh("Ledger {}")
    yield "page: set_text", warm(lambda: heading.set_text(text()))
    yield "page: check", milliseconds(page.check)
    unstyled = ws.adopt(sites.admin(ws.path.parent / f"unstyled-{times}", 0), "unstyled")
    yield "files: extract_tokens", milliseconds(unstyled.styling.extract_tokens)
    yield f"files: freeze {len(files.pages)} pages", milliseconds(files.freeze)
    yield "steps: run a workflow", warm(lambda: ws.workflows["flow"].run(steps).wait())
    model.play(*(say("Done.") for _ in range(4)))
    yield "chat: ask", warm(lambda: ws["chat"].ask("Go on").wait())
    model.reset()

    settings.update(approve_commands=False)
    steps.freeze(target=tempfile.mkdtemp(dir=ws.path.parent))
    yield "terminal: print lines", warm(lambda: steps.terminal.run(f"seq {LINES * times}").wait())
    steps.terminal.close()

    exec(MAKE, scope := {})
    frame = scope["make"](ROWS * times)
    yield "data: bind", warm(lambda: page.bind(sales=frame))
    for name, query in QUERIES.items():
        yield f"data: {name}", milliseconds(partial(page.data.query, "sales", **query))  # Later calls are cached.
    yield from dashboard(ws, frame)
    yield from report(ws, CELLS * times)


def dashboard(ws, frame):
    """Each job runs once, as a person meets it."""
    design, out = ws.create("sales"), ws.path / "exports"
    design.bind(sales=frame)
    yield "dashboard: make", milliseconds(lambda: design.add_dashboard("sales"))
    yield "dashboard: frame", milliseconds(lambda: design.data.frame("sales_trend"))
    yield "dashboard: check", milliseconds(design.check)
    for name, data in (("a.pdf", True), ("a.png", True), ("snapshot.html", "results"), ("interactive.html", True)):
        yield f"dashboard: {name}", milliseconds(partial(design.export, out / name, data=data))
    yield "dashboard: ship", milliseconds(lambda: design.ship(out / "shipped", data=True))


def report(ws, cells):
    """Every third cell is a table of 50 rows, and the others are text with maths."""
    rows = pd.DataFrame({"day": range(50), "units": range(50)}).to_html()
    shown = [
        v4.new_code_cell(f"sales.head({number})", outputs=[v4.new_output("display_data", {"text/html": rows})])
        if number % 3 == 2
        else v4.new_markdown_cell(f"## Part {number}\n\nThe rate is $r_{{{number}}} = a / b$. " + "It held. " * 40)
        for number in range(cells)
    ]
    nbformat.write(v4.new_notebook(cells=shown), ws.path / "long.ipynb")
    yield "report: adopt", milliseconds(lambda: ws.adopt(ws.path / "long.ipynb", "report"))
    yield "report: pdf", milliseconds(lambda: ws["report"].export(ws.path / "exports/report.pdf", data=True))


def main():
    """Name one multiple of the usual size, such as 10, to run only that."""
    with scratch() as folder:
        model = ScriptedModel()
        for times in map(int, sys.argv[1:] or (1, 10)):
            ws = build(folder / str(times), times, model)
            print(f"Milliseconds at {times} times the usual size.", flush=True)
            with doors(ws) as opened:
                for job, taken in through_doors(opened):
                    print(f"{job:<26}", *(f"{door} {time:.0f}".ljust(14) for door, time in taken.items()), flush=True)
            for job, time in in_python(ws, model, times):
                print(f"{job:<26} python {time:.0f}", flush=True)


if __name__ == "__main__":
    main()
