"""Builds the image without Docker, and runs a single-node cluster in Linux namespaces of its own."""
