"""Voilà with the preview route, which ends a page's kernel with the page. By itself it loads no server extension."""

import secrets
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

import traitlets
from jupyter_core.paths import secure_write
from jupyter_server.base.handlers import APIHandler
from tornado.web import authenticated
from voila.app import Voila
from voila.shutdown_kernel_handler import VoilaShutdownKernelHandler
from voila.tornado.handler import TornadoVoilaHandler

from . import DENIED_TO_VOILA, PAGE_CONFIG, add_routes
from .no_delay import without_delay

ABANDONED_SECONDS = 30 * 60
"""How long a kernel without a page may stay idle, or go on with what the page had started."""
_FINISH_WORK = "from design_studio_nb.widget.app_page import finish_work; finish_work()"


class PageHandler(TornadoVoilaHandler):  # type: ignore[misc]
    async def get(self, path: str | None = None) -> None:
        # Reading the token sets its cookie. Without that, the page's request to end its kernel is refused.
        _ = self.xsrf_token
        await super().get(path)


class PageClosedHandler(APIHandler):
    """Ends a page's kernel, but not in the middle of a turn or a workflow."""

    @authenticated
    async def post(self, kernel_id: str) -> None:
        client = self.kernel_manager.get_kernel(kernel_id).client()
        self.set_status(204)
        await self.finish()
        client.start_channels(iopub=False, stdin=False, hb=False, control=False)
        with suppress(TimeoutError):
            await client.execute(_FINISH_WORK, silent=True, reply=True, timeout=ABANDONED_SECONDS)
        client.stop_channels()
        if kernel_id in self.kernel_manager:
            await self.kernel_manager.shutdown_kernel(kernel_id)


class StudioVoila(Voila):  # type: ignore[misc]
    token: str | None
    secret = traitlets.Unicode(help="The token that the person chose in the environment, if any.")

    def init_settings(self) -> Any:
        chosen = self.token or self.secret
        # Set after every option and config file was read, so that none can open the server up.
        self.ip, self.token = "127.0.0.1", chosen or secrets.token_hex(24)
        configuration = self.voila_configuration
        configuration.file_denylist = [*configuration.file_denylist, DENIED_TO_VOILA]
        hook = configuration.page_config_hook or (lambda config, **_: config)
        configuration.page_config_hook = lambda config, **given: hook(config, **given) | PAGE_CONFIG
        # A page that crashed, or was left while it loaded, never asks for the end of its kernel.
        self.config.MappingKernelManager.setdefault("cull_idle_timeout", ABANDONED_SECONDS)
        settings = super().init_settings()
        self.identity_provider.token_generated = not chosen  # Only then is it printed with the address.
        return settings | {"allow_remote_access": False}

    def init_handlers(self) -> Any:
        add_routes(self.app, self.server_url, typed_address=False)
        ours = {TornadoVoilaHandler: PageHandler, VoilaShutdownKernelHandler: PageClosedHandler}
        routes = super().init_handlers()
        return without_delay((path, ours.get(handler, handler), *rest) for path, handler, *rest in routes)

    def launch_browser(self) -> None:
        """By way of a private file, since other users can read a command line and Voilà leaves the token out."""
        page, address = Path(self.connection_dir, "open.html"), f"{self.connection_url}?token={self.token}"
        with secure_write(str(page)) as file:
            file.write(f'<meta http-equiv="refresh" content="0;url={address}">')
        threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
