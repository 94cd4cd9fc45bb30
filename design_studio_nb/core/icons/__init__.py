"""Lucide icons, found by name and written as inline SVG."""
