"""From a configuration file and flags to profiles that are known to work."""
