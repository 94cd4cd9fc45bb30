"""A log of what has happened to a design in this process. It is kept in memory only."""

import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import Literal

from ...agent.chat.chat import Chat
from ...agent.chat.turn import ToolUse, Turn
from ...core.design import BaseDesign
from ...core.display import table
from ...signals import Signal
from ...store.folder import Folder
from ...store.repository import Delta
from ..project.project import ProjectVisits, tracked_project
from ..terminal.command import ShellCommand
from ..terminal.terminal import Terminal

KEPT = 1000
FILES_A_CHANGE = 50
_TEXT_CHARACTERS = 500
_FILE_TOOLS = ("read_file", "write_file", "edit_file", "read_design")


@dataclass(frozen=True)
class ActivityEvent:
    """`path` is a file that it is about, of the target project if `in_project`. `action` is a tool's name, what became
    of a file, or a command's outcome."""

    id: str
    source: Literal["tool", "command", "file"]
    by: Literal["person", "agent", "outside"]
    action: str
    text: str
    status: Literal["running", "done", "failed"] = "done"
    detail: str = ""
    path: str | None = None
    in_project: bool = False
    time: float = 0


class Activity:
    """Tool calls, commands and file changes, oldest first. It records from when it is first used, or a Studio opens.

    >>> [item.text for item in design.activity if item.source == "command"]
    """

    def __init__(self, design: BaseDesign) -> None:
        self.changed: Signal[None] = Signal()
        self._lock = threading.Lock()
        self._items: dict[str, tuple[int, ActivityEvent]] = {}
        self._versions, self._changes = count(1), count()
        self._projects: set[Path] = set()
        design.part(Chat).updated.connect(self._note_tools)
        design.part(Terminal).console.commanded.connect(self._note_command)
        design.folder.files_changed.connect(partial(self._note_files, design.folder, False))
        design.part(ProjectVisits).entered.connect(self._follow_project)

    def since(self, version: int) -> tuple[list[ActivityEvent], int]:
        """What is new or has changed after a version of the log, and its version now."""
        with self._lock:
            newer = [(number, item) for number, item in self._items.values() if number > version]
        return [item for _, item in newer], max((number for number, _ in newer), default=version)

    def __iter__(self) -> Iterator[ActivityEvent]:
        return iter(self.since(0)[0])

    def _note(self, item: ActivityEvent) -> None:
        with self._lock:
            known = self._items.get(item.id, (0, None))[1]
            text, detail = item.text[:_TEXT_CHARACTERS], item.detail[:_TEXT_CHARACTERS]
            item = replace(item, text=text, detail=detail, time=known.time if known else time.time())
            if item == known:
                return
            self._items[item.id] = (next(self._versions), item)
            if len(self._items) > KEPT:
                del self._items[next(iter(self._items))]
        self.changed.emit(None)

    def _note_tools(self, turn: Turn) -> None:
        for index, use in enumerate(list(turn.items)):
            key = f"{turn.id}-{index}"
            if isinstance(use, ToolUse) and (turn.status == "running" or key in self._items):
                path = use.subject if use.name in _FILE_TOOLS and use.status == "done" and use.subject else None
                in_project = turn.in_project and use.name != "read_design"
                error = use.error or ""
                self._note(
                    ActivityEvent(key, "tool", "agent", use.name, use.subject, use.status, error, path, in_project)
                )

    def _note_command(self, command: ShellCommand) -> None:
        item = ActivityEvent(command.id, "command", command.by, command.outcome or "", command.text, "running")
        if command.outcome:
            detail = command.note if command.status is None else f"status {command.status}"
            item = replace(item, status="done" if command.status == 0 else "failed", detail=detail)
        self._note(item)

    def _follow_project(self, project: Path) -> None:
        if project not in self._projects:
            self._projects.add(project)
            folder = tracked_project(project)
            folder.files_changed.connect(partial(self._note_files, folder, True))

    def _note_files(self, folder: Folder, in_project: bool, delta: Delta) -> None:
        # An outside edit is announced before history records it.
        head = folder.head()
        listing = folder.listing(head)
        recorded = head is not None and all(listing.get(path) == blob for path, blob in delta.items())
        by = head.author if head and recorded else "outside"
        for path, blob in islice(delta.items(), FILES_A_CHANGE):
            item = ActivityEvent(f"file-{next(self._changes)}", "file", by, "changed" if blob else "deleted", path)
            self._note(replace(item, path=path if blob else None, in_project=in_project))
        if (more := len(delta) - FILES_A_CHANGE) > 0:
            self._note(
                ActivityEvent(f"file-{next(self._changes)}", "file", by, "more", str(more), in_project=in_project)
            )

    def __repr__(self) -> str:
        return f"<Activity: {len(self._items)} events>"

    def _repr_html_(self) -> str:
        rows = ((time.strftime("%X", time.localtime(i.time)), i.by, i.action, i.text, i.detail) for i in self)
        return table(["Time", "By", "Action", "Subject", "Detail"], rows)
