"""The scheduler in memory, with no server."""
