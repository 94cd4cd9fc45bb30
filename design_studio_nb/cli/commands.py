"""The commands that are not operations. To add one, decorate a function here, and import its work inside it."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InvalidInputError

if TYPE_CHECKING:
    from ..design import Design
    from ..workspace import Workspace

Run = Callable[[Namespace], int | None]
Configure = Callable[[ArgumentParser], object]


@dataclass(frozen=True)
class Command:
    """`run` returns the exit code. With `passes_on`, it gets unknown options as `passed_on`.

    A `long_running` one serves, or waits for a model, and so needs the garbage collector.
    """

    help: str
    configure: Configure
    run: Run
    passes_on: bool = False
    long_running: bool = False


COMMANDS: dict[str, Command] = {}


def command(name: str, *parts: Configure, passes_on: bool = False, long_running: bool = False) -> Callable[[Run], Run]:
    """List a command. Its docstring is its help, and each of `parts` adds arguments. All take --workspace."""

    def add(run: Run) -> Run:
        COMMANDS[name] = Command(
            run.__doc__ or "", lambda parser: [part(parser) for part in parts], run, passes_on, long_running
        )
        return run

    return add


def add_workspace(parser: ArgumentParser, default: str | None = None) -> None:
    text = "the folder that holds design-studio/ (default: the nearest one here or above)"
    parser.add_argument("--workspace", type=Path, default=default, metavar="DIR", help=text)


def add_design(parser: ArgumentParser) -> None:
    text = "the design (default: the one whose folder you are in, or the only one)"
    parser.add_argument("-d", "--design", metavar="SLUG", help=text)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result, or the error, as JSON")


def workspace_of(options: Namespace) -> "Workspace":
    from ..workspace import Workspace

    return Workspace(options.workspace)


def design_of(options: Namespace) -> "Design":
    workspace = workspace_of(options)
    if options.design is not None:
        return workspace[options.design]
    slugs = workspace.slugs()
    candidates = [slug for slug in slugs if Path.cwd().is_relative_to(workspace.root / slug)] or slugs
    if len(candidates) != 1:
        known = f"Designs: {', '.join(slugs[:20])}." if slugs else "There is none yet: run `design-studio create SLUG`."
        raise InvalidInputError(f"Name a design with --design. {known}")
    return workspace[candidates[0]]


def _app_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("notebook", nargs="?", type=Path, help="a notebook to serve as a dashboard")
    parser.add_argument("--port", type=int, default=8866, help="the first port to try (default: 8866)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


@command("app", _app_arguments, passes_on=True, long_running=True)
def app(options: Namespace) -> None:
    """Serve the Studio alone, or a notebook as a dashboard. It listens on loopback and needs a token.
    Other options, written as --name=value, are passed to Voilà."""
    from .app import serve

    serve(options.notebook, options.workspace, options.port, not options.no_browser, options.passed_on)


@command("doctor", add_json)
def doctor(options: Namespace) -> int:
    """Check the installation, and say how to fix each problem."""
    from .doctor import report

    return report(workspace_of(options), options.json)


def _ask_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("request")
    parser.add_argument("--element", metavar="SELECTOR", help="the element that the request is about")


@command("ask", _ask_arguments, add_design, add_json, long_running=True)
def ask(options: Namespace) -> None:
    """Send a request to the design agent, and wait for its turn to end."""
    from .printing import show

    run = design_of(options).ask(options.request, options.element)
    try:
        run.wait()
    except KeyboardInterrupt:
        run.cancel()
        run.wait()
        raise
    show({"design": run.design.slug, "turn": run.turn.id, "summary": run.summary, "files": run.files}, options.json)
