"""A design's pages."""
