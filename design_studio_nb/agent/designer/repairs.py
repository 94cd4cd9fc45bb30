"""What a turn broke, in words that go back to the agent."""

from ...checks.check import introduced
from ...core.design import BaseDesign
from ...core.version import Version
from ..chat.chat import Chat
from ..chat.turn import Turn

CHECKED_PAGES = 4


def new_findings(design: BaseDesign, turn: Turn) -> list[str]:
    """The findings that the turn introduced, on the pages that load what it changed."""
    if not (touched := [file.path for file in design.part(Chat).touched(turn)]):
        return []
    after = Version.at(design, None)
    pages = after.pages_using(touched)[:CHECKED_PAGES]
    return [str(item) for item in introduced(Version.at(design, f"r{turn.after_step}"), after, pages)] if pages else []
