"""A typed key in a real keyring: GNOME's Secret Service, on a bus and in a home of the test's own."""

import shlex
import subprocess
import sys

import pytest

from tests.support.environment import child_environment
from tests.support.programs import program
from tests.support.scripted_model import say

pytestmark = pytest.mark.integration

BUS = """<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""
WAIT_FOR_KEYRING = """
import secretstorage
from tests.support.waiting import eventually
bus = secretstorage.dbus_init()
eventually(lambda: secretstorage.check_service_availability(bus))
"""


def test_a_typed_key_survives_a_restart_of_the_kernel_and_the_keyring(ws, design, model_server, home):
    (home / "bus.conf").write_text(BUS)
    (home / "run").mkdir(mode=0o700)
    folders = {"HOME": home, "XDG_DATA_HOME": home / "data", "XDG_RUNTIME_DIR": home / "run"}
    environment = child_environment(home, **{name: str(folder) for name, folder in folders.items()})
    for name in ("PYTHON_KEYRING_BACKEND", "GNOME_KEYRING_CONTROL"):
        environment.pop(name, None)

    def log_in_and_run(code):
        code = f"{WAIT_FOR_KEYRING}from design_studio_nb import Workspace\nws = Workspace({str(ws.path)!r})\n{code}"
        script = f"""
            printf made-up-password | {program("gnome-keyring-daemon")} --foreground --unlock --components=secrets >&2 &
            trap "kill $!; wait" EXIT
            {shlex.join([sys.executable, "-c", code])}"""
        command = [program("dbus-run-session"), f"--config-file={home / 'bus.conf'}", "--", "sh", "-c", script]
        ended = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=90)
        assert ended.returncode == 0, ended.stderr
        return ended.stdout.strip()

    assert log_in_and_run(f"print(ws.models.connect('compatible', 'm', {model_server.url!r}, 'sk-typed'))") == "True"
    model_server.play(say("Hello again."))
    try:
        assert log_in_and_run("print(ws['shop'].ask('Hello').wait().summary)") == "Hello again."
        assert model_server.headers[-1]["Authorization"] == "Bearer sk-typed"
    finally:
        model_server.reset()
    assert list(home.glob("data/keyrings/*.keyring"))
    assert not [file for file in home.rglob("*") if file.is_file() and b"sk-typed" in file.read_bytes()]
