"""One open Studio: what it shows, and the base of the parts that keep its views in step."""
