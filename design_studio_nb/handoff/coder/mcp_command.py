"""How a coding agent starts our MCP server."""

import sys
from pathlib import Path

SERVER_NAME = "design-studio"
RECEIPT_VARIABLE = "DESIGN_STUDIO_TOOLS_RECEIPT"
"""Names a file that the server creates once its tools were listed, since ACP does not say whether an agent has them."""


def mcp_command(project: Path) -> tuple[str, ...]:
    # -P keeps the agent's working folder, which may be a clone, off the import path.
    return (sys.executable, "-P", "-m", "design_studio_nb.cli", "mcp", "--workspace", str(project))
