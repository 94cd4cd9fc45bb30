"""Adds the sealed frame's route to the plain Voilà of a shipped folder, whose `voila.json` names this class."""

from typing import Any

from jupyter_server.auth.identity import PasswordIdentityProvider

from .handlers import sealed_route


class SealingIdentityProvider(PasswordIdentityProvider):
    """Logs in as Voilà's own does. Voilà loads no extension, and asks no other configurable class for routes."""

    def get_handlers(self) -> list[Any]:
        voila: Any = self.parent
        return [*super().get_handlers(), sealed_route(voila.server_url)]
