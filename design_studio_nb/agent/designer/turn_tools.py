"""The design agent's tools that act on its turn: moving to another design, and starting from a revision."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from ...core.design import BaseDesign
from ...core.designs.alternatives import Alternatives
from ...core.operations.declaration import AGENT, operation
from ...core.viewports import Viewport, viewport_size
from ...data.data import Data
from ...errors import ConflictError
from ..chat.chat import Chat
from ..chat.request import Request
from ..chat.run import Run
from ..file_tools import FileTools
from ..tools import FINISH
from .briefing import briefing, is_blank
from .directions import Direction, Directions


class TurnTools:
    """A turn that builds one of several directions gets no `directions`, and may start no other design."""

    def __init__(self, run: Run, directions: Directions | None = None) -> None:
        self.file_tools = FileTools(run.design)
        """Those of the design that the turn is working on now."""
        self._run, self._directions = run, directions
        self._origin: tuple[BaseDesign, str] | None = None

    @operation("new_design", "edit", via=AGENT)
    def new_design(self, title: str) -> str:
        """Start a separate design, on which your later calls act."""
        self._require_own_turn()
        old = self._run.design
        if old.part(Chat).touched(self._run.turn):
            raise ConflictError("You have already changed this design in this turn. Finish here, and ask the person.")
        if is_blank(old):
            old.part(Alternatives).set_title(title)
            return "The open design is still blank, so it now has that title. Build in it."
        return self._move(lambda: old.workspace.create_titled(title, self._run.turn.request))

    @operation("new_alternative", "edit", via=AGENT)
    def new_alternative(self, title: str, revision: str | None = None) -> str:
        """Fork the design as this turn found it. Your later calls act on the fork."""
        self._require_own_turn()
        origin, start = self._origin = self._origin or (self._run.design, f"r{self._run.turn.after_step}")
        return self._move(lambda: origin.part(Alternatives).fork(title, revision or start))

    @operation("build_directions", "edit", via=AGENT)
    def build_directions(
        self, directions: Annotated[list[Direction], Field(min_length=2, max_length=4)], revision: str | None = None
    ) -> str:
        """Have other designers build each plan in a fork. They see the request, but not this chat."""
        self._require_own_turn().start(directions, revision)
        return (
            "They are being built, and the person is watching them side by side. Change nothing more. "
            "Say in a line each what they set out to do, and do not call them finished."
        )

    @operation("start_from", "edit", writes=True, via=AGENT)
    def start_from(self, revision: str) -> str:
        """Make the files those of an old revision."""
        folder = self._run.design.folder
        with folder.writing():
            changes = folder.diff(folder.sync().tree, folder.find(revision).tree)
            files = {path: folder.blob(blob) if blob else None for path, (_, blob) in changes.items()}
            folder.write(files, f"Started from {revision}")
        return f"The files are now those of {revision}. Read them again before editing."

    @operation("offer_freeze", "edit", via=AGENT)
    def offer_freeze(self) -> None:
        """Offer to freeze or implement, once a whole screen is complete."""
        self._run.turn.offers_freeze = True

    @operation("show", "edit", via=AGENT)
    def show(self, page: str | None = None, viewport: Viewport | None = None) -> None:
        """Set the person's preview. The design then opens at that viewport."""
        design = self._run.design
        path = design.pages[page].path if page else None
        if viewport:
            viewport_size(viewport)
            with design.folder.writing():
                design.update_record(viewport=viewport)
        design.part(Chat).shown.emit((path, viewport))

    @operation(FINISH, "edit", via=AGENT)
    def finish(self, reply: Annotated[str, Field(min_length=1)]) -> str:
        """Give your reply along with your last edits. If they succeed, the turn ends."""
        return "If another result needs your attention, deal with it and reply again."

    def _require_own_turn(self) -> Directions:
        if self._directions is None:
            raise ConflictError("The open design is already the fork for your direction. Build it here.")
        return self._directions

    def _move(self, make: Callable[[], BaseDesign]) -> str:
        """Continue in a new design. Where the turn has changed something, a finished copy of it stays to be undone."""
        run, turn, old_chat = self._run, self._run.turn, self._run.design.part(Chat)
        left, old_data = old_chat.touched(turn), run.design.part(Data)
        with run.design.lock:
            new = make()
            new.part(Chat).queue.join(run, may_wait=True)
        run.design, self.file_tools = new, FileTools(new)
        try:
            request = old_chat.stored.request(turn)
            if left:
                old_chat.stored.forget_request(turn)
                old_chat.stored.save(replace(turn, status="done", files=left, items=turn.items[:-1]))
            else:
                old_chat.stored.forget(turn)
            turn.after_step = len(new.history)
            # The element, page and comments of the request belong to the design that it leaves.
            new.part(Chat).stored.add(turn, Request(turn.request, None, request.pictures if request else []))
        finally:
            old_chat.queue.leave(run)
        new.part(Data).inherit(old_data)
        old_chat.moved.emit(new)
        return briefing(new, self.file_tools, None, None, None)
