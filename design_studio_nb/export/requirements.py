"""What a shipped folder installs: this very package, and the libraries of its code."""

import base64
import hashlib
from collections.abc import Set
from importlib import metadata
from pathlib import Path

from ..errors import InvalidInputError
from .export import zipped

DISTRIBUTION = "design-studio-nb"
VOILA_TEMPLATE = "design-studio"


def requirements(wheel: str, imported: Set[str], loaded: Set[str] = frozenset()) -> str:
    """The text of requirements.txt, with the versions that are installed here.

    `loaded` are modules that libraries took by name while the code ran, such as a database driver.
    """
    known = metadata.packages_distributions()
    modules = {*imported, *(loaded & known.keys())} - {"design_studio_nb"}
    if unknown := sorted(modules - known.keys()):
        raise InvalidInputError(
            f"The code to ship imports {unknown[0]}, which no installed package provides. Copy it with files=[…]."
        )
    pinned = sorted({f"{name}=={metadata.version(name)}" for module in modules for name in known[module]})
    return "\n".join([f"./vendor/{wheel}[voila]", *pinned, ""])


def own_wheel() -> tuple[str, bytes]:
    """This package as it is installed, so that the folder runs the very version that it was made with."""
    installed, package = metadata.distribution(DISTRIBUTION), Path(__file__).parents[1]
    stem = f"{package.name}-{installed.version}"
    paths = (path for path in sorted(package.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    files = {path.relative_to(package.parent).as_posix(): path.read_bytes() for path in paths}
    template, shared = f"{package.name}/static/voila/", f"{stem}.data/data/share/jupyter/voila/templates"
    files |= {
        f"{shared}/{VOILA_TEMPLATE}/{path.removeprefix(template)}": content
        for path, content in files.items()
        if path.startswith(template)
    }
    files[f"{stem}.dist-info/METADATA"] = (installed.read_text("METADATA") or "").encode()
    files[f"{stem}.dist-info/licenses/LICENSE"] = (installed.read_text("licenses/LICENSE") or "").encode()
    files[f"{stem}.dist-info/WHEEL"] = b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    digests = {path: base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode() for path, data in files.items()}
    lines = [f"{path},sha256={digest.rstrip('=')},{len(files[path])}\n" for path, digest in digests.items()]
    files[f"{stem}.dist-info/RECORD"] = "".join([*lines, f"{stem}.dist-info/RECORD,,\n"]).encode()
    return f"{stem}-py3-none-any.whl", zipped(files)
