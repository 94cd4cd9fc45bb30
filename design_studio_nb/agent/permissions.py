"""Questions that a running turn puts to the person."""

from concurrent.futures import Future
from contextlib import suppress

from ..errors import ConflictError, InvalidInputError
from .turn import Permission

_waiting: dict[str, tuple[Permission, Future[str]]] = {}


def ask(permission: Permission) -> Future[str]:
    """The id of the choice that the person makes. Cancel the future to withdraw the question."""
    future: Future[str] = Future()
    _waiting[permission.id] = (permission, future)

    def close(_: Future[str]) -> None:
        permission.chosen = "" if future.cancelled() else future.result()
        with suppress(KeyError):
            del _waiting[permission.id]

    future.add_done_callback(close)
    return future


def answer(permission_id: str, choice: str) -> None:
    if (waiting := _waiting.get(permission_id)) is None:
        raise ConflictError("That request was already answered or withdrawn, or was made in another kernel.")
    permission, future = waiting
    if choice not in (known := [item.id for item in permission.choices]):
        raise InvalidInputError(f"{choice!r} is not one of the choices: {', '.join(known)}.")
    future.set_result(choice)
