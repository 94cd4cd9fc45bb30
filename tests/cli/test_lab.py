import sys

import httpx

from design_studio_nb.cli.lab import TOUR_COPY, copy_tour
from tests.support.environment import child_environment
from tests.support.servers import free_port, running


def test_the_command_opens_jupyterlab_on_the_tour_and_never_overwrites_it(tmp_path, home):
    port, workspace = free_port(), tmp_path / "my work"
    command = [sys.executable, "-m", "design_studio_nb.cli", "--workspace", workspace, "--no-browser"]
    command += ["--ip=127.0.0.1", f"--port={port}", "--IdentityProvider.token=made-up"]
    url = f"http://127.0.0.1:{port}/"
    with running(command, url, tmp_path / "log", env=child_environment(home)):
        assert TOUR_COPY in httpx.get(f"{url}?token=made-up", trust_env=False).headers["location"]
        assert "preview has ended" in httpx.get(f"{url}design-studio/_files/x/a", trust_env=False).text
    assert "Studio()" in (workspace / TOUR_COPY).read_text()
    (workspace / TOUR_COPY).write_text("mine")
    assert copy_tour(workspace).read_text() == "mine"
