"""One open Studio: what it shows, and the parts that keep its views in step. It knows nothing of widgets."""
