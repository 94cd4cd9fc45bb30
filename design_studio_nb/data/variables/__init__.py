"""Data that the person binds from the Studio: the variables of the kernel, and dropped files."""
