"""Coding agents for tests: real opencode on a scripted model, and a small one that misbehaves on request."""

import json
import shlex
import sys

from tests.support.programs import from_npm

FAULTY_CODER = shlex.join([sys.executable, "-m", "tests.support.faulty_coder"])


def opencode_environment(home, model):
    """Variables that make opencode run offline, with an empty home and only the scripted model."""
    binary = from_npm("opencode-*/bin/opencode")
    provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": model.url}, "models": {"scripted": {}}}
    config = {
        "model": "local/scripted",
        "enabled_providers": ["local"],
        "provider": {"local": provider},
        "agent": {"title": {"disable": True}},
        "permission": {"design-studio_edit_file": "ask", "edit": "ask", "bash": "deny", "webfetch": "deny"},
        "snapshot": False,
    }
    switches = [
        "PURE",
        *(f"DISABLE_{name}" for name in ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")),
    ]
    return {
        "HOME": str(home),
        **{f"XDG_{name}_HOME": str(home / name.lower()) for name in ("CONFIG", "DATA", "CACHE", "STATE")},
        **{f"OPENCODE_{name}": "1" for name in switches},
        "OPENCODE_CONFIG_CONTENT": json.dumps(config),
        "DESIGN_STUDIO_CODING_AGENT": shlex.join([str(binary), "acp"]),
    }
