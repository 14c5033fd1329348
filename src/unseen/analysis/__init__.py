"""Odds, heat maps, routes and comparisons, all worked out by the procedure and rules that play uses."""
