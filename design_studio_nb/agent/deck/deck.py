"""A workspace's prompt deck: entries, regex scripts, knowledge, sampling and tool switches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...core import display
from ...core.design import BaseDesign
from ...core.operations.declaration import WIDGET, operation
from ...core.workspace import BaseWorkspace
from ...disk import disk_errors, given_path, replace_file
from ...editing.element import Element
from ...editing.elements import Elements
from ...errors import ConflictError, InvalidInputError, NotFoundError
from ...store.documents import read_document
from ...validation import checked
from .cards import Cards, KnowledgeEntry, PromptEntry, RegexScript, Sampling
from .file import DeckFile, DeckState
from .lorebook import read_lorebook
from .patterns import Matcher

if TYPE_CHECKING:
    from .preview import PromptPreview

_LISTS = ("entries", "scripts", "knowledge")


@dataclass(frozen=True)
class DeckInfo:
    """`tools` describes each tool that can be switched off, and `blank` holds one new card of each kind."""

    state: DeckState
    path: str
    tools: dict[str, str]
    blank: Cards


class Deck:
    """It steers the design agent in every design of the workspace, from the next model request on.

    >>> ws.deck.add_knowledge("Prices are in euros.", keys=["checkout"])
    >>> ws.deck.preview(design, "Tidy the checkout").knowledge
    ['checkout']
    """

    def __init__(self, workspace: BaseWorkspace) -> None:
        self._workspace = workspace
        self._file = DeckFile(workspace.root, workspace.private_path(), self._tools)
        self.path = self._file.path

    def state(self) -> DeckState:
        return self._file.state()

    @property
    def cards(self) -> Cards:
        """A copy of what is in force. Change it and pass it to `save`."""
        return self.state().cards.model_copy(deep=True)

    @property
    def problem(self) -> str | None:
        """Why the file is not in force, if it is not."""
        return self.state().problem

    @operation("deck", "host")
    def describe(self) -> DeckInfo:
        """Show the prompt deck that is in force, and what is wrong with its file, if anything."""
        blank = Cards(entries=[PromptEntry()], scripts=[RegexScript()], knowledge=[KnowledgeEntry()])
        return DeckInfo(self.state(), str(self.path), self._tools(), blank)

    def add_entry(self, text: str, **options: Any) -> PromptEntry:
        """Add a standing prompt. The options are name, order, position, interval and enabled."""
        entry = checked(PromptEntry, {"text": text, **options}, "The entry")
        self._change(lambda cards: None if entry in cards.entries else cards.entries.append(entry))
        return entry

    def add_script(self, find: str, replace: str, **options: Any) -> RegexScript:
        """Add a regex script. The options are name, flags, trim, target and enabled."""
        script = checked(RegexScript, {"find": find, "replace": replace, **options}, "The script")
        self._change(lambda cards: None if script in cards.scripts else cards.scripts.append(script))
        return script

    def add_knowledge(self, text: str, keys: Sequence[str] | str = (), **options: Any) -> KnowledgeEntry:
        """Add a fact that is sent when a key comes up, or with no keys always. See `KnowledgeEntry` for the options."""
        given = {"text": text, "keys": [keys] if isinstance(keys, str) else keys, "constant": not keys, **options}
        entry = checked(KnowledgeEntry, given, "The knowledge")
        self._add_knowledge([entry])
        return entry

    @operation("import_lorebook", "host", via=frozenset(["cli"]))
    def import_lorebook(self, source: str | Path) -> int:
        """Add the entries of a SillyTavern lorebook to the prompt deck. Return how many were new."""
        if (data := read_document(path := given_path(source))) is None:
            raise NotFoundError(f"There is no file {path}. Give the path of a lorebook's JSON file.")
        return self.take_lorebook(data, path.name)

    def take_lorebook(self, data: bytes, name: str) -> int:
        return self._add_knowledge(read_lorebook(data, name))

    def remove(self, card: str | PromptEntry | RegexScript | KnowledgeEntry) -> None:
        """Remove a card that `add_…` returned, or all cards of that name."""

        def drop(cards: Cards) -> None:
            before = cards.model_copy()
            for kind in _LISTS:
                setattr(cards, kind, [item for item in getattr(cards, kind) if card not in (item, item.name or None)])
            if cards == before:
                raise NotFoundError("The deck holds no such card. Look at ws.deck for their names.")

        self._change(drop)

    def set_sampling(self, enabled: bool = True, **overrides: Any) -> None:
        """Set temperature, max_tokens or stops, keeping the others. With `enabled` off, none is sent."""

        def update(cards: Cards) -> None:
            cards.sampling = checked(Sampling, dict(cards.sampling) | overrides | {"enabled": enabled}, "The sampling")

        self._change(update)

    def set_tool(self, name: str, enabled: bool) -> None:
        """Offer one of the agent's tools, or withhold it."""

        def update(cards: Cards) -> None:
            cards.tools_off = sorted({*cards.tools_off} - {name} if enabled else {*cards.tools_off, name})

        if name not in self._tools():
            raise NotFoundError(f"The agent has no tool {name!r}. Use one of {', '.join(self._tools())}.")
        self._change(update)

    @operation("save_deck", "host", via=WIDGET)
    def save(self, cards: dict[str, Any] | Cards, expect: str | None = None) -> str:
        """Replace the deck. With `expect`, only if its file still has that version. Return the new version."""
        with self._workspace.lock:
            self._require(expect)
            if problem := self.problem:
                raise ConflictError(f"Nothing was saved, because it would replace the file. {problem}")
            given = cards.model_dump() if isinstance(cards, Cards) else cards
            return self._file.write(checked(Cards, given, "The deck"))

    @operation("accept_deck", "host")
    def accept(self, expect: str | None = None) -> None:
        """Put in force a deck file that came with the workspace, and later edits of it. Read it first."""
        with self._workspace.lock:
            self._require(expect)
            if offered := self.state().offered:
                self._file.accept(offered.model_dump_json().encode())
            elif problem := self.problem:
                raise ConflictError(problem)

    @operation("set_deck_aside", "host")
    def set_aside(self) -> str:
        """Rename a deck file that is broken or not accepted, and write the deck in force. Return the new name."""
        with self._workspace.lock:
            if not (state := self.state()).problem:
                raise ConflictError("The deck file is in force, so there is nothing to set aside.")
            aside = self.path.with_name(f"deck.{state.version[:8]}.json")
            with disk_errors("set the deck aside"):
                if self.path.is_symlink():  # A clone's link may lead to a private file, which must not be copied in.
                    self.path.replace(aside)
                else:
                    replace_file(aside, self.path.read_bytes())
            self._file.write(state.cards)
            return aside.name

    def preview(self, design: BaseDesign | str, request: str, element: Element | str | None = None) -> "PromptPreview":
        """What `design.ask(request, element)` would send first. Nothing is sent or counted."""
        from .preview import preview

        design = self._workspace[design] if isinstance(design, str) else design
        return preview(design, request, design.part(Elements).resolve(element), None)

    def rewrite(self, request: str) -> str:
        """A request after the input scripts."""
        if not (rewritten := self.state().cards.rewrite(request, "input", Matcher()).strip()) and request:
            raise InvalidInputError("The prompt deck's scripts leave nothing of this request. Reword it, or fix them.")
        return rewritten

    def _tools(self) -> dict[str, str]:
        """The first line of each description of a tool that our own agents have."""
        offered = (entry for entry in self._workspace.operations().values() if {"agent", "builder"} & set(entry.via))
        return {entry.name: entry.description.partition("\n")[0] for entry in offered}

    def _require(self, version: str | None) -> None:
        if version not in (None, self.state().version):
            raise ConflictError("The deck file changed meanwhile. Look at it again, and repeat your change.")

    def _add_knowledge(self, entries: list[KnowledgeEntry]) -> int:
        with self._workspace.lock:
            known = {entry.model_dump_json() for entry in self.state().cards.knowledge}
            new = [entry for entry in entries if entry.model_dump_json() not in known]
            self._change(lambda cards: cards.knowledge.extend(new))
        return len(new)

    def _change(self, change: Callable[[Cards], object]) -> None:
        with self._workspace.lock:
            version, cards = self.state().version, self.cards
            change(cards)
            self.save(cards, version)

    def __repr__(self) -> str:
        counts = ", ".join(f"{len(getattr(self.state().cards, kind))} {kind}" for kind in _LISTS)
        return "\n".join(filter(None, [f"<Deck {self.path}: {counts}>", self.problem]))

    def _repr_html_(self) -> str:
        state = self.state()
        rows = [("Problem", "", state.problem, "")] if state.problem else []
        for kind in _LISTS:
            for card in getattr(state.cards, kind):
                text = f"{card.find} → {card.replace}" if isinstance(card, RegexScript) else card.text
                rows.append((kind.capitalize(), card.name, text[:200], "" if card.enabled else "Off"))
        return display.table(["Kind", "Name", "Text", "State"], rows)
