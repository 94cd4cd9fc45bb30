"""How the cells of stand-ins are made up."""
