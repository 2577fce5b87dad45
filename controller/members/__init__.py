"""Real member clusters: joining them, and keeping the status of their Cluster objects true."""
