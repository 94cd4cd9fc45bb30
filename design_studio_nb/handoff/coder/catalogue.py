"""The coding agents that we know how to start."""

import os
import shutil
from dataclasses import dataclass, replace

from ...environment import split_arguments
from ...errors import InvalidInputError, UnavailableError


@dataclass(frozen=True)
class CoderProgram:
    id: str
    name: str
    command: tuple[str, ...]


KNOWN = (
    CoderProgram("claude", "Claude Code", ("claude-agent-acp",)),
    CoderProgram("codex", "Codex", ("codex-acp",)),
    CoderProgram("gemini", "Gemini CLI", ("gemini", "--acp")),
    CoderProgram("dsh", "DeepSeek Harness", ("dsh", "--profile", "acp")),
    CoderProgram("opencode", "opencode", ("opencode", "acp")),
)


def installed() -> list[CoderProgram]:
    return [coder for coder in KNOWN if shutil.which(coder.command[0])]


def resolve(setting: str | None) -> CoderProgram:
    """The agent that a known name or a command line stands for."""
    try:
        words = tuple(split_arguments(setting or ""))
    except ValueError as error:
        raise InvalidInputError(f"The coding agent's command cannot be read: {error}.") from error
    if not words:
        names = ", ".join(coder.name for coder in KNOWN)
        raise UnavailableError(f"No coding agent is connected. Install one of {names}, and choose it in the chat.")
    coder = next(
        (coder for coder in KNOWN if coder.id == setting), CoderProgram(str(setting), "Your coding agent", words)
    )
    if not (found := shutil.which(coder.command[0])):
        raise UnavailableError(f"{coder.command[0]} is not on PATH. Install it, or choose another coding agent.")
    # The agent starts in another folder, and Windows finds npm's .cmd shims only by their whole name.
    return replace(coder, command=(os.path.abspath(found), *coder.command[1:]))
