"""A workspace and a user folder that hold one of each stored file, and plausible arguments for any operation."""

import base64
import io
import socket
import subprocess

from PIL import Image

from design_studio_nb import settings
from design_studio_nb.agent.chat.ask_once import ask_once
from design_studio_nb.core.session.session import Session
from design_studio_nb.operations import table
from design_studio_nb.session_parts import SESSION_PARTS
from tests.support.notebooks import code, markdown, result, write_notebook
from tests.support.scripted_model import call, calls, say


def seal(monkeypatch, folder):
    """Whatever an operation is given, it reaches no host and starts no program, and relative paths stay in `folder`."""

    def refuse(*_, **__):
        raise PermissionError(13, "The test allows no connection and no program")

    for owner, name in [(socket.socket, "connect"), (socket, "getaddrinfo"), (subprocess.Popen, "_execute_child")]:
        monkeypatch.setattr(owner, name, refuse)
    (inner := folder / "a" / "b").mkdir(parents=True)
    for name, value in {"PATH": "", "HOME": str(inner), "DESIGN_STUDIO_BROWSER": "no-browser"}.items():
        monkeypatch.setenv(name, value)
    for name in ("DESIGN_STUDIO_MODEL", "DESIGN_STUDIO_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(inner)


def picture(colour="teal"):
    Image.new("RGB", (8, 8), colour).save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def pick_heading(design):
    page, node = design.element("h1").locate()
    pick = {"file": "html/index.html", "hash": design.hash("html/index.html"), "source": page.number(node), "tag": "h1"}
    return pick | {"selector": "h1", "text": "", "styles": {}, "box": {"x": 0, "y": 0, "width": 1, "height": 1}}


def populate(ws, model):
    """Use the design "shop" in every way that stores something. Return arguments that suit it, by parameter name."""
    design = ws.create("shop")
    session = Session(ws, "host", lambda _: None, SESSION_PARTS)
    session.open("shop")
    model.play(calls(call("write_file", path="a.txt", content="x")), say("Done"))
    turn = ask_once(design, "Add a file").wait().turn.id
    session.call("accept_changes", {"ids": [next(iter(design.changes)).id]})
    design.assets.add_bytes(picture(), "logo.png")
    design.pages.create("cart")
    design.edit_request.save("Later")
    comment = design.comments.add("h1", "Note")
    session.call("select", {"pick": (pick := pick_heading(design))})
    preset, _ = (session.call(name, {"name": "Brand"}) for name in ("save_preset", "save_style"))
    settings.update(agent_instructions="Be brief")
    ws.deck.add_knowledge("Prices are in euros")
    ws.workflows.create("flow").add("fork", title="Copy")
    skin = ws.skins.import_bytes(design.read_bytes("css/token.css"), "Paper").id
    design.export(ws.path / "site.zip")
    (ws.path / "photo.png").write_bytes(picture("red"))
    write_notebook(ws.path / "analysis.ipynb", markdown("# Sales"), code("1", result({"text/plain": "1"})))
    design.fork("Final").freeze()
    ws.delete(ws.create("old").slug)
    session.close()
    return {
        **dict.fromkeys(["request", "text", "new", "content", "alt", "note"], "Words"),
        **dict.fromkeys(["rows", "columns", "width", "height"], 300),
        **{side: {"slug": "shop"} for side in ("first", "second")},
        "changes": {"repair_rounds": 1},
        "data": base64.b64encode(picture()).decode(),
        "file": "html/index.html",
        "id": comment.id,
        "name": "other",
        "notebook": "analysis.ipynb",
        "old": "body",
        "origin": "https://fonts.example",
        "page": "cart",
        "path": "css/style.css",
        "pick": pick,
        "preset": preset["id"],
        "revision": "r2",
        "selector": "h1",
        "skin": skin,
        "slug": "shop",
        "source": str(ws.path / "photo.png"),
        "style": next(iter(ws.styles)).id,
        "suffix": ".zip",
        "title": "Other",
        "turn": turn,
        "viewport": "phone",
        "workflow": "flow",
        "workspace": str(ws.path),
    }


def _plain(schema, definitions):
    """The simplest value that fits a JSON schema."""
    schema = definitions.get(schema.get("$ref", "").rpartition("/")[2], schema)
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return _plain(options[0], definitions)
    if "enum" in schema or "const" in schema:
        return schema.get("const") or schema["enum"][0]
    if schema.get("type") == "object":
        return {name: _plain(schema["properties"][name], definitions) for name in schema.get("required", ())}
    if schema.get("type") == "array":
        return [_plain(item, definitions) for item in schema.get("prefixItems", ())]
    return {"integer": schema.get("minimum", 0), "number": 1, "boolean": True}.get(schema.get("type"), "x")


def plausible_calls(valid_arguments, interface="widget"):
    """Each operation's name with its required arguments. Those that remove what the others need come last."""
    found = {}
    for name, entry in table().items():
        if interface in entry.via:
            schema = entry.arguments.model_json_schema()
            found[name] = {
                key: valid_arguments.get(key, value) for key, value in _plain(schema, schema.get("$defs", {})).items()
            }
    own = {"create": {"slug": "new"}, "create_page": {"id": "new"}, "add_example": {"name": "landing"}}
    own |= {name: {"slug": "old"} for name in ("undelete", "purge")}
    own |= {name: {"path": "assets/images/logo.png"} for name in ("describe_asset", "delete_asset", "asset_picture")}
    own |= {name: {"name": "flow"} for name in ("open_workflow", "delete_workflow", "remove_step")}
    own |= {"save_file": {"path": "new.css", "base": ""}, "upload": {"offset": 0}}
    own |= {"ship": {"folder": "site.zip"}}  # It is refused, which spares every caller a trial start.
    own |= {"correct_preset": {"token": "--bg"}}
    last = ["freeze", "thaw", "remove", "restore", "manage_in", "delete"]
    order = sorted(found, key=lambda name: (last.index(name) + 1 if name in last else 0, name.startswith("delete")))
    return {name: found[name] | own.get(name, {}) for name in order}
