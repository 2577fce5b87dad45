"""Reads YAML and JSON files the way kubectl and the API server would, with errors that name the file and line."""
