import asyncio
import base64
import io
import json
import os
import tomllib

import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from PIL import Image

from design_studio_nb import AccessError, ConflictError, InvalidInputError, NotFoundError
from design_studio_nb.editing.picker.selection import Pick, Selection
from design_studio_nb.handoff.coder import shared_selection
from design_studio_nb.handoff.coder.mcp_command import mcp_command
from design_studio_nb.mcp.setup import write_configuration
from design_studio_nb.mcp.tools import Toolbox, input_schema, offered
from tests.support.scripted_model import call, calls, say
from tests.support.sites import make_site


def test_the_official_client_designs_and_freezes(ws, model):
    model.play(calls(call("write_file", path="notes.md", content="n")), say("Noted."))

    async def work():
        command, *arguments = mcp_command(ws.path)
        server = StdioServerParameters(command=command, args=arguments, env=dict(os.environ))
        async with stdio_client(server) as streams, ClientSession(*streams) as client:

            async def use(tool, **given):
                result = await client.call_tool(tool, {"design": "shop", **given})
                return result.isError, [block.text if block.type == "text" else block for block in result.content]

            assert "Only the person can thaw" in (await client.initialize()).instructions
            names = {tool.name for tool in (await client.list_tools()).tools}
            assert {"list_files", "read_file", "write_file", "edit_file", "selection", "freeze", "history"} <= names
            assert not names & {"thaw", "purge", "adopt", "implement", "connect_model", "write", "allow_origin"}
            assert len(names) <= 38
            assert not (await client.call_tool("create", {"slug": "shop"})).isError

            _, (text, standing) = await use("read_file", path="js/app.js")
            assert (text, json.loads(standing)) == (
                ws["shop"].read("js/app.js"),
                {"stamp": ws["shop"].stamp, "freeze": None},
            )
            ws["shop"].write("js/app.js", "by hand")
            failed, (reason,) = await use("write_file", path="js/app.js", content="mine")
            assert (failed, "changed since" in reason) == (True, True)
            assert json.loads((await use("ask_design_agent", request="Take a note"))[1][0])["result"]["files"] == [
                "notes.md"
            ]
            assert json.loads((await use("freeze", note="Approved"))[1][0])["freeze"]["note"] == "Approved"
            assert (await use("write_file", path="a.txt", content="a"))[1][0].startswith("FrozenError")
            assert (await use("thaw"))[1][0].startswith("AccessError")

    asyncio.run(work())
    assert ws["shop"].frozen


def test_a_client_cannot_name_a_target_outside_the_workspace(ws, design, tmp_path):
    with pytest.raises(AccessError):
        Toolbox(ws).call("freeze", {"design": "shop", "target": str(tmp_path)})
    assert not design.frozen


def test_a_client_exports_only_to_a_new_file_in_the_workspace(ws, design):
    Toolbox(ws).call("export_design", {"design": "shop", "path": "out/shop.zip"})
    assert (ws.path / "out/shop.zip").read_bytes()[:2] == b"PK"
    for path, error in [("out/shop.zip", ConflictError), ("../shop.zip", AccessError), (".git/a.zip", AccessError)]:
        with pytest.raises(error):
            Toolbox(ws).call("export_design", {"design": "shop", "path": path})


def test_a_client_adds_images_and_nothing_that_only_claims_to_be_one(ws, design):
    def add(name, data):
        return Toolbox(ws).call("add_image", {"design": "shop", "name": name, "data": data})["result"]["path"]

    Image.new("RGB", (3, 2), "teal").save(file := io.BytesIO(), "PNG")
    data = base64.b64encode(file.getvalue()).decode()
    assert design.read_bytes(add("../../tea.png", data)) == file.getvalue()
    for name, content in [("a.png", "bm8gaW1hZ2U="), ("a.png", "not base64!"), ("a.js", data)]:
        with pytest.raises(InvalidInputError):
            add(name, content)
    assert [asset.path for asset in design.assets] == ["assets/images/tea.png"]


def test_an_unused_selection_expires(ws, design, monkeypatch):
    place = {"file": "html/index.html", "hash": design.hash("html/index.html"), "source": 10, "tag": "h1"}
    pick = Pick(**place, selector="h1", text="", styles={}, box={"x": 0, "y": 0, "width": 1, "height": 1})
    shared_selection.share(design, Selection(design, pick))
    assert shared_selection.delivery(design) == "waiting"
    monkeypatch.setattr(shared_selection, "EXPIRES_SECONDS", -1)
    assert shared_selection.delivery(design) == "expired"
    with pytest.raises(NotFoundError, match="select an element"):
        Toolbox(ws).call("selection", {"design": "shop"})


def test_set_up_keeps_what_a_clients_file_already_holds(tmp_path):
    files = {
        ".mcp.json": json.dumps({"mcpServers": {"other": {}}}).encode("utf-8-sig"),
        ".codex/config.toml": '# mine\nmodel = "m"\n',
        ".gemini/settings.json": "{ broken",
    }
    make_site(tmp_path, files)
    for client in ("claude", "codex", "jupyter-ai", "jupyter-ai"):
        write_configuration(client, tmp_path)
    assert list(json.loads((tmp_path / ".mcp.json").read_text())["mcpServers"]) == ["other", "design-studio"]
    codex = (tmp_path / ".codex/config.toml").read_text()
    assert codex.startswith(files[".codex/config.toml"])
    assert tomllib.loads(codex)["mcp_servers"]["design-studio"]["args"][-1] == str(tmp_path)
    assert len(json.loads((tmp_path / ".jupyter/mcp_settings.json").read_text())["mcp_servers"]) == 1
    assert (tmp_path / ".claude/skills/design-studio/SKILL.md").read_text().startswith("---\nname: design-studio")
    with pytest.raises(InvalidInputError, match="left alone"):
        write_configuration("gemini", tmp_path)


def test_styles_are_listed_before_any_design_exists(ws):
    schemas = {entry.name: input_schema(entry) for entry in offered()}
    assert "design" not in schemas["styles"]["properties"]
    assert "design" in schemas["apply_style"]["required"]
    styles = Toolbox(ws).call("styles", {"query": "swiss"})["result"]
    assert styles[0]["id"] == "swiss"
    assert Toolbox(ws).call("styles", {"query": "swiss", "design": "shop"})["result"] == styles
