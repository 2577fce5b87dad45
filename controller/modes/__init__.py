"""Standalone or on Karmada: all that differs between the two, and how to tell which it is."""
