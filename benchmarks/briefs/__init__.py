"""Briefs for the design agent, which run on any connected model and are scored by program."""
