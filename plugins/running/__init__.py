"""What follows from the clusters' reports on a workload: whether it runs, is stuck, or has finished."""
