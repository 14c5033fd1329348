"""Creatures from stat blocks, character files, Foundry actors and rosters."""

from unseen.formats.creatures.picking import creature_from
from unseen.formats.creatures.reading import read_creatures
from unseen.formats.creatures.sheet import Game, Sheet, sheet_json

__all__ = ["Game", "Sheet", "creature_from", "read_creatures", "sheet_json"]
