"""Notes pinned to elements."""
