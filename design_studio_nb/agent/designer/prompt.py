"""The parts of a turn's first request, shared by the turn itself and by the deck's preview of it."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.design import BaseDesign
from ...core.operations.operation import Operation
from ...core.workspace import BaseWorkspace
from ...data.sharing.permits import Permit
from ..chat.chat import Chat
from ..chat.storage import Clock, Memory
from ..deck.deck import Deck
from .guidance import evident_topics, guides

if TYPE_CHECKING:
    from ..deck.prompt_builder import PromptBuilder


def design_instructions() -> str:
    """With the tools, this is the prefix that providers cache, so nothing in it depends on the design or the chat."""
    return Path(__file__).with_name("instructions.md").read_text(encoding="utf-8") + "\n" + guides(["design"])


def agent_operations(workspace: BaseWorkspace, permits: Iterable[Permit] = ()) -> list[Operation]:
    """`query_data` comes only with a permit for it. The list, and so the cached prefix, changes only when that does."""
    left_out = () if any(permit.queries for permit in permits) else ("query_data",)
    offered = (entry for entry in workspace.operations().values() if entry.allows("agent", "edit"))
    return [entry for entry in offered if entry.name not in left_out]


def last_memory(design: BaseDesign, before: str | None) -> Memory | None:
    chat = design.part(Chat).stored
    return next(filter(None, map(chat.memory, chat.turns(before))), None)


def prompt_builder_for(
    design: BaseDesign, request: str, before: str | None, memory: Memory | None, project: str | None = None
) -> "PromptBuilder":
    from ..deck.prompt_builder import PromptBuilder

    earlier = design.part(Chat).stored.recalled(before, project)
    return PromptBuilder(
        design.workspace.part(Deck).state, request, earlier, memory.clock if memory else Clock(), design.id
    )


def user_prompt(design: BaseDesign, context: str, request: str, parked: str | None = None) -> str:
    """Only the latest request carries the context and the guides."""
    context = "\n\n".join(filter(None, [guides(evident_topics(design, f"{request}\n{parked or ''}")), context]))
    return "\n\n".join(filter(None, [f"<context>\n{context}\n</context>", request, parked]))
