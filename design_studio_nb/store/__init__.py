"""Tracked folders: the write path, history and watching, and the workspace layout around them."""
