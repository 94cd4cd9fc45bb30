"""The person's own coding agent, driven over the Agent Client Protocol."""
