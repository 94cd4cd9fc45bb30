"""The parts of an open Studio. A part may use those before it while it is being made."""

from .agent.chat.chat_panel import ChatPanel
from .agent.chat.other_kernel_panel import OtherKernelPanel
from .agent.deck.deck_panel import DeckPanel
from .agent.designer.directions_panel import DirectionsPanel
from .agent.reviews.reviews_panel import ReviewsPanel
from .apps.apps_panel import AppsPanel
from .checks.checks_panel import ChecksPanel
from .core.assets.assets_panel import AssetsPanel
from .core.designs.designs_panel import DesignsPanel
from .core.extensions.extensions_panel import ExtensionsPanel
from .core.language_panel import LanguagePanel
from .core.pages.pages_panel import PagesPanel
from .core.preview.comm_loader import CommLoader
from .core.preview.live_updates import LiveUpdates
from .core.session.chunks import Chunks
from .core.session.part import SessionPart
from .core.session.stored_state import StoredState
from .core.session.uploads import Uploads
from .data.data_panel import DataPanel
from .data.variables.variables_panel import VariablesPanel
from .editing.changes.changes_panel import ChangesPanel
from .editing.comments.comments_panel import CommentsPanel
from .editing.edit.edit_panel import EditPanel
from .editing.files.files_panel import FilesPanel
from .editing.picker.picker_panel import PickerPanel
from .editing.picker.query_panel import QueryPanel
from .export.export_panel import ExportPanel
from .handoff.activity.activity_panel import ActivityPanel
from .handoff.coder.coder_panel import CoderPanel
from .handoff.freeze.freeze_panel import FreezePanel
from .handoff.project.project_panel import ProjectPanel
from .handoff.terminal.terminal_panel import TerminalPanel
from .reports.reports_panel import ReportsPanel
from .skins.skins_panel import SkinsPanel
from .styles.styles_panel import StylesPanel
from .workflows.workflows_panel import WorkflowsPanel

SESSION_PARTS: tuple[type[SessionPart], ...] = (
    LiveUpdates,
    CommLoader,
    Chunks,
    Uploads,
    StoredState,
    LanguagePanel,
    DesignsPanel,
    PagesPanel,
    AssetsPanel,
    ExtensionsPanel,
    StylesPanel,
    DataPanel,
    VariablesPanel,
    ReportsPanel,
    PickerPanel,
    QueryPanel,
    EditPanel,
    FilesPanel,
    ChangesPanel,
    CommentsPanel,
    ChecksPanel,
    ExportPanel,
    ChatPanel,
    OtherKernelPanel,
    DirectionsPanel,
    DeckPanel,
    ReviewsPanel,
    SkinsPanel,
    FreezePanel,
    ProjectPanel,
    CoderPanel,
    TerminalPanel,
    ActivityPanel,
    AppsPanel,
    WorkflowsPanel,
)
