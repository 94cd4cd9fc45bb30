"""Finds the files that ship with the package."""

from functools import cache
from pathlib import Path

from .errors import UnavailableError

_PACKAGE = Path(__file__).parent


def resource_folder(name: str) -> Path:
    """The `examples` or `notebooks` folder: inside the package in a wheel, beside it in a checkout."""
    inside = _PACKAGE / name
    return inside if inside.is_dir() else _PACKAGE.parent / name


@cache
def bundle(name: str) -> str:
    """The text of one built browser bundle."""
    return static_file(name).decode()


def static_file(name: str) -> bytes:
    """One of the files that the build made."""
    try:
        return (_PACKAGE / "static" / name).read_bytes()
    except FileNotFoundError:
        raise UnavailableError(f"The browser bundle {name} is missing. Reinstall design-studio-nb.") from None
