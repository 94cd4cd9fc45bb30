"""The prompt deck: what the person adds to the design agent's requests."""
