"""Shares of the fleet, with a guarantee and a maximum."""
