"""The file editor."""
