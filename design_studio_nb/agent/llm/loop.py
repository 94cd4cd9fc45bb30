"""One turn of the tool loop."""

import asyncio
import inspect
import threading
import time
from collections.abc import AsyncIterable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_ai import (
    Agent,
    AgentStreamEvent,
    CancellationToken,
    ModelMessage,
    ModelRequestContext,
    ModelResponse,
    RunCancelled,
    RunContext,
    RunTimedOut,
    RunUsage,
    Tool,
    ToolFailed,
    ToolReturn,
    UsageLimitExceeded,
    UsageLimits,
    UserContent,
)
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.models import Model

from ...errors import AgentError, FrozenError, StorageError, StudioError
from ...settings import Settings
from ..chat.storage import ChatStorage
from ..chat.turn import Turn
from ..deck.prompt_builder import PromptBuilder
from ..models.providers import Connection
from ..models.server_facts import served_context
from ..models.vision import Picture
from ..tools import EMPTY, AgentTool, is_empty
from ..usage.meter import Meter
from .deck import DeckCapability, effort
from .failures import explain, require_finished
from .finish import FinishEarly
from .history import DEFAULT_CONTEXT_TOKENS, earlier_messages, require_fit, room_in_ollama, shed_bulk
from .images import CaptureRecorder, ImagePresenter
from .metering import Metered
from .models import build
from .progress import REPORT_SECONDS, Progress
from .reasoning import ReasoningReplay
from .repair import FindingsReporter, listed, repair, unless_cancelled
from .waiting import Retrying

MAX_REQUESTS = 60


@dataclass(frozen=True)
class LoopInput:
    turn: Turn
    chat: ChatStorage
    instructions: str
    prompt: str
    tools: Sequence[AgentTool]
    connection: Connection
    settings: Settings
    progress: Progress
    cancelled: threading.Event
    prompt_builder: PromptBuilder
    meter: Meter
    pictures: Sequence[Picture] = ()
    record_capture: CaptureRecorder | None = None


