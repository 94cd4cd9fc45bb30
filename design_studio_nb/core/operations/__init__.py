"""How a method becomes an operation, and how a caller runs one."""
