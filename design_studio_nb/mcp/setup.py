"""The configuration that points each coding agent at our MCP server."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..disk import replace_file
from ..errors import InvalidInputError
from ..handoff.coder.mcp_command import SERVER_NAME, mcp_command
from ..source.text import Text

__all__ = ["CLIENTS", "SERVER_NAME", "configuration", "skill", "write_configuration"]


def skill() -> str:
    return Path(__file__).with_name("SKILL.md").read_text(encoding="utf-8")


def _by_name(existing: str, entry: dict[str, Any]) -> str:
    config = json.loads(existing or "{}")
    config.setdefault("mcpServers", {})[SERVER_NAME] = entry
    return json.dumps(config, indent=2, ensure_ascii=False) + "\n"


def _jupyter_ai(existing: str, entry: dict[str, Any]) -> str:
    config = json.loads(existing or "{}")
    others = [server for server in config.get("mcp_servers", []) if server.get("name") != SERVER_NAME]
    config["mcp_servers"] = [*others, {"name": SERVER_NAME, **entry, "env": []}]
    return json.dumps(config, indent=2, ensure_ascii=False) + "\n"


def _codex(existing: str, entry: dict[str, Any]) -> str:
    import tomlkit

    config = tomlkit.parse(existing)
    config.setdefault("mcp_servers", tomlkit.table(is_super_table=True))[SERVER_NAME] = entry
    return tomlkit.dumps(config)


def _harness(_: str, entry: dict[str, Any]) -> str:
    config = {"serverName": SERVER_NAME, "transport": "stdio", **entry}
    row = {"id": f"mcp-{SERVER_NAME}", "name": "@deepseek-ai/dsh-mcp-client", "config": config}
    return f"- insert:\n    - {json.dumps(row)}\n"


@dataclass(frozen=True)
class Client:
    """`file` and `skills` are relative to the project. A client without a file keeps none there."""

    file: str | None
    merge: Callable[[str, dict[str, Any]], str]
    skills: str | None


CLIENTS = {
    "claude": Client(".mcp.json", _by_name, ".claude/skills"),
    "codex": Client(".codex/config.toml", _codex, ".agents/skills"),
    "gemini": Client(".gemini/settings.json", _by_name, ".agents/skills"),
    "dsh": Client(None, _harness, ".agents/skills"),
    "jupyter-ai": Client(".jupyter/mcp_settings.json", _jupyter_ai, None),
}


def configuration(client: str, project: Path, existing: str = "") -> str:
    command, *arguments = mcp_command(project)
    return CLIENTS[client].merge(existing, {"command": command, "args": arguments})


def write_configuration(client: str, project: Path) -> list[Path]:
    """Add the server to the client's file, keeping all else in it, and install the skill."""
    known, files = CLIENTS[client], {}
    if known.file:
        path = project / known.file
        try:
            files[path] = configuration(client, project, Text.decode(path.read_bytes()).value if path.exists() else "")
        except (ValueError, TypeError, AttributeError) as error:
            raise InvalidInputError(f"{path} could not be read ({error}), so it was left alone. Fix it.") from error
    if known.skills:
        files[project / known.skills / SERVER_NAME / "SKILL.md"] = skill()
    for path, text in files.items():
        replace_file(path, text.encode())
    return list(files)
