"""A search through the conversations of all of a workspace's designs."""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Annotated

from pydantic import Field

from ...core.operations.declaration import operation
from ...core.workspace import BaseWorkspace
from ...errors import StudioError
from .chat import Chat
from .turn import TextItem, Turn


@dataclass(frozen=True)
class PastTurn:
    design: str
    title: str
    turn: Turn


class ChatSearch:
    """
    >>> [(item.design, item.turn.request) for item in ws.conversations.search("checkout")]
    """

    def __init__(self, workspace: BaseWorkspace, host: bool = True, in_studio: bool = False) -> None:
        self._workspace, self._host, self._in_studio = workspace, host, in_studio

    @operation("conversations", "edit", slow=True)
    def search(
        self,
        query: str = "",
        slug: str | None = None,
        limit: Annotated[int, Field(ge=1, le=200)] = 30,
        before: str | None = None,
    ) -> list[PastTurn]:
        """Find past turns by words of the request or the reply, newest first. `before` is a turn's id."""
        chats = [self._turns(self._workspace[slug].slug, before)] if slug else []
        chats = chats or [self._turns(each, before) for each in self._workspace.slugs()]
        merged, words = heapq.merge(*chats, key=lambda item: item.turn.id, reverse=True), query.casefold().split()
        return list(islice((item for item in merged if _mentions(item.turn, words)), limit))

    def _turns(self, slug: str, before: str | None) -> Iterator[PastTurn]:
        with suppress(StudioError):  # One damaged design must not hide the others' chats.
            design = self._workspace[slug]
            title, stored = design.title, design.part(Chat).stored
            for turn in stored.turns(before):
                if self._host or not turn.in_project:
                    yield PastTurn(slug, title, stored.whole(turn) if self._in_studio else turn)


def _mentions(turn: Turn, words: list[str]) -> bool:
    text = " ".join([turn.request, *(item.text for item in turn.items if isinstance(item, TextItem))]).casefold()
    return all(word in text for word in words)
