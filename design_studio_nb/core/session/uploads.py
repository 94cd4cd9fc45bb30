"""Files from the browser. They come in acknowledged chunks, because a large comm message is dropped silently."""

from typing import Annotated

from pydantic import Base64Bytes, Field

from ...errors import ConflictError
from ...store.limits import check_file_size
from ..operations.declaration import WIDGET, operation
from .part import SessionPart

Key = Annotated[str, Field(max_length=64)]
_OPEN_UPLOADS = 4


class Uploads(SessionPart):
    _partial: dict[str, bytearray] | None = None

    @operation("upload", "edit", via=WIDGET)
    def upload(self, key: Key, offset: int, data: Base64Bytes) -> None:
        """Take the next chunk of a file. Of uploads that were abandoned, only the latest few are held."""
        if offset == 0:
            self._partial = dict(list((self._partial or {}).items())[1 - _OPEN_UPLOADS :]) | {key: bytearray()}
        if (held := (self._partial or {}).get(key)) is None or len(held) != offset:
            raise ConflictError("The upload was interrupted. Add the file again.")
        check_file_size("The upload", offset + len(data))
        held += data

    @operation("cancel_upload", "edit", via=WIDGET)
    def cancel(self, key: Key) -> None:
        """Forget the chunks of a file."""
        (self._partial or {}).pop(key, None)

    def take(self, key: str) -> bytes:
        if (data := (self._partial or {}).pop(key, None)) is None:
            raise ConflictError("The upload was interrupted. Add the file again.")
        return bytes(data)
