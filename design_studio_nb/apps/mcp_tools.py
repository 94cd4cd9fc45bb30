"""The running app as MCP tools. They take no address or path, so they reach only what the person connected."""

import base64
import json
from dataclasses import dataclass

from ..core.design import BaseDesign
from ..core.operations.declaration import operation
from ..errors import AccessError
from .app import App

LISTED_ELEMENTS = 200
CLAIMED_ELEMENTS = 10


@dataclass(frozen=True)
class SavedFrame:
    png: str
    path: str
    revision: str


class AppTools:
    def __init__(self, design: BaseDesign) -> None:
        self._app = design.part(App)

    @operation("read_app", "view", via=["mcp"], slow=True)
    def read(self, query: str = "") -> str:
        """Read the screen of the running Android or Compose app that the person connected, an element a line.
        With a `query` (class, text or id), only the matches, with their source."""
        from .request import describe_claim, describe_node

        screen = self._app.own_screen()
        found = [n for n in screen.search(query) if query or n.id or n.text or n.description or n.clickable]
        head = {"screen": screen.name, "size": screen.size, "elements": len(found), "warning": screen.warning}
        rows = [describe_node(node) for node in found[:LISTED_ELEMENTS]]
        for node, row in zip(found[:CLAIMED_ELEMENTS] if query else [], rows, strict=False):
            row["source"] = describe_claim(self._app.source(node))
        more = ["There are more. Give a query."] if len(found) > LISTED_ELEMENTS else []
        return "\n".join([*(json.dumps(row, ensure_ascii=False) for row in [head, *rows]), *more])

    @operation("capture_app", "edit", writes=True, via=["mcp"], slow=True)
    def capture(self, name: str | None = None) -> SavedFrame:
        """Take a screenshot of that running app, and save it under assets/images/app/."""
        if not self._app.shares_screenshots:
            raise AccessError(
                "A Compose screenshot may show other windows, so the person sees it first. Ask them to capture it in "
                "the App panel, or to allow agents' screenshots in the connection. `read_app` works without."
            )
        saved = self._app.capture(name)
        return SavedFrame(base64.b64encode(saved.png).decode(), saved.path, saved.snapshot.id)
