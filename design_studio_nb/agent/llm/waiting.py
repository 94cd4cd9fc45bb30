"""Waiting for a provider: tries a refused request again, and notices a server that has gone silent."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import count
from typing import Any

from pydantic_ai.capabilities import TRANSIENT_MODEL_ERRORS
from pydantic_ai.exceptions import ModelRateLimitError
from pydantic_ai.models import Model, StreamedResponse
from pydantic_ai.models.wrapper import WrapperModel

from ..models.providers import Connection

ATTEMPTS = 4
FIRST_DELAY_SECONDS = 0.5
LONGEST_DELAY_SECONDS = 90
NOTICE_SECONDS = 20


class Retrying(WrapperModel):
    """The SDKs and the library can retry too, but none of them tells anyone that it is waiting."""

    def __init__(self, model: Model, connection: Connection) -> None:
        super().__init__(model)
        self._server = connection.server_name
        self._heard: float | None = None
        self._delay_notice: str | None = None

    @property
    def silence(self) -> float:
        """Seconds for which the open request has had nothing from the server."""
        return 0 if self._heard is None else time.monotonic() - self._heard

    @property
    def notice(self) -> str | None:
        """What the person should be told of the present wait."""
        if self.silence > NOTICE_SECONDS:
            return f"Waiting for {self._server}, which has sent nothing for over {NOTICE_SECONDS} s."
        return self._delay_notice

    def heard(self) -> None:
        if self._heard is not None:
            self._heard = time.monotonic()

    @asynccontextmanager
    async def request_stream(self, *arguments: Any, **options: Any) -> AsyncGenerator[StreamedResponse]:
        send = super().request_stream
        try:
            async with AsyncExitStack() as stack:
                yield await self._open(lambda: stack.enter_async_context(send(*arguments, **options)))
        finally:
            self._heard = self._delay_notice = None

    async def _open(self, send: Callable[[], Any]) -> Any:
        for attempt in count(1):
            self._heard, self._delay_notice = time.monotonic(), None
            try:
                return await send()
            except TRANSIENT_MODEL_ERRORS as error:
                delay = error.retry_after or FIRST_DELAY_SECONDS * 2 ** (attempt - 1)
                if attempt == ATTEMPTS or delay > LONGEST_DELAY_SECONDS:
                    raise
                cause = "is limiting requests" if isinstance(error, ModelRateLimitError) else "is not available"
            self._heard = None
            self._delay_notice = f"{self._server} {cause}. Trying again after {max(delay, 1):.0f} s."
            await asyncio.sleep(delay)
        return None
