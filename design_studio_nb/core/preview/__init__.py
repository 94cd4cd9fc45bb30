"""What a page is served as: its runtime, policy, grants and live updates."""
