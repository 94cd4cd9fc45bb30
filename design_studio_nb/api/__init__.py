"""`Workspace`, `Design` and their parts, and the operation table that every front door derives from."""
