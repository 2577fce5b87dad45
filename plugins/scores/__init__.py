"""Ranking the clusters that fit."""
