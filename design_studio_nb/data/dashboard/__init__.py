"""A first dashboard of a table, made with no model."""
