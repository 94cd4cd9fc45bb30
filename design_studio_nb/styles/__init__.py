"""Tokens, the style atlas, presets, and the formats that tokens travel in."""
