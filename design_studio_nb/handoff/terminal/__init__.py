"""A shell that the person and an agent take turns driving."""
