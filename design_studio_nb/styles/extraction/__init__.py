"""Turns a site's literal colours, fonts and corners into tokens."""
