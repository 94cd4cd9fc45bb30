"""Bound data: what is known of it, its queries, and the stand-ins that everyone else gets."""
