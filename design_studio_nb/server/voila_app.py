"""Voilà with the preview route. By itself it loads no server extension."""

import threading
import webbrowser
from pathlib import Path
from typing import Any

import traitlets
from jupyter_core.paths import secure_write
from voila.app import Voila

from . import DENIED_TO_VOILA, add_routes
from .no_delay import without_delay


class StudioVoila(Voila):  # type: ignore[misc]
    token: str | None
    secret = traitlets.Unicode()

    def init_settings(self) -> Any:
        # Set after every option and config file was read, so that none can open the server up.
        self.ip, self.token = "127.0.0.1", self.token or self.secret
        configuration = self.voila_configuration
        configuration.file_denylist = [*configuration.file_denylist, DENIED_TO_VOILA]
        return super().init_settings() | {"allow_remote_access": False}

    def init_handlers(self) -> Any:
        add_routes(self.app, self.server_url, typed_address=False)
        return without_delay(super().init_handlers())

    def launch_browser(self) -> None:
        """By way of a private file, since other users can read a command line and Voilà leaves the token out."""
        page, address = Path(self.connection_dir, "open.html"), f"{self.connection_url}?token={self.token}"
        with secure_write(str(page)) as file:
            file.write(f'<meta http-equiv="refresh" content="0;url={address}">')
        threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
