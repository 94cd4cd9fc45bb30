"""What a turn broke, in words that go back to the agent."""

from typing import TYPE_CHECKING

from ...checks.capture import Version
from ...checks.check import introduced
from ..chat.turn import Turn

if TYPE_CHECKING:
    from ...design import Design

CHECKED_PAGES = 4


def new_findings(design: "Design", turn: Turn) -> list[str]:
    """The findings that the turn introduced, on the pages that load what it changed."""
    if not (touched := [file.path for file in design.chat.touched(turn)]):
        return []
    after = Version.at(design, None)
    pages = after.pages_using(touched)[:CHECKED_PAGES]
    return [str(item) for item in introduced(Version.at(design, f"r{turn.after_step}"), after, pages)] if pages else []
