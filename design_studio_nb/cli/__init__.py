"""The `design-studio` command."""
