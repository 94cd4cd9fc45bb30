"""Running apps to point at, and the source that they were built from."""
