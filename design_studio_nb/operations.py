"""Every class that declares operations, and where a call finds its instance.

The groups import their features when they are first needed, so that a command loads little more than it uses.
"""

from collections.abc import Callable
from functools import cache

from .core.assets.assets import Assets
from .core.designs.alternatives import Alternatives
from .core.designs.library import Library
from .core.extensions.extensions import Extensions, extensions
from .core.files import TrackedFiles
from .core.fonts.fonts import FontPreviews, Fonts
from .core.history import History
from .core.icons.icons import Icons
from .core.operations.operation import Operation, Owner
from .core.pages.pages import Pages


def _design_part(kind: type) -> Owner:
    return Owner(kind, lambda scope: scope.design.part(kind), needs_design=True)


def _workspace_part(kind: type) -> Owner:
    return Owner(kind, lambda scope: scope.workspace.part(kind), needs_design=False)


def _caller_part(kind: type) -> Owner:
    """The caller brings the instance: a Studio its panels, and a model its tools."""
    return Owner(kind, lambda scope: scope.part(kind), needs_design=True)


def _stateless(kind: type) -> Owner:
    return Owner(kind, lambda _: kind(), needs_design=False)


def _core() -> list[Owner]:
    from .workspace import Workspace

    return [
        Owner(Workspace, lambda scope: scope.workspace, needs_design=False),
        Owner(TrackedFiles, lambda scope: scope.design, needs_design=True),
        Owner(History, lambda scope: scope.design.history, needs_design=True),
        Owner(Pages, lambda scope: scope.design.pages, needs_design=True),
        Owner(Extensions, lambda _: extensions, needs_design=False),
        _design_part(Assets),
        _design_part(Fonts),
        *map(_stateless, (FontPreviews, Icons)),
        _design_part(Alternatives),
        _workspace_part(Library),
    ]


def _usage() -> list[Owner]:
    from .agent.usage.usage import WorkspaceUsage

    return [_workspace_part(WorkspaceUsage)]


def _styles() -> list[Owner]:
    from .styles.catalogue import Styles
    from .styles.presets import Identity, Presets
    from .styles.styling import Styling

    return [*map(_stateless, (Styles, Presets)), *map(_design_part, (Styling, Identity))]


def _data() -> list[Owner]:
    from .data.dashboard.dashboard import Dashboards
    from .data.data import Data
    from .data.variables.dropped_files import DroppedFiles
    from .data.variables.variables import Variables
    from .reports.linked_notebook import LinkedNotebook

    return list(map(_design_part, (Data, Variables, DroppedFiles, Dashboards, LinkedNotebook)))


def _editing() -> list[Owner]:
    from .editing.changes.changes import Changes
    from .editing.edit.knobs import Knobs
    from .editing.edit_request import EditRequest
    from .editing.elements import Elements
    from .editing.files.editor import FileEditor
    from .editing.files.files_panel import shown_folder

    return [
        *map(_design_part, (Elements, Knobs, EditRequest)),
        Owner(FileEditor, lambda scope: FileEditor(shown_folder(scope)), needs_design=True),
        Owner(Changes, lambda scope: Changes.on(shown_folder(scope)), needs_design=True),
    ]


def _checks_and_export() -> list[Owner]:
    from .checks.checks import Checks
    from .checks.thumbnails import Thumbnails
    from .export.export import Exports
    from .export.ship import Shipping

    checks = Owner(Checks, lambda scope: scope.parts.get(Checks) or scope.design.part(Checks), needs_design=True)
    return [checks, _workspace_part(Thumbnails), _design_part(Exports), _design_part(Shipping)]


def _workflows() -> list[Owner]:
    from .workflows.workflows import Workflows

    return [Owner(Workflows, lambda scope: Workflows(scope.workspace, scope.access), needs_design=False)]


def _agent() -> list[Owner]:
    from .agent.chat.chat import Chat, VisibleChat
    from .agent.chat.comments import SendableComments
    from .agent.chat.mcp_request import McpRequests
    from .agent.chat.search import ChatSearch
    from .agent.deck.deck import Deck
    from .agent.designer.guidance import Guidance
    from .agent.designer.turn_tools import TurnTools
    from .agent.file_tools import FileTools
    from .agent.models.models import Models
    from .agent.models.vision_status import Vision
    from .agent.notebook.proposals import Proposals
    from .agent.notebook.turn_sight import TurnSight
    from .agent.reviews.reviews import Reviews
    from .agent.settings_form import SettingsForm
    from .skins.skins import Skins

    return [
        *map(_design_part, (Chat, SendableComments, McpRequests, Reviews)),
        *map(_workspace_part, (Deck, Models, Skins)),
        *map(_caller_part, (FileTools, TurnTools, TurnSight, Proposals)),
        *map(_stateless, (Vision, SettingsForm, Guidance)),
        Owner(VisibleChat, VisibleChat, needs_design=True),
        Owner(
            ChatSearch,
            lambda scope: ChatSearch(scope.workspace, scope.access == "host", scope.interface == "widget"),
            needs_design=False,
        ),
    ]


def _handoff() -> list[Owner]:
    from .agent.file_tools import FileTools
    from .handoff.coder.builder import Builder
    from .handoff.coder.coder import Coder
    from .handoff.coder.shared_selection import SharedSelection
    from .handoff.freeze.freeze import Handoff
    from .handoff.terminal.terminal import Terminal

    return [
        *map(_design_part, (Coder, Terminal)),
        _caller_part(Builder),
        Owner(Handoff, lambda scope: Handoff(scope.design, trusted=scope.access == "host"), needs_design=True),
        Owner(SharedSelection, lambda scope: SharedSelection(scope.design, scope.part(FileTools)), needs_design=True),
    ]


def _apps() -> list[Owner]:
    from .apps.mcp_tools import AppTools

    return [_design_part(AppTools)]


def _session() -> list[Owner]:
    from .core.session.session import Session
    from .session_parts import SESSION_PARTS

    return [_caller_part(Session), *map(_caller_part, SESSION_PARTS)]


_GROUPS = (_core, _usage, _styles, _workflows, _editing, _data, _checks_and_export, _agent, _handoff, _apps, _session)
"""Those that are quick to import come first."""


@cache
def _operations_of(group: Callable[[], list[Owner]]) -> list[Operation]:
    return [entry for owner in group() for entry in owner.operations()]


@cache
def table() -> dict[str, Operation]:
    """Every operation, by name."""
    found: dict[str, Operation] = {}
    for entry in (entry for group in _GROUPS for entry in _operations_of(group)):
        if found.setdefault(entry.name, entry) is not entry:
            raise TypeError(f"Two operations are named {entry.name}.")
    return dict(sorted(found.items()))


def table_with(name: str) -> dict[str, Operation]:
    """Only the operation of that name, loading no group after its own. If there is none, the whole table."""
    named = (entry for group in _GROUPS for entry in _operations_of(group) if entry.name == name)
    return {name: entry} if (entry := next(named, None)) else table()
