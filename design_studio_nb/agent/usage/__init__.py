"""What model requests use and cost."""
