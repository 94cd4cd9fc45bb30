"""What the prompt deck needs of an open Studio: its view and its uploads."""

from ...core.operations.declaration import WIDGET, operation
from ...core.session.part import SessionPart
from ...core.session.uploads import Key, Uploads
from ..chat.chat_panel import ChatPanel
from .deck import Deck
from .preview import PromptPreview, preview


class DeckPanel(SessionPart):
    @operation("preview_prompt", "host", via=WIDGET, slow=True)
    def preview(self, request: str) -> PromptPreview:
        """What the chat would send first for this request. Nothing is sent."""
        return preview(self.session.scope.design, request, None, self.session.part(ChatPanel).looking_at())

    @operation("lorebook_from_upload", "host", via=WIDGET, slow=True)
    def lorebook(self, key: Key, name: str) -> int:
        """Add an uploaded lorebook's entries to the deck. Return how many were new."""
        return self.session.workspace.part(Deck).take_lorebook(self.session.part(Uploads).take(key), name)
