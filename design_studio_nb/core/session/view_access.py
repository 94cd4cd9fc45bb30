"""What `view` access keeps from a viewer besides operations: private files, and the requests that name steps."""

from typing import Any

from ...errors import AccessError
from ...store.paths import contain, is_public, normalise
from ..design import BaseDesign

_PATH_ARGUMENTS = ("path", "file")
_BY_GRANT = ("load_page", "load_file")
_PLAIN_LABELS = {"edit": "Edited", "restore": "Went back"}


def check_arguments(design: BaseDesign | None, name: object, arguments: object) -> None:
    if design is None or name in _BY_GRANT or not isinstance(arguments, dict):  # A grant reads only public files.
        return
    for path in map(arguments.get, _PATH_ARGUMENTS):
        if isinstance(path, str | bytes) and path:
            text = path if isinstance(path, str) else path.decode(errors="replace")
            if not (is_public(normalise(text)) and is_public(contain(design.path, text))):
                raise AccessError(f"{text[:80]} is private. Reading it needs edit access.")


def without_requests(name: object, result: Any) -> Any:
    """A step's label quotes the request that led to it, which is part of the chat. A checkpoint's name does not."""
    if name != "history":
        return result
    return [step | {"label": _PLAIN_LABELS[step["kind"]]} if step["kind"] in _PLAIN_LABELS else step for step in result]
