"""Answers queries with DuckDB. `tables.py` is the way in."""
