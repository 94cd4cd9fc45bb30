"""The project in which a design is built."""
