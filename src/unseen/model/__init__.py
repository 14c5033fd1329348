"""Scenes, maps, creatures and steps: frozen data that knows no rule."""
