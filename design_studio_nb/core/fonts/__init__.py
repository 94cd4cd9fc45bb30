"""The fonts that ship with the package, and those of a design."""
