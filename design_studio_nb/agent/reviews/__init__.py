"""A model's verdict on a rendered design."""
