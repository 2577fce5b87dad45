"""Day-two work. Each command tries its request on a simulation of the fleet before it asks the real scheduler."""
