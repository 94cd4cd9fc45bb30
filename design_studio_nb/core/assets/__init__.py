"""A design's images and other media."""
