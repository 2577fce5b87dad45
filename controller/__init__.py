"""Everything that does I/O: the API server, files, the command line."""
