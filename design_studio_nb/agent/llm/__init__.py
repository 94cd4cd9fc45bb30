"""Everything that imports pydantic-ai, which is slow to load. Import these modules only when a model is called."""
