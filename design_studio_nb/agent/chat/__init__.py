"""A design's turns: how they are queued, run, stored and shown."""
