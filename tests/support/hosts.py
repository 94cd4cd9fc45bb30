"""Voilà, the app and JupyterHub, each for real on a free loopback port."""

import re
import secrets
import sys
from contextlib import contextmanager, suppress

import httpx
import nbformat
import psutil

from tests.support.environment import child_environment
from tests.support.servers import Server, free_port, running
from tests.support.sites import MODULES
from tests.support.waiting import eventually

_HUB = """
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}/team/"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.ConfigurableHTTPProxy.command = [{proxy!r}]
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = {password!r}
c.Authenticator.allow_all = True
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {root!r}
c.Spawner.cmd = [{python!r}, "-m", "jupyterhub.singleuser"]
c.Spawner.args = ["--allow-root", "--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"]
c.Spawner.env_keep = {keep!r}
c.Spawner.http_timeout = 120
"""


def write_notebook(path, *cells):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(notebook, path)
    return path


def _server(folder, port, prefix=""):
    (folder / "root").mkdir(exist_ok=True)
    return Server(f"http://127.0.0.1:{port}/{prefix}", secrets.token_hex(16), folder / "root", folder / "log", folder)


@contextmanager
def plain_voila(folder):
    """Serves every notebook in its root, at voila/render/<name>."""
    server = _server(folder, port := free_port())
    command = [sys.executable, "-m", "voila", server.root, "--no-browser", "--Voila.ip=127.0.0.1", f"--port={port}"]
    command += [f"--Voila.token={server.token}"]
    with running(command, server.url, server.log, cwd=server.root, env=child_environment(folder)):
        yield server


@contextmanager
def studio_app(folder, *arguments, **environment):
    """Gives the server, with the token that it printed, and a function that lists its kernels' process ids."""
    server = _server(folder, port := free_port())
    command = [sys.executable, "-m", "design_studio_nb.cli", "app", *arguments, "--no-browser", f"--port={port}"]
    probe = server.url + "design-studio/_probe"
    with running(command, probe, server.log, cwd=server.root, env=child_environment(folder, **environment)) as process:
        server.token = re.search(r"\?token=(\S+)", server.log.read_text())[1]
        yield server, lambda: {child.pid for child in psutil.Process(process.pid).children() if _is_kernel(child)}


def _is_kernel(process):
    with suppress(psutil.NoSuchProcess):
        return "ipykernel_launcher" in process.cmdline()


@contextmanager
def jupyter_hub(folder):
    """Any name logs in with `token` as its password."""
    ports = [free_port() for _ in range(3)]
    server, environment = _server(folder, ports[0], "team/"), child_environment(folder)
    settings = {"ports": ports, "password": server.token, "root": str(server.root), "python": sys.executable}
    settings |= {"proxy": str(MODULES / ".bin/configurable-http-proxy"), "keep": list(environment)}
    (folder / "jupyterhub_config.py").write_text(_HUB.format(**settings))
    with running([sys.executable, "-m", "jupyterhub"], server.url, server.log, cwd=folder, env=environment):
        eventually(lambda: httpx.get(f"{server.url}hub/login", trust_env=False).status_code == 200, 60)
        yield server
