"""Deciding one binding: the fleet and the binding go in, an outcome comes out."""
