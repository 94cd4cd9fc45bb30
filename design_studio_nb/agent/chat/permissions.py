"""Questions that a running turn puts to the person."""

import json
from collections.abc import Mapping
from concurrent.futures import Future, InvalidStateError

from ...errors import ConflictError, InvalidInputError
from .turn import Permission

_DETAIL_CHARACTERS = 20_000
_OVER = "That request was already answered or withdrawn."
_waiting: dict[str, tuple[Permission, Future[str]]] = {}


def ask(permission: Permission) -> Future[str]:
    """The id of the choice that the person makes. Cancel the future to withdraw the question."""
    future: Future[str] = Future()
    _waiting[permission.id] = (permission, future)

    def close(_: Future[str]) -> None:
        permission.chosen = "" if future.cancelled() else future.result()
        del _waiting[permission.id]

    future.add_done_callback(close)
    return future


def answer(permission_id: str, choice: str) -> None:
    if (waiting := _waiting.get(permission_id)) is None:
        raise ConflictError(_OVER)
    permission, future = waiting
    check_choice(permission, choice)
    try:
        future.set_result(choice)
    except InvalidStateError:  # Its turn withdrew it just now.
        raise ConflictError(_OVER) from None


def check_choice(permission: Permission, choice: str) -> None:
    if choice not in (known := [item.id for item in permission.choices]):
        raise InvalidInputError(f"{choice!r} is not one of the choices: {', '.join(known)}.")


def detail(arguments: Mapping[str, object]) -> str:
    """A tool's arguments, for the person to read."""
    text = "\n".join(
        f"{name}: {value if isinstance(value, str) else json.dumps(value)}" for name, value in arguments.items()
    )
    hidden = len(text) - _DETAIL_CHARACTERS
    return text if hidden <= 0 else f"{text[:_DETAIL_CHARACTERS]}\n… and {hidden:,} characters that are not shown"