@dataclass
class _Guard(AbstractCapability[None]):
    context_tokens: int

    async def process_history(self, ctx: RunContext[None], messages: list[ModelMessage]) -> list[ModelMessage]:
        return shed_bulk(messages, self.context_tokens)

    async def after_model_request(
        self, ctx: RunContext[None], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        require_finished(response)
        return response


@dataclass
class _OllamaLimit(AbstractCapability[None]):
    """Any other server refuses a request that is too long."""

    room: int
    served: int

    async def before_model_request(
        self, ctx: RunContext[None], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        require_fit(request_context.messages, self.room, self.served)
        return request_context


def context_size(settings: Settings, model: Model | None, room: int | None = None) -> int:
    """`room` is what the server is known to have, which no setting can raise."""
    wanted = settings.context_tokens or room or (model and model.context_window) or DEFAULT_CONTEXT_TOKENS
    return min(wanted, room or wanted)


def converse(job: LoopInput, new_findings: Callable[[], list[str]] | None = None) -> bool:
    """Run the turn on this thread. Return False if it was cancelled.

    `new_findings` says what the turn has broken so far. Without it there are no repair rounds.
    """
    try:
        return asyncio.run(_converse(job, new_findings))
    except RunTimedOut:
        raise AgentError(
            f"The turn was stopped after {job.settings.turn_timeout:g} s. Ask for less, or raise turn_timeout."
        ) from None
    except RunCancelled:
        return False
    except UsageLimitExceeded:
        raise AgentError(f"The turn was stopped after {MAX_REQUESTS} model requests. Ask for a smaller step.") from None
    except Exception as error:
        raise explain(error, job.connection) from None  # The cause may hold the key.


async def _converse(job: LoopInput, new_findings: Callable[[], list[str]] | None) -> bool:
    model, usage, token = Retrying(build(job.connection), job.connection), RunUsage(), CancellationToken()
    limit = await _ollama_limit(job)
    if job.cancelled.is_set():
        return False
    context_tokens = context_size(job.settings, model, limit.room if limit else None)
    deck = DeckCapability(job.prompt_builder, job.prompt, job.turn)
    sight = ImagePresenter(job.turn, job.settings, job.meter, job.record_capture)
    findings = FindingsReporter(new_findings if job.settings.repair_rounds else None, job.cancelled)
    finish = FinishEarly({tool.name for tool in job.tools if tool.reads})

    agent = Agent(
        Metered(model, job.connection, job.meter),
        deps_type=type(None),
        instructions=job.instructions,
        model_settings=effort(job.connection, job.settings) | {"cache": True},
        tools=[_tool(tool, sight, findings) for tool in job.tools],
        capabilities=[
            finish,
            _Guard(context_tokens),
            deck,
            *([limit] if limit else []),
            ReasoningReplay(model.wrapped),
        ],
        retries=3,
    )

    async def follow(_: RunContext[None], events: AsyncIterable[AgentStreamEvent]) -> None:
        async for event in events:
            model.heard()
            job.progress.show_wait(None)
            job.progress.take(event)

    async def tick() -> None:
        while not job.cancelled.is_set() and model.silence < job.settings.model_timeout:
            job.progress.show_wait(model.notice)
            job.progress.report()
            await asyncio.sleep(REPORT_SECONDS)
        token.cancel()

    earlier = earlier_messages(job.chat.recalled(job.turn.id, job.turn.project), context_tokens)
    messages: list[ModelMessage] = []
    deadline = time.monotonic() + job.settings.turn_timeout

    async def say(prompt: str | list[UserContent]) -> None:
        try:
            result = await agent.run(
                prompt,
                message_history=earlier + messages,
                event_stream_handler=follow,
                cancellation_token=token,
                timeout=max(deadline - time.monotonic(), 0.001),
                usage=usage,
                usage_limits=UsageLimits(request_limit=MAX_REQUESTS),
            )
        except RunCancelled as stop:
            if job.cancelled.is_set() or isinstance(stop, RunTimedOut):
                raise
            raise AgentError(
                f"{job.connection.server_name} sent nothing for {job.settings.model_timeout:g} s. "
                "Check the server and try again, or raise model_timeout if the model is just slow."
            ) from None
        finally:
            job.progress.show_wait(None)
        messages.extend(result.new_messages())

    ticking = asyncio.create_task(tick())
    try:
        async with agent:
            await say([job.prompt, *await sight.attached(job.pictures)] if job.pictures else job.prompt)
            if new_findings and job.settings.repair_rounds:
                job.meter.purpose = "repair"
                await repair(job, new_findings, say)
        return True
    finally:
        ticking.cancel()
        job.turn.usage = job.meter.usage


async def _ollama_limit(job: LoopInput) -> _OllamaLimit | None:
    if job.connection.provider.id != "ollama":
        return None
    job.progress.show_wait("Waiting for Ollama to load the model.")
    try:
        served = await unless_cancelled(
            lambda: served_context(job.connection, job.settings.model_timeout), job.cancelled
        )
    finally:
        job.progress.show_wait(None)
    tools = [tool for tool in job.tools if tool.name not in job.prompt_builder.tools_off()]
    return _OllamaLimit(room_in_ollama(served, job.instructions, tools), served) if served else None


def _tool(tool: AgentTool, sight: ImagePresenter, findings: FindingsReporter) -> Tool[None]:
    # It runs on the loop itself, so a cancelled turn leaves no write in flight behind it.
    async def call(**arguments: Any) -> Any:
        try:
            result = tool.call(arguments)
            if inspect.isawaitable(result):
                result = await result
            if tool.name == "capture":
                facts, seen = await sight.captured(result)
                return ToolReturn(facts + await findings.news(), content=seen or None)
            if tool.name == "check":
                return listed(result)
            return EMPTY if is_empty(result) else result
        except (FrozenError, StorageError):  # No other call can succeed either, so the turn ends.
            raise
        except StudioError as error:
            raise ToolFailed(str(error)) from error

    return Tool.from_schema(call, tool.name, tool.description, tool.schema, sequential=True, strict=False)
