"""The explored map and the squares in sight, as a player is shown them."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from unseen.geometry.plane import Array
from unseen.table.players.atlas import UNEXPLORED, ground_in, pieces_in, pooled
from unseen.table.players.knowledge import Atlas
from unseen.table.players.shown import KnownMap, KnownWall, Tile
from unseen.table.players.sight import codes, sight_of, sight_rows
from unseen.table.players.walls import LOOKS, joined
from unseen.table.position import Position

# The artwork is sent in tiles this many squares across, so that a step into a new room fetches little.
TILE = 8
KEPT = 32


class Surroundings(NamedTuple):
    map: KnownMap
    rows: tuple[str, ...]
    # These two cover the whole map, and are never sent.
    sight: Array
    explored: Array


def surroundings(position: Position, names: Sequence[str]) -> Surroundings | None:
    map = position.world.setting.map
    atlases = tuple([atlas for name in names if (atlas := position.knowledge[name].atlas)])
    if map is None or not atlases:
        return None
    sights = tuple([sight_of(position.rules, position.world, name) for name in names])
    return _surroundings(atlases, sights, map.traced > 0, map.picture is not None)


@lru_cache(maxsize=KEPT)
def _surroundings(atlases: tuple[Atlas, ...], sights: tuple[bytes, ...], traced: bool, drawn: bool) -> Surroundings:
    atlas = pooled(atlases, sights)
    known = _known_map(atlas, traced, drawn)
    sight = np.maximum.reduce([codes(sight, atlas.width) for sight in sights])
    rows = sight_rows(sight[known.top : known.top + known.height, known.left : known.left + known.width])
    return Surroundings(known, rows, sight, ground_in(atlas) != UNEXPLORED)


@lru_cache(maxsize=KEPT)
def _known_map(atlas: Atlas, traced: bool, drawn: bool) -> KnownMap:
    ground = ground_in(atlas)
    explored = ground != UNEXPLORED
    (left, right), (top, bottom) = _extent(explored.any(axis=0)), _extent(explored.any(axis=1))
    walls = [KnownWall((x0, y0), (x1, y1), *LOOKS[look]) for x0, y0, x1, y1, look in joined(pieces_in(atlas))]
    tiles = [
        _tile(x, y, part)
        for y in range(top // TILE, -(-bottom // TILE) if drawn else 0)
        for x in range(left // TILE, -(-right // TILE))
        if (part := tile_of(explored, x, y)).any()
    ]
    return KnownMap(
        left, top, right - left, bottom - top, ground[top:bottom, left:right].tolist(), walls, traced, tiles
    )


def _extent(flags: Array) -> tuple[int, int]:
    found = flags.nonzero()[0]
    return (int(found[0]), int(found[-1]) + 1) if len(found) else (0, 0)


def tile_of(explored: Array, x: int, y: int) -> Array:
    """Which squares of a tile are explored. It is whole even at the map's edge."""
    part, found = explored[y * TILE : (y + 1) * TILE, x * TILE : (x + 1) * TILE], np.zeros((TILE, TILE), bool)
    found[: part.shape[0], : part.shape[1]] = part
    return found


def _tile(x: int, y: int, explored: Array) -> Tile:
    version = hashlib.blake2b(explored.tobytes(), digest_size=6).hexdigest()
    return Tile(f"tiles/{x}/{y}?v={version}", (x * TILE, y * TILE, (x + 1) * TILE, (y + 1) * TILE))
