"""A package, so that the `browser` fixture lasts exactly as long as these tests."""
