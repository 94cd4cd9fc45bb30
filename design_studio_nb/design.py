"""A design: a folder of plain files with a history."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .agent.chat.attachments import Image, warn_if_unseen
from .api.app_members import AppMembers
from .api.by_hand import ByHand
from .api.outputs import Outputs
from .api.seeing import Seeing
from .core.assets.assets import Assets
from .core.designs.alternatives import Alternatives
from .core.history import History, Snapshot
from .core.naming import title_from_slug
from .core.operations.table import EVERYWHERE, Scope, operation
from .core.pages.pages import Pages
from .core.preview.site import Site
from .editing.edit_request import EditRequest
from .editing.element import Element
from .errors import AccessError, InvalidInputError, NotFoundError
from .source.html import describe, parse_html
from .source.text import Text, encode_whole, is_binary, replace_once
from .store.folder import check_hash
from .store.paths import contain, is_studio_file, normalise
from .store.record import Record, read_record, write_record
from .store.repository import content_hash
from .styles.palette import Mode
from .styles.presets import Identity
from .styles.styling import Styling

if TYPE_CHECKING:
    from .agent.chat.chat import Chat
    from .agent.chat.run import Run
    from .handoff.activity.activity import Activity
    from .handoff.coder.coder import Coder
    from .handoff.freeze.freeze import Frozen, Handoff
    from .handoff.terminal.terminal import Terminal
    from .store.watcher import Watcher
    from .workspace import Workspace


@dataclass(frozen=True)
class DesignInfo:
    id: str
    slug: str
    title: str
    frozen: bool

    @classmethod
    def of(cls, slug: str, record: Record) -> "DesignInfo":
        return cls(record.id, slug, record.title or title_from_slug(slug), record.freeze is not None)


class Design(AppMembers, ByHand, Seeing, Outputs):
    """Get one from a `Workspace`. All handles on a design in one process are the same object.

    >>> design = Workspace(".").create("shop")
    >>> design.edit("css/token.css", "--radius: 10px", "--radius: 0")
    >>> design.ask("Make it warmer").wait().summary
    """

    def __init__(self, workspace: "Workspace", slug: str, design_id: str) -> None:
        self.workspace = workspace
        self.slug = slug
        self.id = design_id
        self.folder = workspace.shelf.track(slug, design_id)
        self.path: Path = self.folder.root
        self.settings_key = f"{self.path}#{design_id}"
        """Its name in the user's settings. A clone can supply an id, but not the folder that the person trusted."""
        self.history = History(self)
        self.pages = Pages(self)
        self.assets = Assets(self)
        self.styling = Styling(self)
        self.identity = Identity(self)
        self.alternatives = Alternatives(self)
        self.edit_request = EditRequest(self)
        self.skipped: list[str] = []
        """What `Workspace.adopt` left out."""

    @classmethod
    def of(cls, scope: Scope) -> "Design":
        return scope.design

    @property
    def record(self) -> Record:
        return read_record(self.path) or Record(id=self.id)

    @property
    def title(self) -> str:
        return self.info().title

    @property
    def request(self) -> str | None:
        """What the person first asked for."""
        return self.record.request

    @property
    def frozen(self) -> bool:
        return self.info().frozen

    @property
    def stamp(self) -> str:
        """A hash of all its files, which changes whenever any of them does."""
        return self.folder.sync().tree

    @cached_property
    def chat(self) -> "Chat":
        """The turns of its design agent."""
        from .agent.chat.chat import Chat

        return Chat(self)

    @cached_property
    def watcher(self) -> "Watcher":
        from .store.watcher import Watcher

        return Watcher(self.folder)

    def site(self, revision: str | None = None) -> Site:
        """Its public files, now or at a revision."""
        return Site(self.path, (self.folder.repository, self.folder.journal.find(revision).tree) if revision else None)

    def update_record(self, **changes: Any) -> None:
        with self.folder.repository.locked():
            record = self.workspace.shelf.current(self.slug, self.id) or Record(id=self.id)
            write_record(self.path, record.model_copy(update=changes))

    @operation("set_title", "edit", writes=True, via=EVERYWHERE)
    def set_title(self, title: str) -> None:
        """Give the design a short name that says what it is. Its slug and history stay."""
        with self.folder.writing():
            self.update_record(title=self.alternatives.check_free(title, renaming=True))

    def apply_style(self, style: str, page: str | None = None, mode: Mode = "light") -> Snapshot:
        """Set a style's tokens on every page, or on one. `workspace.styles` lists the styles."""
        return self.styling.mix(style, page=page, mode=mode)

    def fork(self, title: str, revision: str | None = None) -> "Design":
        """Copy it, as it is now or at a revision, as an alternative with a history of its own."""
        return self.alternatives.fork(title, revision)

    @operation("files", "view")
    def files(self) -> list[str]:
        """List the design's files."""
        return sorted(path for path in self.folder.scan() if not is_studio_file(path))

    def read_bytes(self, path: str, revision: str | None = None) -> bytes:
        if revision:
            data = self.folder.repository.read(self.folder.journal.find(revision).tree, normalise(path))
        else:
            data = self.folder.read(path)
        if data is None:
            raise NotFoundError(f"{self.slug} has no file {path}. Its files include {', '.join(self.files()[:8])}.")
        return data

    @operation("read", "view")
    def read(self, path: str, revision: str | None = None) -> str:
        """Read a text file, as it is now or as it was at a revision such as r3."""
        return _text(path, self.read_bytes(path, revision)).value

    def hash(self, path: str) -> str:
        """The hash to give as `expect`, so that a write is refused if the file has changed since."""
        return content_hash(self.read_bytes(path))

    @operation("write", "edit", writes=True)
    def write(self, path: str, content: str | bytes, expect: str | None = None) -> Snapshot:
        """Create or replace a file. With `expect`, only if the file still has that hash ("" for no file)."""
        if not isinstance(content, str | bytes):
            raise InvalidInputError(f"The content of {path} must be text or bytes, not {type(content).__name__}.")
        data = encode_whole(content, self.folder.read(path)) if isinstance(content, str) else content
        return self.save({path: data}, f"Wrote {normalise(path)}", None if expect is None else {path: expect})

    @operation("edit", "edit", writes=True)
    def edit(self, path: str, old: str, new: str, expect: str | None = None) -> Snapshot:
        """Replace the one place where `old` stands in a file. No match, or more than one, is refused."""
        with self.folder.writing():
            data = self.read_bytes(path)
            if expect is not None:
                check_hash(path, content_hash(data), expect)
            file = _text(path, data)
            edited = file.encode(replace_once(file, old, new))
            return self.save({path: edited}, f"Edited {normalise(path)}", {path: content_hash(data)})

    @operation("remove", "edit", writes=True)
    def remove(self, path: str, expect: str | None = None) -> Snapshot:
        """Delete a file. History keeps it."""
        with self.folder.writing():
            return self.save({path: None}, f"Removed {normalise(path)}", {path: expect or self.hash(path)})

    def save(self, files: Mapping[str, bytes | None], label: str, expect: Mapping[str, str] | None = None) -> Snapshot:
        """Write and remove several files as one step."""
        for path in files:
            self.refuse_studio_file(path)
        return Snapshot(self.folder, self.folder.write(files, label, expect))

    def refuse_studio_file(self, path: str) -> str:
        if is_studio_file(inside := contain(self.path, path)):
            raise AccessError(f"{inside} belongs to the Studio. Use the operations on pages and designs instead.")
        return inside

    @operation("elements", "view")
    def elements(self, selector: str, page: str | None = None) -> list[Element]:
        """Find every element of a page that a CSS selector matches."""
        file = self.pages[page].path
        parsed = parse_html(self.read_bytes(file))
        return [Element(self, file, parsed, node) for node in parsed.select(selector)]

    def element(self, selector: str, page: str | None = None) -> Element:
        """The one element that a CSS selector matches. More or fewer is an error that lists them."""
        found = self.elements(selector, page)
        if not found:
            raise NotFoundError(f"Nothing in {self.pages[page].path} matches {selector!r}.")
        if len(found) > 1:
            listed = "; ".join(f"line {e.line}: {describe(e.locate()[1])} {e.text[:30]!r}" for e in found[:10])
            raise InvalidInputError(f"{selector!r} matches {len(found)} elements ({listed}). Narrow it to one.")
        return found[0]

    def ask(self, request: str, element: Element | str | None = None, images: Sequence[Image] = ()) -> "Run":
        """Start a turn of the design agent and return at once. `element` is an Element or a selector.

        `images` are paths in the design, paths on this machine, bytes or captures.
        """
        warn_if_unseen(images)
        return self.chat.ask(request, self.element(element) if isinstance(element, str) else element, images=images)

    @cached_property
    def handoff(self) -> "Handoff":
        """Its freeze record, drift and handoff bundle."""
        from .handoff.freeze.freeze import Handoff

        return Handoff(self)

    @cached_property
    def coder(self) -> "Coder":
        """The person's own coding agent, working on this design."""
        from .handoff.coder.coder import Coder

        return Coder(self)

    @cached_property
    def terminal(self) -> "Terminal":
        """The shell that the person and an implementing agent take turns driving."""
        from .handoff.terminal.terminal import Terminal

        return Terminal(self)

    @cached_property
    def activity(self) -> "Activity":
        """Its tool calls, commands and file changes in this process."""
        from .handoff.activity.activity import Activity

        return Activity(self)

    def freeze(self, target: str | Path | None = None, note: str | None = None) -> "Frozen":
        """Refuse every write from now on, and write the handoff bundle. `target` is the project to build it in."""
        return self.handoff.freeze(target, note)

    def thaw(self) -> None:
        """Allow writes again."""
        self.handoff.thaw()

    def info(self) -> DesignInfo:
        return DesignInfo.of(self.slug, self.record)

    def __repr__(self) -> str:
        return f"<Design {self.slug}: {self.title}{' (frozen)' if self.frozen else ''}>"


def _text(path: str, data: bytes) -> Text:
    if is_binary(data):
        raise InvalidInputError(f"{path} is not text. In Python, read_bytes gives its content.")
    return Text.decode(data)
