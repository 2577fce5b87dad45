"""How a running controller is watched: probes, metrics and logs."""
