"""One command in the shared terminal, and what came of it."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ...environment import without_secrets

KEPT_CHARACTERS = 200_000
SHARED_LINES = 20
SHARED_CHARACTERS = 2000

Outcome = Literal["finished", "stopped", "refused", "declined", "preempted", "cancelled"]

_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]P][^\x07\x1b]*(?:\x07|\x1b\\)?|[ -/]*[0-~])|[\x00-\x08\x0e-\x1f]")


@dataclass
class ShellCommand:
    """`outcome` is None until it is over. `executed` is False if the shell never started it, and `note` says why."""

    text: str
    by: Literal["person", "agent"] = "agent"
    outcome: Outcome | None = None
    executed: bool = False
    status: int | None = None
    note: str = ""
    truncated: bool = False
    id: str = field(default_factory=lambda: secrets.token_hex(8), repr=False)
    hidden: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Secrets to keep out of its output, each with a name to show in its place."""
    _printed: str = field(default="", repr=False)

    def add_output(self, text: str) -> None:
        self.truncated |= len(self._printed) + len(text) > KEPT_CHARACTERS
        self._printed = (self._printed + text)[-KEPT_CHARACTERS:]

    @property
    def output(self) -> str:
        """Plain text with no secrets. Of a line that was written over, such as a progress bar, only its last state."""
        lines = _ESCAPES.sub("", self._printed).split("\n")
        return without_secrets("\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines), self.hidden)

    def report(self, characters: int = KEPT_CHARACTERS) -> str:
        """For a model."""
        if not self.executed:
            return f"Never executed ({self.outcome}). {self.note}"
        output = self.output.strip("\n")
        cut = "[Earlier output is left out.]\n" if self.truncated or len(output) > characters else ""
        status = "unknown" if self.status is None else self.status
        return f"Exit status {status}. {self.note}".strip() + f"\n{cut}{output[-characters:]}"

    def brief(self) -> str:
        """What an agent is told of a command that the person shares."""
        tail = "\n".join(self.output.strip("\n").split("\n")[-SHARED_LINES:])[-SHARED_CHARACTERS:]
        return f"$ {without_secrets(self.text, self.hidden)}\n{tail}\n[exit status {self.status}]"
