"""Tables that stay in a database or a cluster, bound as Ibis expressions."""
