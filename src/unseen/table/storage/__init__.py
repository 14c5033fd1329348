"""Saved games: one SQLite file each, in the user's data folder."""
