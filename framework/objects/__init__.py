"""Clusters and bindings in the compact form that the scheduler holds and plugins read."""
