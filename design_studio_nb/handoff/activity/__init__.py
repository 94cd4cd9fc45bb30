"""The log of tool calls, commands and file changes."""
