"""What a plugin is, what it is given, and how a profile of them is run."""
