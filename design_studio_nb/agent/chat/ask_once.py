"""Requests that a notebook may send again and again, and that should be applied once."""

import hashlib
from typing import TYPE_CHECKING

from ...core.design import BaseDesign
from ...core.requests import check_request
from ...disk import replace_file
from ..designer.design_agent import ask
from .chat import Chat

if TYPE_CHECKING:
    from .run import Run


def ask_once(design: BaseDesign, request: str, again: bool = False) -> "Run | None":
    """Start a turn, or return None if one with this text has finished before. A failed or cancelled one is retried."""
    request = check_request(request).strip()
    # The note names the turn, which is looked for in every design because a turn may move to a new one.
    note = design.part(Chat).stored.folder / f"{hashlib.sha256(request.encode()).hexdigest()}.asked"
    if not again and note.is_file() and _finished(design, note.read_text(encoding="ascii", errors="replace")):
        return None
    run = ask(design, request, queue=True)
    replace_file(note, run.turn.id.encode())
    return run


def _finished(design: BaseDesign, turn_id: str) -> bool:
    def done_in(candidate: BaseDesign) -> bool:
        turn = next(candidate.part(Chat).stored.turns(before=f"{turn_id}~"), None)
        return turn is not None and turn.id == turn_id and turn.status == "done"

    return done_in(design) or any(map(done_in, design.workspace))
