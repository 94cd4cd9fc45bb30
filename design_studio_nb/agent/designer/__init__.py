"""The design agent: its prompt, its own tools and its turn."""
