"""Tells a host's open Studio which language they chose. Other viewers' browsers decide for themselves."""

from dataclasses import dataclass
from typing import Literal

from .. import settings
from .session.events import Event
from .session.part import SessionPart
from .session.session import Session


@dataclass(frozen=True)
class LanguageChosen(Event):
    language: settings.Language
    kind: Literal["language"] = "language"


class LanguagePanel(SessionPart):
    events = (LanguageChosen,)

    _sent: settings.Language = "auto"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        session.listen_always(settings.updated, lambda names: self.send_state() if "language" in names else None)

    def send_state(self) -> None:
        if self.session.may("settings"):
            language = settings.load().language
            if (language, self._sent) != ("auto", "auto"):
                self._sent = language
                self.session.send(LanguageChosen(language))
