"""The environment of this process, and of the programs that it starts."""

import os
import re
import shlex
import sys
from collections.abc import Mapping

# They need the person's own keys and proxies, but have no business with Jupyter's secrets or ours.
_WITHHELD = ("JUPYTER_TOKEN", "JUPYTERHUB_API_TOKEN", "JPY_API_TOKEN", "DESIGN_STUDIO_GRANTS", "DESIGN_STUDIO_API_KEY")
SECRET_NAME = re.compile(r"(KEY|TOKEN|TOKEN_BEDROCK|SECRET|PASSWORD)$", re.IGNORECASE)
_SHORTEST_SECRET = 12


def served_by_voila() -> bool:
    return "VOILA_KERNEL_ID" in os.environ or "VOILA_PREHEAT" in os.environ


def child_environment() -> dict[str, str]:
    """For a coding agent or the terminal."""
    return {name: value for name, value in os.environ.items() if not name.startswith(_WITHHELD)}


def build_environment() -> dict[str, str]:
    """A build runs other people's plugins, which need neither a model's key nor anything of the hub's or ours."""
    return {
        name: value
        for name, value in child_environment().items()
        if not (name.startswith(("JUPYTERHUB_", "JPY_", "DESIGN_STUDIO_")) or name.endswith(("_API_KEY", "_BEDROCK")))
    }


def split_arguments(line: str) -> list[str]:
    """The words of a command line. On Windows a backslash separates folders, so there it escapes nothing."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape = ""
    return list(words)


def without_secrets(text: str, others: Mapping[str, str] | None = None) -> str:
    """For what a model is told of a program's output, such as that of `env`. `others` gives more, each with a name."""
    secrets = {value.strip(): name for name, value in os.environ.items() if SECRET_NAME.search(name)}
    secrets |= others or {}
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, f"[hidden: {secrets[secret]}]")
    return text
