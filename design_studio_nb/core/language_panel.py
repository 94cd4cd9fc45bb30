"""Tells a host's open Studio which language they chose. Other viewers' browsers decide for themselves."""

from dataclasses import dataclass
from typing import Literal
from weakref import WeakSet

from .. import settings
from .session.events import Event
from .session.part import SessionPart


@dataclass(frozen=True)
class LanguageChosen(Event):
    language: settings.Language
    kind: Literal["language"] = "language"


class LanguagePanel(SessionPart):
    _sent: settings.Language = "auto"

    def send_state(self) -> None:
        if self.session.may("settings"):
            _greeted.add(self)
            language = settings.load().language
            if (language, self._sent) != ("auto", "auto"):
                self._sent = language
                self.session.send(LanguageChosen(language))


def _tell_all(changed: set[str]) -> None:
    if "language" in changed:
        for part in list(_greeted):
            part.send_state()


_greeted: WeakSet[LanguagePanel] = WeakSet()
settings.updated.connect(_tell_all)
