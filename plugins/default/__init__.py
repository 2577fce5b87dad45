"""How the default preset measures room, selects clusters and divides replicas."""
