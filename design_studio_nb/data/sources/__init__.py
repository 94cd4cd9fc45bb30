"""Turns whatever is bound into a `Source`, which SQL can read. `intake.py` picks the kind."""
