"""What the person has let the design agent see of bound data."""
