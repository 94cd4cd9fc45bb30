"""What a page is served as: stamps, runtime, policy, grants and live patches."""
