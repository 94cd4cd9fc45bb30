"""The environment of programs that an agent drives."""

import os
import re

# They need the person's own keys and proxies, but have no business with Jupyter's secrets or ours.
_WITHHELD = ("JUPYTER_TOKEN", "JUPYTERHUB_API_TOKEN", "JPY_API_TOKEN", "DESIGN_STUDIO_GRANTS", "DESIGN_STUDIO_API_KEY")
_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
_SHORTEST_SECRET = 12


def child_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _WITHHELD}


def without_secrets(text: str) -> str:
    """For what a model is told of a program's output, such as that of `env`."""
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name) and len(secret := value.strip()) >= _SHORTEST_SECRET:
            text = text.replace(secret, f"[hidden: {name}]")
    return text
