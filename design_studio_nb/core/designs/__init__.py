"""Starting designs, forking them and finding them in the library."""
