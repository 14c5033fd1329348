"""Foundry VTT scenes, from version 0.6 to 14, and Dungeon Alchemist's export in the same form."""

from unseen.formats.maps.foundry.packs import pick_scene, scenes_in
from unseen.formats.maps.foundry.scene import read_scene

__all__ = ["pick_scene", "read_scene", "scenes_in"]
