"""The map as a character remembers it: each square and wall as it was when last in sight."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from unseen.board import Board, Ground
from unseen.geometry.plane import Array
from unseen.table.players.knowledge import Atlas
from unseen.table.players.sight import UNSEEN, codes
from unseen.table.players.walls import COLUMNS, beside, in_order, pieces_of

UNEXPLORED = -1
# One more flag beside those of `Ground`: the drawn door on this square stands open.
OPEN = 256


def ground_in(atlas: Atlas) -> Array:
    return np.frombuffer(atlas.ground, "<i2").reshape(-1, atlas.width)


def pieces_in(atlas: Atlas) -> Array:
    return np.frombuffer(atlas.pieces, "<i4").reshape(-1, COLUMNS)


def _atlas(ground: Array, pieces: Array) -> Atlas:
    return Atlas(ground.shape[1], ground.astype("<i2").tobytes(), pieces.astype("<i4").tobytes())


def blank(board: Board) -> Atlas:
    return _atlas(np.full((board.height, board.width), UNEXPLORED), np.zeros((0, COLUMNS)))


def fits(atlas: Atlas, board: Board) -> bool:
    return ground_in(atlas).shape == (board.height, board.width)


def explored(atlas: Atlas, board: Board, sights: Sequence[bytes]) -> Atlas:
    """The atlas after these looks at the board. It is the same object if they showed nothing new."""
    seen = np.logical_or.reduce([codes(sight, board.width) != UNSEEN for sight in sights])
    ground, old, true = ground_in(atlas), pieces_in(atlas), pieces_of(board)
    checked, found = beside(old, seen), in_order(true[beside(true, seen)])
    if np.array_equal(ground[seen], _ground(board)[seen]) and np.array_equal(in_order(old[checked]), found):
        return atlas
    return _atlas(np.where(seen, _ground(board), ground), np.concatenate((old[~checked], found)))


@lru_cache(maxsize=4)
def _ground(board: Board) -> Array:
    ajar = (board.ground & Ground.DOOR.value > 0) & board.standable()
    return np.asarray(board.ground.astype(np.int16) | ajar * np.int16(OPEN))


def pooled(atlases: Sequence[Atlas], sights: Sequence[bytes]) -> Atlas:
    """What several characters know between them. Where they differ, one who has the place in sight is believed."""
    if len(atlases) == 1:
        return atlases[0]
    ground, pieces = ground_in(atlases[0]), pieces_in(atlases[0])
    for atlas in atlases[1:]:
        known, more = ground != UNEXPLORED, pieces_in(atlas)
        pieces = np.concatenate((pieces, more[~beside(more, known)]))
        ground = np.where(known, ground, ground_in(atlas))
    for atlas, sight in zip(atlases, sights, strict=True):
        seen, own = codes(sight, atlas.width) != UNSEEN, pieces_in(atlas)
        pieces = np.concatenate((pieces[~beside(pieces, seen)], own[beside(own, seen)]))
        ground = np.where(seen, ground_in(atlas), ground)
    return _atlas(ground, pieces)
