"""Wraps a model so that every request passes the budget and enters the ledger."""

from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from typing import Any

from pydantic_ai.models import Model, StreamedResponse
from pydantic_ai.models.wrapper import WrapperModel

from ..models.providers import Connection
from ..usage.ledger import Purpose
from ..usage.meter import Meter


class Metered(WrapperModel):
    """All our requests are streamed. One that the server refuses outright uses nothing, and is not booked."""

    def __init__(self, model: Model, connection: Connection, meter: Meter, purpose: Purpose | None = None) -> None:
        super().__init__(model)
        self._connection, self._meter, self._purpose = connection, meter, purpose

    @asynccontextmanager
    async def request_stream(self, *arguments: Any, **options: Any) -> AsyncGenerator[StreamedResponse]:
        if self._meter.purpose != "test":
            self._meter.admit(self._connection)
        async with super().request_stream(*arguments, **options) as stream:
            try:
                yield stream
            finally:
                response = stream.get()
                used, details = response.usage, response.provider_details or {}
                tokens = used.input_tokens, used.output_tokens, used.cache_read_tokens, used.cache_write_tokens
                billed = details.get("cost") if self._connection.provider.id == "openrouter" else None
                cost = None if billed is None else float(billed)
                self._meter.book(self._connection, tokens, cost, "finish_reason" in details, self._purpose)
