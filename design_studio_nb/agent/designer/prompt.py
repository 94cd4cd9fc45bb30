"""The parts of a turn's first request, shared by the turn itself and by the deck's preview of it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ... import settings
from ...core.operations.table import Operation, table
from ...editing.element import Element
from ..chat.storage import Clock, Memory
from ..file_tools import FileTools
from ..models.providers import configured
from .briefing import briefing

if TYPE_CHECKING:
    from ...design import Design
    from ..deck.prompt_builder import PromptBuilder


@dataclass(frozen=True)
class PromptMessage:
    role: str
    text: str


@dataclass(frozen=True)
class PromptPreview:
    """`knowledge` names the entries that came in, and `options` are the sampling and effort settings."""

    messages: list[PromptMessage]
    tools: list[str]
    options: dict[str, Any]
    knowledge: list[str]
    warnings: list[str]

    @property
    def system(self) -> str:
        return self.messages[0].text

    @property
    def user(self) -> str:
        return self.messages[-1].text

    def __repr__(self) -> str:
        return "\n\n".join([*self.warnings, *(f"[{item.role}]\n{item.text}" for item in self.messages)])


def agent_operations() -> list[Operation]:
    return [entry for entry in table().values() if entry.allows("agent", "edit")]


def last_memory(design: "Design", before: str | None) -> Memory | None:
    chat = design.chat.stored
    return next(filter(None, map(chat.memory, chat.turns(before))), None)


def prompt_builder_for(design: "Design", request: str, before: str | None, memory: Memory | None) -> "PromptBuilder":
    from ..deck.prompt_builder import PromptBuilder

    earlier = design.chat.stored.turns(before)
    return PromptBuilder(design.workspace.deck.state, request, earlier, memory.clock if memory else Clock(), design.id)


def user_prompt(context: str, request: str, parked: str | None = None) -> str:
    return "\n\n".join(filter(None, [f"<context>\n{context}\n</context>", request, parked]))


def preview(design: "Design", request: str, element: Element | None, view: str | None) -> PromptPreview:
    from ..llm.deck import effort, transcript
    from ..llm.history import earlier_messages
    from ..llm.loop import context_size, instructions
    from ..llm.models import build

    chosen, chat, memory = settings.load(), design.chat.stored, last_memory(design, None)
    connection = configured(chosen) if chosen.model else None
    request = design.workspace.deck.rewrite(request.strip())
    prompt_builder = prompt_builder_for(design, request, None, memory)
    hand, off = prompt_builder.deal(), prompt_builder.tools_off()
    earlier = earlier_messages(chat, chat.turns(), context_size(chosen, build(connection) if connection else None))
    prompt = user_prompt(briefing(FileTools(design), memory, element, view), request)
    messages = [("system", hand.system(instructions())), *transcript(earlier), ("user", hand.user(prompt))]
    return PromptPreview(
        [PromptMessage(*message) for message in messages],
        [entry.name for entry in agent_operations() if entry.name not in off],
        {**(effort(connection, chosen) if connection else {}), **hand.sampling},
        hand.knowledge,
        hand.warnings,
    )
