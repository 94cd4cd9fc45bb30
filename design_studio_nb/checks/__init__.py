"""Captures, findings and conformance."""
