"""What the design agent may see of the notebook, and what it may propose to it."""
