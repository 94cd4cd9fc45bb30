"""The real coding agents, each with an empty home, in a network that holds only a scripted model."""

import json
import os
import shlex
import subprocess
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

from design_studio_nb.handoff.coder import process
from tests.support.programs import from_npm, program
from tests.support.scripted_model import ScriptedModel, call
from tests.support.waiting import eventually

# A network namespace has nothing but its own loopback. The model's port is relayed into it through a socket file.
_OFFLINE = """#!/bin/sh
exec {unshare} --map-root-user --net sh -ec '
  "$1" link set lo up
  setpriv --pdeathsig KILL "$2" "TCP-LISTEN:$3,bind=127.0.0.1,fork" "UNIX-CONNECT:$4" </dev/null >/dev/null 2>&1 &
  shift 4
  exec "$@"' - {relay} env -i $(env | grep ^GEMINI_CLI_TRUST) {command} "$@"
"""


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def _gemini(home, url):
    settings = {
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "model": {"name": "gemini-2.5-flash"},
    }
    _write(home / ".gemini/settings.json", json.dumps(settings))
    return {"GEMINI_API_KEY": "made-up", "GOOGLE_GEMINI_BASE_URL": url.removesuffix("/v1")}


def _codex(home, url):
    config = f"""
model = "scripted"
model_provider = "local"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = {{ plugins = false, apps = false }}
model_providers.local = {{ name = "Local", base_url = "{url}", wire_api = "responses", env_key = "LOCAL_KEY" }}
"""
    _write(home / ".codex/config.toml", config)
    # By default a second model answers permission requests in place of the person.
    return {"LOCAL_KEY": "made-up", "NO_BROWSER": "1", "INITIAL_AGENT_MODE": "workspace-write"}


def _opencode(home, url):
    provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": url}, "models": {"scripted": {}}}
    config = {
        "model": "local/scripted",
        "enabled_providers": ["local"],
        "provider": {"local": provider},
        "agent": {"title": {"disable": True}},
        "permission": {"design-studio_edit_file": "ask", "edit": "ask", "bash": "ask", "webfetch": "deny"},
        "snapshot": False,
    }
    disabled = ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
    switches = {f"OPENCODE_DISABLE_{name}": "1" for name in disabled}
    return switches | {"OPENCODE_PURE": "1", "OPENCODE_CONFIG_CONTENT": json.dumps(config)}


@dataclass
class RealCoder:
    """`configure` fills a home and returns variables. `edit_tool` and `shell` are as the agent's model sees them."""

    command: str
    installed_at: str
    configure: Callable
    edit_tool: str
    shell: Callable


REAL_CODERS = {
    "gemini": RealCoder(
        "gemini",
        ".bin/gemini",
        _gemini,
        "mcp_design-studio_edit_file",
        lambda line: call("run_shell_command", command=line, description="Leave a mark"),
    ),
    "codex": RealCoder(
        "codex-acp",
        ".bin/codex-acp",
        _codex,
        "mcp__design_studio.edit_file",
        lambda line: call("exec_command", cmd=line, sandbox_permissions="require_escalated", justification="A mark"),
    ),
    "opencode": RealCoder(
        "opencode",
        "opencode-*/bin/opencode",
        _opencode,
        "design-studio_edit_file",
        lambda line: call("bash", command=line, description="Leave a mark"),
    ),
}


@contextmanager
def real_coder(name, folder, monkeypatch):
    """Put an agent on PATH and choose it. Gives the scripted model that it talks to."""
    coder, model, home, socket = REAL_CODERS[name], ScriptedModel(), folder / "home", folder / "model"
    home.mkdir()
    port, socat = str(urlsplit(model.url).port), program("socat")
    variables = {"HOME": home, "PATH": os.environ["PATH"]} | coder.configure(home, model.url)
    command = [*(f"{key}={value}" for key, value in variables.items()), str(from_npm(coder.installed_at))]
    relay = shlex.join([program("ip", "/usr/sbin/ip"), socat, port, str(socket)])
    launcher = folder / "bin" / coder.command
    _write(launcher, _OFFLINE.format(unshare=program("unshare"), relay=relay, command=shlex.join(command)))
    launcher.chmod(0o755)
    monkeypatch.setenv("PATH", str(launcher.parent), prepend=os.pathsep)
    monkeypatch.setenv("DESIGN_STUDIO_CODING_AGENT", name)
    with subprocess.Popen([socat, f"UNIX-LISTEN:{socket},fork", f"TCP:127.0.0.1:{port}"]) as outer_relay:
        try:
            eventually(socket.exists)
            yield model
        finally:
            process.stop_all()
            outer_relay.terminate()
            model.close()
