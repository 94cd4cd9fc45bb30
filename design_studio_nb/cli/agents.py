"""The commands for coding agents, and the one that only a person may run."""

import sys
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from ..errors import AccessError, InvalidInputError, missing_extra
from .commands import add_design, command, design_of, workspace_of


def _mcp_arguments(parser: ArgumentParser) -> None:
    clients = ["claude", "codex", "gemini", "dsh", "jupyter-ai"]
    parser.add_argument("--setup", choices=clients, help="print this client's configuration, and do not serve")
    parser.add_argument("--write", action="store_true", help="add it to the project, with the agent skill")


@command("mcp", _mcp_arguments, long_running=True)
def mcp(options: Namespace) -> None:
    """Serve the workspace to a coding agent, over MCP on standard input and output."""
    if not (find_spec("mcp") and find_spec("tomlkit")):
        raise missing_extra("The MCP server", "agents")
    from ..mcp import setup

    workspace = workspace_of(options)
    if options.setup is None:
        if options.write:
            raise InvalidInputError("--write needs --setup, which names the client.")
        # Where Jupyter has installed it, jsonschema spends half of our start on this grammar for a format that MCP
        # never checks. jsonschema does without a module that cannot be imported.
        sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
        from ..mcp.server import serve

        serve(workspace)
        return
    for path in setup.write_configuration(options.setup, workspace.path) if options.write else ():
        print(f"Wrote {path}")
    file = setup.CLIENTS[options.setup].file
    if not (options.write and file):
        print("Add this to", file or "your profile's patch file", file=sys.stderr)
        print(setup.configuration(options.setup, workspace.path), end="")


@command("thaw", add_design)
def thaw(options: Namespace) -> None:
    """Allow changes to a frozen design again. It asks for confirmation, and so needs a terminal."""
    design = design_of(options)
    if not sys.stdin.isatty():
        raise AccessError("Only a person may thaw a design. Run this in a terminal, or press Thaw in the Studio.")
    if input(f"Thaw {design.slug}? [y/N] ").strip().lower() in ("y", "yes"):
        design.thaw()
