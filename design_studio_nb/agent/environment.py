"""The environment of programs that an agent drives."""

import os

# They need the person's own keys and proxies, but have no business with Jupyter's secrets or ours.
_WITHHELD = ("JUPYTER_TOKEN", "JUPYTERHUB_API_TOKEN", "JPY_API_TOKEN", "DESIGN_STUDIO_GRANTS", "DESIGN_STUDIO_API_KEY")


def child_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _WITHHELD}
