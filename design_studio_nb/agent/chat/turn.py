"""The record of one request to the agent and what came of it."""

import secrets
import time
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

Status = Literal["held", "queued", "running", "done", "failed", "cancelled"]
"""A held turn waits for a model to be connected, and a queued one for the turns before it."""


@dataclass
class Usage:
    """`cost` is in US dollars, and None where the model's price is unknown."""

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cost: float | None = None


@dataclass
class TextItem:
    text: str = ""
    kind: Literal["text"] = "text"


@dataclass
class NoteItem:
    """The Studio's own remark in a turn. One that `repairs` starts a repair round."""

    text: str
    warning: bool = False
    repairs: bool = False
    kind: Literal["note"] = "note"


@dataclass
class ToolUse:
    """`subject` is the file or name it acts on, and `size` the characters that the model has sent for it."""

    id: str
    name: str
    subject: str = ""
    size: int = 0
    status: Literal["running", "done", "failed"] = "running"
    error: str | None = None
    kind: Literal["tool"] = "tool"


@dataclass
class Choice:
    id: str
    label: str
    allows: bool


@dataclass
class Permission:
    """Something that an agent may do only if the person says so. `chosen` is "" if it went unanswered."""

    id: str
    title: str
    detail: str
    choices: list[Choice]
    chosen: str | None = None
    kind: Literal["permission"] = "permission"


@dataclass
class SentData:
    """Real data that went to the model. `subject` is the binding, the SQL or the page, and `text` is as it was sent."""

    what: Literal["rows", "profile", "query", "capture"]
    subject: str
    text: str
    failed: bool = False
    pictures: list[int] = field(default_factory=list)
    """The numbers under which the turn keeps the images that went with it."""
    kind: Literal["sent"] = "sent"


@dataclass
class Proposal:
    """What only the person may do: insert `text` as a cell, or share or bind what it names. The turn does not wait."""

    what: Literal["cell", "sight", "binding"]
    text: str
    kind: Literal["proposal"] = "proposal"


@dataclass
class ChangedFile:
    """A file that the turn changed, with its hash before and after. None means that it did not exist."""

    path: str
    before: str | None
    after: str | None


@dataclass
class Turn:
    request: str
    element: str | None = None
    id: str = field(default_factory=lambda: f"{time.time_ns():x}-{secrets.token_hex(3)}")
    started: float = field(default_factory=time.time)
    status: Status = "queued"
    thinking: bool = False
    items: list[TextItem | NoteItem | ToolUse | Permission | SentData | Proposal] = field(default_factory=list)
    files: list[ChangedFile] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    model: str = ""
    error: str | None = None
    kernel_stopped: bool = False
    """That is why it failed, and the model was not at fault."""
    after_step: int = 0
    """The number of the latest history step when the turn began."""
    reverted: bool = False
    """It was undone at some time. Whether it is undone now follows from the files."""
    images: list[str] = field(default_factory=list)
    by_coder: bool = False
    """The person's own coding agent took the turn, and not the design agent."""
    in_project: bool = False
    """`files` are those of the project in which the design is being built."""
    offers_freeze: bool = False
    project: str | None = None
    while_frozen: bool = False
    retried: bool = False
    """It failed, and its request was sent again as a later turn."""
    directions: list[str] = field(default_factory=list)
    """The slugs of the alternatives that it had built at the same time. Its usage includes theirs."""
    cells: str | None = None
    """Which cells of a notebook went with the request."""
    permits: list[str] = field(default_factory=list)
    """The ids of the permits under which it saw shared data. With any, what it said is private."""
    withheld: bool = False
    """This is the copy of a private turn that anyone may read, without what it saw and said."""

    @property
    def summary(self) -> str:
        """The reply to the request. What the agent says of its repairs is an aside."""
        reply = list(takewhile(lambda item: not (isinstance(item, NoteItem) and item.repairs), self.items))
        return next((item.text.strip() for item in reversed(reply) if isinstance(item, TextItem)), "")

    def end_items(self) -> None:
        """Once the turn is over, no tool is running and no question is open."""
        for item in self.items:
            if isinstance(item, ToolUse) and item.status == "running":
                item.status = "failed"
            elif isinstance(item, Permission) and item.chosen is None:
                item.chosen = ""

    def note_once(self, text: str, warning: bool = False) -> None:
        if (note := NoteItem(text, warning)) not in self.items:
            self.items.append(note)
