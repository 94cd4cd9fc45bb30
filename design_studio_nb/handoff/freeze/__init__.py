"""Freezing a design, and its handoff bundle."""
