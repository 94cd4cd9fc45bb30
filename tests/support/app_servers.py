"""MCP servers on stdio in the published shapes of Compose Hot Reload and QaLens. Files in the folder steer them."""

import base64
import io
import json
import os
import sys
from pathlib import Path

from PIL import Image, ImageDraw


class Refusal(Exception):
    pass


def serve(tools):
    for message in map(json.loads, sys.stdin):
        method, given = message.get("method"), message.get("params") or {}
        if method == "initialize":
            about = {"name": "fake", "version": "1"}
            result = {"protocolVersion": given["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": about}
        elif method == "tools/list":
            offered = [name for name in tools if not Path(f"without-{name}").exists()]
            result = {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in offered]}
        elif method == "tools/call":
            if Path(f"silent-{given['name']}").exists():
                continue
            result = _call(tools, given["name"], given.get("arguments") or {})
        else:
            continue
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)


def _call(tools, name, arguments):
    with open("calls", "a") as calls:
        print(json.dumps([name, arguments]), file=calls)
    try:
        value = tools[name](**arguments)
    except Refusal as refusal:
        return {"content": [{"type": "text", "text": str(refusal)}], "isError": True}
    if isinstance(value, Image.Image):
        value.save(png := io.BytesIO(), "PNG")
        return {
            "content": [{"type": "image", "mimeType": "image/png", "data": base64.b64encode(png.getvalue()).decode()}]
        }
    return {"content": [{"type": "text", "text": value if isinstance(value, str) else json.dumps(value)}]}


def recorded(folder, name):
    return [given for tool, given in map(json.loads, (folder / "calls").read_text().splitlines()) if tool == name]


def _window():
    picture = Image.new("RGB", (640, 400), "#fbfaf5")
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((20, 20, 180, 60), 8, "#2f6f4f")
    pen.text((60, 30), "Pay now", "white", font_size=18)
    return picture


def compose():
    import psutil

    def node(number, x, y, width, height, **rest):
        return {"id": number, "bounds": {"x": x, "y": y, "width": width, "height": height}, **rest}

    def status():
        pid = Path("app.pid")
        if not (pid.exists() and pid.read_text() and psutil.pid_exists(int(pid.read_text()))):
            return {"connected": False}
        if Path("broken").exists():
            return {"connected": True, "reloadState": "failed", "lastError": "Unresolved reference: Txet"}
        return {"connected": True, "reloadState": reloading.pop() if reloading else "ok"}

    def reload(timeout_seconds=None):
        reloading.append("reloading")
        return {"status": "reloading"}

    def scroll(nodeId, deltaX=0, deltaY=0):
        if nodeId != 7:
            raise Refusal(f"Node {nodeId} does not scroll")
        return done

    reloading, done = [], {"success": True}
    field = node(8, 20, 150, 200, 30, actions=["onClick", "onLongClick"], testTag="note")
    children = [
        node(5, 20, 20, 160, 40, role="Button", text="Pay now", testTag="PAY", actions=["onClick"]),
        node(6, 20, 80, 200, 30, editableText="hunter2-secret", password=True, actions=["onClick"]),
        node(7, 0, 140, 640, 260, children=[field]),
    ]
    Path("server.pid").write_text(str(os.getpid()))
    serve(
        {
            "status": status,
            "reload": reload,
            "restart": lambda timeout_seconds=None: done,
            "list_windows": lambda: [{"id": "w", "title": "Tea desk", "x": 0, "y": 0, "width": 640, "height": 400}],
            "get_ui_error": lambda: {"hasError": False},
            "get_logs": lambda limit=None: "Brewing",
            "take_screenshot": _window,
            "get_semantic_tree": lambda: node(1, 0, 0, 640, 400, children=children),
            "click": lambda nodeId: done,
            "type_text": lambda nodeId, text: done,
            "scroll": scroll,
            "resize_window": lambda width, height: done,
        }
    )


def qalens():
    def row(name, parent, top, **rest):
        bounds = {"left": 40, "top": top, "right": 360, "bottom": top + 80}
        return {
            "id": name,
            "parentId": parent,
            "tag": "",
            "role": "",
            "label": "",
            "actions": [],
            "bounds": bounds,
        } | rest

    def tree(snapshotId, offset=0, limit=40):
        assert (snapshotId, limit <= 100) == ("abc", True)
        following = offset + limit if offset + limit < len(rows) else None
        return summary | {"matches": len(rows), "nodes": rows[offset : offset + limit], "nextOffset": following}

    def screenshot():
        if Path("no-screenshots").exists():
            raise Refusal("Enable masked screenshot access in the workbench first.")
        return _window()

    assert sys.argv[1] == "--access-file"
    summary = {"snapshotId": "abc", "package": "com.example.tea", "screen": "Home", "route": "home", "omittedNodes": 0}
    summary["viewport"] = {"width": 1280, "height": 800, "originX": 0, "originY": 0}
    rows = [row(f"filler-{number}", "root", 600) for number in range(120)]
    rows += [row("pay", "root", 40, tag="PAY", role="Button", label="Pay now", actions=["tap"])]
    rows += [row("pin", "root", 200, label="[protected]", actions=["type"]), row("root", "", 0, bounds={})]
    serve({"qalens_screen": lambda: summary, "qalens_tree": tree, "qalens_screenshot": screenshot})
