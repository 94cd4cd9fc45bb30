"""What the design agent would send first for a request, without sending it."""

from dataclasses import dataclass
from typing import Any

from ... import settings
from ...core.design import BaseDesign
from ...data.data import Data
from ...editing.element import Element
from ..chat.chat import Chat
from ..designer.briefing import briefing, quote_data_page
from ..designer.prompt import agent_operations, design_instructions, last_memory, prompt_builder_for, user_prompt
from ..file_tools import FileTools
from ..models.providers import configured
from ..models.server_facts import served_context
from ..notebook.turn_sight import shared_briefing
from ..tools import AgentTool
from .deck import Deck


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


def preview(design: BaseDesign, request: str, element: Element | None, view: str | None) -> PromptPreview:
    from ..llm.deck import effort, transcript
    from ..llm.history import earlier_messages, room_in_ollama
    from ..llm.loop import context_size
    from ..llm.models import build

    chosen, chat, memory = settings.load(), design.part(Chat).with_sight(), last_memory(design, None)
    connection = configured(chosen) if chosen.model else None
    request = design.workspace.part(Deck).rewrite(request.strip())
    prompt_builder = prompt_builder_for(design, request, None, memory)
    hand, off = prompt_builder.deal(), prompt_builder.tools_off()
    offered = agent_operations(design.workspace, design.part(Data).permits)
    tools = [AgentTool.described(entry) for entry in offered if entry.name not in off]
    served = served_context(connection) if connection else None
    room = room_in_ollama(served, design_instructions(), tools) if served else None
    earlier = earlier_messages(chat.recalled(), context_size(chosen, build(connection) if connection else None, room))
    page = "" if element else quote_data_page(design, FileTools(design), view)
    context = [briefing(design, FileTools(design), memory, element, view), page, shared_briefing(design)]
    prompt = user_prompt(design, "\n\n".join(filter(None, context)), request)
    messages = [("system", hand.system(design_instructions())), *transcript(earlier), ("user", hand.user(prompt))]
    return PromptPreview(
        [PromptMessage(*message) for message in messages],
        [tool.name for tool in tools],
        {**(effort(connection, chosen) if connection else {}), **hand.sampling},
        hand.knowledge,
        hand.warnings,
    )
