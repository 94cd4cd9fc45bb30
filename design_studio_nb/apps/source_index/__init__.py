"""Leads from an element of a running app to its Kotlin or XML source."""
