"""An environment with none of the machine's own settings or credentials."""

import os
from pathlib import Path

_KEPT = ("DESIGN_STUDIO_BROWSER",)


def foreign_variables():
    return [
        name
        for name in os.environ
        if name not in _KEPT
        and (
            name.startswith(("DESIGN_STUDIO_", "PYTHONDONTWRITE", "AWS_", "AZURE_", "GOOGLE_"))
            or name.endswith(("_API_KEY", "_BASE_URL", "_TOKEN"))
        )
    ]


def own_variables(home):
    return {
        "DESIGN_STUDIO_HOME": str(home / "design-studio-home"),
        "DESIGN_STUDIO_REPAIR_ROUNDS": "0",  # Scripted models answer no repair round unless a test says so.
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": str(home / "aws-config"),
        "AWS_SHARED_CREDENTIALS_FILE": str(home / "aws-credentials"),
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "JUPYTER_CONFIG_DIR": str(home / "jupyter-config"),
        "JUPYTER_DATA_DIR": str(home / "jupyter-data"),
        "IPYTHONDIR": str(home / "ipython"),
    }


def child_environment(home, **extra):
    inherited = {name: value for name, value in os.environ.items() if name not in foreign_variables()}
    return inherited | own_variables(home) | extra
