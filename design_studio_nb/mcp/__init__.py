"""The MCP front door, for the person's own coding agent."""
