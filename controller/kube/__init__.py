"""Talking to an API server, in plain JSON objects. Nothing here knows about scheduling."""
