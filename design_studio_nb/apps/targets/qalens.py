"""An Android Compose app with the QaLens debug SDK, read through the workbench's MCP server."""

import os
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from PIL import Image

from ...environment import build_environment
from ...errors import AccessError, InvalidInputError, NotFoundError, UnavailableError
from ..node import Node
from ..screen import Screen
from .connections import QaLensConnection
from .gradle import GradleCommand
from .target import ConnectionLostError, Target
from .tool_server import ToolServer

START_SECONDS = 20.0
PAGE = 100
MAX_OFFSET = 1000
_ADVICE = "Update QaLens, and use the script and access file that its workbench shows."
_BLANK = (236, 236, 240)
_LONGEST_SIDE = 8192


class QaLensTarget(Target):
    title = server_name = "QaLens"

    def __init__(self, connection: QaLensConnection) -> None:
        self._connection = connection
        self._server: ToolServer | None = None

    def open(self, launch: bool) -> None:
        script, access = self._connection.script, self._connection.access_file
        if not self._connection.enabled:
            raise AccessError("QaLens is off. Turn it on in the connection first.")
        for path, what in ((script, "mcp_server.py"), (access, "access file")):
            if not os.path.isfile(path):
                raise NotFoundError(
                    f"QaLens's {what} is not at {path!r}. Enable MCP access in its workbench, which shows it."
                )
        command = GradleCommand(
            [sys.executable, script, "--access-file", access], Path(script).parent, build_environment()
        )
        self._server = ToolServer("QaLens", command, _ADVICE)
        self._server.wait_until_ready(START_SECONDS, ("qalens_screen", "qalens_tree"))

    def read(self) -> Screen:
        assert self._server is not None
        try:
            return self._read(self._server)
        except (KeyError, TypeError, ValueError, AttributeError, ZeroDivisionError):
            raise InvalidInputError(f"QaLens returned a screen of an unknown shape. {_ADVICE}") from None
        except UnavailableError as error:
            if "revoked" not in str(error):
                raise
            self.close()  # The server reads its access file only once.
            raise ConnectionLostError(str(error)) from None

    def ping(self) -> None:
        if self._server:
            self._server.check()

    def close(self) -> None:
        if self._server:
            self._server.close()

    def _read(self, server: ToolServer) -> Screen:
        summary, rows = server.json("qalens_screen"), []
        offset: int | None = 0
        while offset is not None and offset <= MAX_OFFSET:
            page = server.json("qalens_tree", snapshotId=summary["snapshotId"], offset=offset, limit=PAGE)
            rows += page["nodes"]
            offset = page["nextOffset"] if (page.get("nextOffset") or 0) > offset else None
        viewport, omitted = summary["viewport"], summary.get("omittedNodes")
        warning = f"QaLens left out {omitted} elements." if omitted else None
        try:
            picture = server.picture("qalens_screenshot")
        except ConnectionLostError:
            raise
        except UnavailableError as error:  # Screenshots are a separate permission, and the tree is of use alone.
            width, height = (min(round(viewport[side]), _LONGEST_SIDE) for side in ("width", "height"))
            picture, warning = Image.new("RGB", (width, height), _BLANK), str(error)
        nodes = _nodes(rows, viewport.get("originX", 0), viewport.get("originY", 0))
        name = str(summary.get("screen") or summary.get("route") or summary.get("package") or "")
        return Screen(picture, nodes, picture.width / viewport["width"], name, warning=warning)


def _nodes(rows: list[dict[str, Any]], x: float, y: float) -> list[Node]:
    """Rows name their parents, and come in any order."""
    known, children = {row["id"] for row in rows}, defaultdict(list)
    for row in reversed(rows):
        children[row["parentId"] if row.get("parentId") in known else None].append(row)
    nodes: list[Node] = []
    waiting: list[tuple[dict[str, Any], int | None]] = [(row, None) for row in children.pop(None, [])]
    while waiting:
        row, parent = waiting.pop()
        box, actions, label = row.get("bounds") or {}, row.get("actions") or [], str(row.get("label") or "")
        left, right = (round(box.get(side, x) - x) for side in ("left", "right"))
        top, bottom = (round(box.get(side, y) - y) for side in ("top", "bottom"))
        nodes.append(
            Node(
                parent,
                str(row.get("role") or "Node"),
                (left, top, right, bottom),
                text=label,
                id=str(row.get("tag") or ""),
                clickable="tap" in actions,
                editable="type" in actions,
                scrollable="scroll" in actions,
                enabled=row.get("enabled") is not False,
                password=label == "[protected]",
            )
        )
        waiting += [(child, len(nodes) - 1) for child in children.pop(row["id"], [])]
    return nodes
