"""What a turn broke, in words that go back to the agent."""

from ...checks.check import introduced
from ...core.version import Version
from ..chat.chat import Chat
from ..chat.run import Run

CHECKED_PAGES = 4


class NewFindings:
    """Call it for the findings that the turn introduced, on the pages that load what it changed."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._checked: dict[tuple[str, str], list[str]] = {}

    def __call__(self) -> list[str]:
        design, turn = self._run.design, self._run.turn
        if not (touched := [file.path for file in design.part(Chat).touched(turn)]):
            return []
        after = Version.at(design, None)
        if (key := (design.id, after.tree)) not in self._checked:
            pages, before = after.pages_using(touched)[:CHECKED_PAGES], Version.at(design, f"r{turn.after_step}")
            self._checked[key] = [str(item) for item in introduced(before, after, pages)] if pages else []
        return self._checked[key]
