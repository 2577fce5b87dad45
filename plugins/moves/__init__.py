"""Moves: when placed replicas may go to another cluster, and what keeps serving until they run there."""
