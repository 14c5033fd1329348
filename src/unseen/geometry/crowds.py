"""The walls near each pair of a crowd. Its pairs share their squares, so each square meets each wall only once."""

from typing import NamedTuple

import numpy as np

from unseen.geometry.blockers import Walls
from unseen.geometry.plane import COMPASS, UNIT, Array, cross, distinct, dot, half_width

# A crowd has at least this many pairs, and this many for each square that they start or end on.
PAIRS = 128
PAIRS_EACH = 4
# The most pairs times walls, which bounds memory.
MOST = 3_000_000
# How far a wall may be from a square and still be close by, in mean distances between walls.
CLOSE = 2

# More units than any map is high.
_ROW = 2**26


class Crowd(NamedTuple):
    """Both have a row for each pair, packed with a bit for each wall."""

    # The walls that may touch the band between the two squares.
    near: Array
    # The walls close by either square.
    close: Array


def crowd_of(walls: Walls, p: Array, q: Array) -> Crowd | None:
    """None if the pairs of centres `p` and `q` are no crowd."""
    if len(p) < PAIRS or len(p) * len(walls.a) > MOST:
        return None
    ends = np.array((p, q))
    keys = (ends.real * _ROW + ends.imag).astype(np.int64)
    squares = distinct(keys.ravel())
    if len(squares) * PAIRS_EACH > len(p):
        return None
    first, second = squares.searchsorted(keys)
    x, y = np.divmod(squares[:, None], _ROW)

    # A straight fence with the wall on one side and both squares on the other keeps it out of their band.
    fenced = _fenced(walls, x + 1j * y)
    both = fenced.take(first, 1)
    both &= fenced.take(second, 1)
    reach = CLOSE * walls.spacing * UNIT
    close = np.packbits(walls.in_box(x - reach, y - reach, x + reach, y + reach), axis=-1)
    return Crowd(~np.bitwise_or.reduce(both), close.take(first, 0) | close.take(second, 0))


def _fenced(walls: Walls, middles: Array) -> Array:
    """Bits shaped (fence, square, wall). The fences run across each way of the COMPASS, and along the wall."""
    reach = (dot(COMPASS, middles.T) + half_width(COMPASS)).astype(np.int32)
    edge = walls.b - walls.a
    side, girth = cross(edge, middles - walls.a), half_width(edge)
    fences = (reach[..., None] < walls.begins[:, None], np.array((side > girth, side < -girth)))
    return np.concatenate([np.packbits(fence, axis=-1) for fence in fences])


def rows_of(bits: Array, pairs: Array, walls: int) -> tuple[Array, Array]:
    """Pair and wall for each bit that is set in the rows of those pairs."""
    found = np.flatnonzero(np.unpackbits(bits.take(pairs, 0), axis=-1, count=walls).view(bool))
    row = found // max(walls, 1)
    return pairs.take(row), found - row * walls
