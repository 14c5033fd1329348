"""Exact geometry on a square grid: arrays in, arrays out. Nothing here knows a game."""
