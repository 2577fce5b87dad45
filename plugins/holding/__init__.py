"""Room kept for bindings that have waited long, as it frees."""
