"""The Jupyter server extension that serves previews."""

import atexit
import os
import shutil
import tempfile
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp
    from tornado.web import Application

DENIED_TO_VOILA = r"(?is)(.*[/\\])?design-studio[. ]*[/\\].*"
"""Voilà's file route has no sandbox, so an SVG opened there would run as Jupyter. Also in jupyter-config/voila.json."""
PAGE_CONFIG = {"designStudioRoutes": True}
"""Tells the host's page that these routes exist, which js/src/studio/preview/addresses.ts must know at once."""


def add_routes(application: "Application", base_url: str, typed_address: bool = True) -> None:
    """Serve previews from a Tornado application, to kernels that this process starts from now on."""
    from ..core.preview.grants import REGISTRY_VARIABLE
    from .handlers import routes

    os.environ[REGISTRY_VARIABLE] = registry = tempfile.mkdtemp(prefix="design-studio-grants-")
    atexit.register(shutil.rmtree, registry, ignore_errors=True)
    application.add_handlers(".*$", routes(base_url, typed_address))


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: "ServerApp") -> None:
    add_routes(server.web_app, server.base_url)
    server.web_app.settings.setdefault("page_config_data", {}).update(PAGE_CONFIG)
