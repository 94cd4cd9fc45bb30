"""Reports and slides that are made from a saved notebook, and whose figures follow it."""
