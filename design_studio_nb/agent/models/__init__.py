"""Providers, keys, and the model that is connected."""
