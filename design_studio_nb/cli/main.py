"""Parses the command line."""

import argparse
import gc
import os
import sys
import warnings
from collections.abc import Sequence

from .. import errors
from . import agents  # noqa: F401 (it lists its commands)
from .commands import COMMANDS, Command, add_workspace
from .printing import print_json, printable

EXIT_CODES: dict[type[Exception], tuple[int, str]] = {
    errors.InvalidInputError: (2, "an argument or a file is not valid"),
    errors.NotFoundError: (3, "something does not exist"),
    errors.ConflictError: (4, "something changed meanwhile, exists already or is busy"),
    errors.FrozenError: (5, "the design is frozen"),
    errors.AccessError: (6, "it is not allowed"),
    errors.UnavailableError: (7, "a browser, model or extra is missing"),
    errors.AgentError: (8, "the agent's turn failed"),
    errors.StorageError: (9, "the disk is full or read-only, or a stored file is damaged"),
}
INTERRUPTED = 130


def all_commands(wanted: str = "") -> dict[str, Command]:
    """The special commands, then a verb for each operation that has no special command of its name."""
    from .verbs import verbs

    return COMMANDS | {name: verb for name, verb in verbs(wanted).items() if name not in COMMANDS}


def build_parser(commands: dict[str, Command]) -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    codes = "\n".join(f"  {code}  {meaning}" for code, meaning in EXIT_CODES.values())
    parser = argparse.ArgumentParser(
        prog="design-studio",
        description="Without a command, start JupyterLab on the tour. Unknown options are then passed to JupyterLab.",
        epilog=f"exit codes:\n  0  done\n  1  a check found problems\n{codes}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add_workspace(parser)
    choices = parser.add_subparsers(dest="_command", title="commands", metavar="COMMAND")
    parsers = {}
    for name, command in commands.items():
        summary = " ".join(command.help.split()).partition(". ")[0].rstrip(".").replace("%", "%%")
        parsers[name] = choices.add_parser(
            name, help=summary, description=command.help, allow_abbrev=False, conflict_handler="resolve"
        )
        add_workspace(parsers[name], argparse.SUPPRESS)
        command.configure(parsers[name])
    return parser, parsers


def _run(arguments: list[str], own_process: bool) -> int:
    first = argparse.ArgumentParser(prog="design-studio", add_help=False, allow_abbrev=False)
    add_workspace(first)
    options, rest = first.parse_known_args(arguments)
    if not rest or (rest[0].startswith("-") and not {"-h", "--help", "--json"} & set(rest)):
        from .lab import start_lab

        start_lab(options.workspace or os.curdir, rest)
        return 0
    if own_process and not (rest[0] in COMMANDS and COMMANDS[rest[0]].long_running):
        gc.set_threshold(200_000)  # Collecting among fresh imports frees next to nothing, and the process soon ends.
    # Working out every verb's arguments would take longer than most verbs do.
    named = COMMANDS.get(rest[0]) or all_commands(rest[0]).get(rest[0])
    commands = {rest[0]: named} if named else all_commands()
    parser, parsers = build_parser(commands)
    options, options.passed_on = parser.parse_known_args(arguments)
    if options._command is None:
        parser.error("name a command")
    if options.passed_on and not commands[options._command].passes_on:
        parsers[options._command].error(f"unrecognised arguments: {' '.join(options.passed_on)}")
    return commands[options._command].run(options) or 0


def main(arguments: Sequence[str] | None = None, own_process: bool = False) -> int:
    given = list(sys.argv[1:] if arguments is None else arguments)
    try:
        if own_process:  # A person at a terminal has no use for the line of code that warned.
            warnings.formatwarning = lambda message, *_, **__: f"design-studio: {printable(str(message))}\n"
        return _run(given, own_process)
    except errors.StudioError as error:
        if "--json" in given:
            print_json({"error": {"type": type(error).__name__, "message": str(error)}})
        print(f"design-studio: {printable(str(error))}", file=sys.stderr)
        return next((code for kind, (code, _) in EXIT_CODES.items() if isinstance(error, kind)), 1)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def program() -> int:
    """`main` as a process of its own. Collecting garbage at exit frees next to nothing."""
    code = main(own_process=True)
    gc.freeze()
    return code
