"""The Jupyter server extension that serves previews."""

import atexit
import os
import shutil
import tempfile
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp
    from tornado.web import Application


def add_routes(application: "Application", base_url: str) -> None:
    """Serve previews from a Tornado application, to kernels that this process starts from now on."""
    from ..preview.grants import REGISTRY_VARIABLE
    from .handlers import routes

    os.environ[REGISTRY_VARIABLE] = registry = tempfile.mkdtemp(prefix="design-studio-grants-")
    atexit.register(shutil.rmtree, registry, ignore_errors=True)
    application.add_handlers(".*$", routes(base_url))


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: "ServerApp") -> None:
    add_routes(server.web_app, server.base_url)
