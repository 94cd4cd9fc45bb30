"""Notes pinned to elements. They are kept beside the chats, outside the design's files and its history."""

import secrets
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import takewhile

from ...core.design import BaseDesign
from ...core.display import table
from ...core.operations.declaration import NOT_THE_AGENT, operation
from ...errors import InvalidInputError, NotFoundError
from ...source.follow import follow
from ...source.html import describe, parse_html
from ...store.repository import content_hash
from ..element import Element
from ..elements import Elements
from ..picker.selection import Selection
from .pins import CommentState, Pin, Pins

MAX_NOTE_CHARACTERS = 5000


@dataclass(frozen=True)
class CommentInfo:
    id: str
    number: int
    text: str
    file: str
    name: str
    hash: str
    source: int
    below: list[int]
    lost: bool
    resolved: bool
    sent: bool
    state: CommentState


class Comment:
    """One note. Its members say how things are now."""

    def __init__(self, comments: "Comments", pin: Pin) -> None:
        self._comments = comments
        self.id, self.number, self.text, self.file = pin.id, pin.number, pin.text, pin.file

    @property
    def lost(self) -> bool:
        """Whether its element is gone. Undoing the edit that removed it finds it again."""
        return self.info().lost

    @property
    def resolved(self) -> bool:
        return self.info().resolved

    @property
    def state(self) -> CommentState:
        """What the agent made of it. It is "open" again if its turn failed, was cancelled or is undone."""
        return self.info().state

    @property
    def element(self) -> Element | None:
        return self._comments.element_of(self.info())

    def resolve(self, resolved: bool = True) -> None:
        """Mark it as done, or with False open it again."""
        self._comments.resolve(self.id, resolved)

    def remove(self) -> None:
        """Delete it."""
        self._comments.remove(self.id)

    def info(self) -> CommentInfo:
        if found := next((item for item in self._comments.all() if item.id == self.id), None):
            return found
        raise NotFoundError(f"Comment {self.number} was deleted.")

    def __repr__(self) -> str:
        return f"<Comment {self.number} in {self.file}: {self.text[:60]}>"


class Comments:
    """
    >>> design.comments.add("h1", "Shorter")
    >>> design.comments.add("#pay", "Make this the main action", page="checkout")
    """

    def __init__(self, design: BaseDesign) -> None:
        self._design = design
        self._pins = design.part(Pins)

    def __iter__(self) -> Iterator[Comment]:
        return iter([Comment(self, pin) for pin in self._pins.load()])

    def __len__(self) -> int:
        return len(self._pins.load())

    def add(self, element: Element | str, text: str, page: str | None = None) -> Comment:
        """Pin a note to an element, given as itself or by a selector."""
        if not (isinstance(text, str) and 0 < len(text.strip()) <= MAX_NOTE_CHARACTERS):
            raise InvalidInputError(f"A comment needs text, of at most {MAX_NOTE_CHARACTERS:,} characters.")
        design = self._design
        element = design.part(Elements).one(element, page) if isinstance(element, str) else element
        if element.design is not design:
            raise InvalidInputError(f"That element belongs to {element.design.slug}, not to {design.slug}.")
        with design.lock:
            head, pins = design.folder.sync(), self._pins.load()
            parsed, node = element.locate()
            scripted = element.pick if isinstance(element, Selection) and element.made_by_script else None
            pin = Pin(
                id=secrets.token_hex(6),
                number=max((other.number for other in pins), default=0) + 1,
                text=text.strip(),
                file=element.file,
                hash=content_hash(design.read_bytes(element.file)),
                source=parsed.number(node),
                step=head.number,
                name=f"{scripted.tag} made by script in {describe(node)}" if scripted else describe(node),
                below=scripted.below if scripted else [],
            )
            self._pins.save([*pins, pin])
        return Comment(self, pin)

    @operation("comments", "edit", via=NOT_THE_AGENT)
    def all(self) -> list[CommentInfo]:
        """List the notes that the person pinned to elements."""
        self._design.folder.sync()
        return self.recorded()

    def recorded(self) -> list[CommentInfo]:
        """The comments, on the pages as history last saw them."""
        folder = self._design.folder
        if not self._pins.file.exists() or (head := folder.head()) is None:
            return []
        with folder.lock:
            stored = self._pins.load()
            pins = [self._followed(pin, head.number) for pin in stored]
            if [pin.hash for pin in pins] != [pin.hash for pin in stored]:
                self._pins.save(pins)
            now = folder.listing(head)
        return [
            CommentInfo(
                **pin.model_dump(exclude={"step", "sent", "turn"}),
                lost=now.get(pin.file) != pin.hash,
                sent=state != "open",
                state=state,
            )
            for pin, state in zip(pins, map(self._pins.state, pins), strict=True)
        ]

    def element_of(self, comment: CommentInfo) -> Element | None:
        if comment.lost:
            return None
        page = parse_html(self._design.folder.blob(comment.hash))
        return Element(self._design, comment.file, page, page.elements[comment.source])

    @operation("resolve_comment", "edit", via=NOT_THE_AGENT)
    def resolve(self, id: str, resolved: bool = True) -> None:
        """Mark a comment as dealt with, or open it again."""
        with self._design.lock:
            pins = self._pins.load()
            _find(pins, id).resolved = resolved
            self._pins.save(pins)

    @operation("remove_comment", "edit")
    def remove(self, id: str) -> None:
        """Delete a comment."""
        with self._design.lock:
            pins = self._pins.load()
            pins.remove(_find(pins, id))
            self._pins.save(pins)

    def mark_sent(self, ids: Collection[str], turn: str) -> None:
        with self._design.lock:
            self._pins.save(
                [pin.model_copy(update={"turn": turn}) if pin.id in ids else pin for pin in self._pins.load()]
            )

    def _followed(self, pin: Pin, latest: int) -> Pin:
        """The pin after each later version of its page. One that cannot be found keeps its last known place."""
        folder = self._design.folder
        if folder.listing(folder.head()).get(pin.file) == pin.hash or not folder.has_blob(pin.hash):
            return pin
        steps = list(takewhile(lambda step: step.number >= min(pin.step, latest), folder.steps()))
        page = parse_html(folder.blob(pin.hash))
        node, tried = page.elements[pin.source], None
        for entry in reversed(steps):
            data = folder.read_at(entry.tree, pin.file)
            if data is not None and data != tried:
                after, tried = parse_html(data), data
                found = after.elements[page.number(node)] if after.text == page.text else follow(node, page, after)
                if found is not None:
                    page, node = after, found
                    place = {"hash": content_hash(data), "source": page.number(node), "step": entry.number}
                    pin = pin.model_copy(update=place)
        return pin

    def __repr__(self) -> str:
        return "\n".join(map(repr, self)) or "No comments."

    def _repr_html_(self) -> str:
        rows = (
            (c.number, c.text, c.name, c.file, "resolved" if c.resolved else "lost" if c.lost else c.state)
            for c in self.all()
        )
        return table(["Pin", "Note", "Element", "File", "State"], rows)


def _find(pins: list[Pin], name: str) -> Pin:
    if found := next((pin for pin in pins if pin.id == name), None):
        return found
    raise NotFoundError(f"There is no comment {name!r}. It may have been deleted.")
