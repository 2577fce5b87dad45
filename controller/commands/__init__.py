"""One-shot work, a folder for each command or family of commands."""
