"""Bindings that are placed after, and near, others."""
