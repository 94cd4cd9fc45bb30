"""This checkout as Binder builds and starts it, without Docker."""

import secrets
import shutil
import subprocess
import threading
from contextlib import contextmanager, suppress
from os import environ, pathsep
from pathlib import Path

import psutil

from tests.support.environment import child_environment
from tests.support.programs import program
from tests.support.servers import Server, free_port, running

CHECKOUT = Path(__file__).parents[2]
# The Jupyter that repo2docker 2026.4 has installed before it reads the repository's own environment.yml.
BASE_IMAGE = [
    "ipywidgets=8",
    "jupyter-resource-usage=1",
    "jupyterhub-singleuser=5",
    "jupyterlab=4.4",
    "notebook=7.4",
]


class BinderImage:
    """A conda environment in `folder`, and beside it a copy of the repository, which is the user's home on Binder."""

    def __init__(self, folder):
        self.folder, self.repository, self.prefix = folder, folder / "repository", folder / "conda"
        path = f"{self.prefix / 'bin'}{pathsep}{environ['PATH']}"
        self.environment = child_environment(folder, PATH=path, PYTHONPATH="", VIRTUAL_ENV="")

    def run(self, *command):
        done = subprocess.run(command, cwd=self.repository, env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
        return done.stdout

    def build(self):
        listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=CHECKOUT, text=True)
        for name in listed.split("\0"):
            if (CHECKOUT / name).is_file():
                (self.repository / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(CHECKOUT / name, self.repository / name)
        create = [program("micromamba"), "create", "--yes", "--prefix", self.prefix]
        self.run(*create, "--file", "binder/environment.yml", *BASE_IMAGE)
        self.run("binder/postBuild")

    @contextmanager
    def started(self):
        """Gives the server, and a list of the bytes that it and all its children held, sampled while it runs."""
        port, token, base = free_port(), secrets.token_hex(16), "/user/someone-design-studio-x1/"
        server = Server(f"http://127.0.0.1:{port}{base}", token, self.repository, self.folder / "log", self.folder)
        command = ["jupyter-lab", "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
        command += [f"--IdentityProvider.token={token}", f"--ServerApp.base_url={base}", "--expose-app-in-browser"]
        command += ["--LabApp.extension_manager=readonly"]
        with (
            running(command, server.url + "api", server.log, cwd=server.root, env=self.environment) as process,
            _memory_samples(psutil.Process(process.pid)) as samples,
        ):
            yield server, samples


@contextmanager
def _memory_samples(parent):
    samples, ended = [], threading.Event()

    def held(process):
        with suppress(psutil.NoSuchProcess):
            return process.memory_full_info().pss  # A page that several processes share counts once, as in a container.
        return 0

    def sample():
        while not ended.wait(0.5):
            samples.append(sum(map(held, [parent, *parent.children(recursive=True)])))

    (thread := threading.Thread(target=sample)).start()
    try:
        yield samples
    finally:
        ended.set()
        thread.join()
