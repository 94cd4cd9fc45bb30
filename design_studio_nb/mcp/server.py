"""Serves a workspace's tools on standard input and output."""

import asyncio
import json
import os
from pathlib import Path
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from ..errors import StudioError
from ..handoff.coder.mcp_command import RECEIPT_VARIABLE, SERVER_NAME
from ..workspace import Workspace
from .setup import skill
from .tools import Toolbox, input_schema, offered


def serve(workspace: Workspace) -> None:
    server: Server[Any, Any] = Server(SERVER_NAME, instructions=skill().split("---", 2)[2].strip())
    toolbox = Toolbox(workspace)

    async def list_tools() -> list[types.Tool]:
        tools = [
            types.Tool(
                name=entry.name,
                description=entry.description,
                inputSchema=input_schema(entry),
                annotations=types.ToolAnnotations(readOnlyHint=entry.access == "view"),
            )
            for entry in offered()
        ]
        if receipt := os.environ.get(RECEIPT_VARIABLE):
            Path(receipt).touch()
        return tools

    async def call_tool(name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        try:
            return _result(await asyncio.to_thread(toolbox.call, name, arguments))
        except StudioError as error:
            return types.CallToolResult(content=[_text(f"{type(error).__name__}: {error}")], isError=True)

    async def run() -> None:
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    server.list_tools()(list_tools)  # type: ignore[no-untyped-call]
    server.call_tool(validate_input=False)(call_tool)
    asyncio.run(run())


def _text(text: str) -> types.TextContent:
    return types.TextContent(type="text", text=text)


def _result(outcome: dict[str, Any]) -> types.CallToolResult:
    """Text stays unescaped and pictures stay pictures, since a model reads both better that way."""
    result = outcome["result"]
    content: list[types.ContentBlock] = []
    if isinstance(result, dict) and isinstance(result.get("png"), str):
        png = result.pop("png").replace("-", "+").replace("_", "/")
        content.append(types.ImageContent(type="image", data=png, mimeType="image/png"))
    elif isinstance(result, str):
        content.append(_text(outcome.pop("result")))
    return types.CallToolResult(content=[*content, _text(json.dumps(outcome, ensure_ascii=False))])
