"""Elements, and the ways in which a person edits and reviews a design."""
