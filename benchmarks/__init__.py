"""What `make bench` runs. docs/performance.md explains the method."""
