"""The notebook front door. It translates between widget messages and a session."""
