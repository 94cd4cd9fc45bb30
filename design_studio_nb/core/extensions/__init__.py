"""Panels, style packs and skins that other code adds."""
