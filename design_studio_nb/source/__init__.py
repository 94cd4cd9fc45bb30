"""Pure functions over HTML and CSS source: positions, splices and references."""
