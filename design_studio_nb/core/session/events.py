"""Messages that the kernel sends to a Studio's views unasked."""

from functools import cache
from typing import Any, cast

from pydantic import TypeAdapter


class Event:
    """Subclass it as a dataclass with a literal `kind`. List it in the `events` of the part that sends it."""

    def dump(self) -> Any:
        return _adapter(cast(type, type(self))).dump_python(self, mode="json")


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
