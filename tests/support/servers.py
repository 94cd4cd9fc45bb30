"""Real Jupyter servers on free loopback ports."""

import json
import secrets
import socket
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

from tests.support.environment import child_environment
from tests.support.waiting import eventually


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@dataclass
class Server:
    url: str
    token: str
    root: Path
    log: Path
    home: Path


@contextmanager
def running(command, url, log, **options):
    """Run a server until the block ends, then end it and its children."""
    with open(log, "wb") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, stdin=subprocess.DEVNULL, **options)

    def answers():
        assert process.poll() is None, log.read_text()
        try:
            return client.get(url)
        except httpx.TransportError:
            return None

    try:
        with httpx.Client(trust_env=False) as client:  # Making one for each attempt would keep a core busy.
            eventually(answers, 90)
        yield process
    finally:
        family = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
        process.terminate()
        process.wait(30)
        for child in psutil.wait_procs(family, timeout=3)[1]:
            child.kill()


@contextmanager
def jupyter_lab(folder, base_url="/user/some%20one/", **environment):
    """JupyterLab under a URL prefix and with the headers that JupyterHub sends, which is the harder case."""
    root, port, token = folder / "root", free_port(), secrets.token_hex(16)
    root.mkdir()
    quiet = folder / "jupyter-config/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings"
    quiet.parent.mkdir(parents=True)
    quiet.write_text(json.dumps({"fetchNews": "false", "checkForUpdates": False}))
    headers = {"headers": {"Content-Security-Policy": "frame-ancestors 'none'"}}
    (folder / "jupyter-config/jupyter_server_config.json").write_text(
        json.dumps({"ServerApp": {"tornado_settings": headers}})
    )
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    command += [f"--IdentityProvider.token={token}", f"--ServerApp.base_url={base_url}", "--expose-app-in-browser"]
    command += ["--ServerApp.allow_unauthenticated_access=False", "--LabApp.extension_manager=readonly"]
    command += ["--JupyterNotebookApp.expose_app_in_browser=True"]
    server = Server(f"http://127.0.0.1:{port}{base_url}", token, root, folder / "server.log", folder)
    with running(command, server.url + "api", server.log, cwd=root, env=child_environment(folder, **environment)):
        yield server
