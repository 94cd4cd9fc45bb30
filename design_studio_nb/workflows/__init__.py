"""Graphs of operations."""
