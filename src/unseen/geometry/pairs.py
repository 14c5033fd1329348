"""Lines between pairs of squares. The cost follows the walls that lie between each pair, not the size of the map."""

from collections.abc import Iterator

import numpy as np

from unseen.geometry.blockers import Blockers, Walls
from unseen.geometry.bundle import ALL, Bundle, pack
from unseen.geometry.contact import OPAQUE, Rays, judge
from unseen.geometry.plane import CENTRE, HALF, UNIT, Array, cross, distinct

# Up to this many pairs times walls, trying them all is quicker than using an index.
FEW = 40_000
# Pairs at a time, and pair-wall rows at a time: they bound memory and keep the work in the processor's cache.
BATCH = 4096
ROWS = 512
FIRST_LEG = 4 * UNIT


def between(blockers: Blockers, x0: Array, y0: Array, x1: Array, y1: Array) -> Bundle:
    """The lines from each square (x0, y0) to its square (x1, y1), shaped (5, pairs)."""
    if blockers.gate is not None or len(x0) < 16:
        blocked, dark = _in_batches(blockers, x0, y0, x1, y1)
        return Bundle(pack(blocked), pack(dark))

    # With no one-way walls, the lines back are the lines out.
    width, area = blockers.walls.width, blockers.filled.size
    start, end = y0 * width + x0, y1 * width + x1
    key = np.minimum(start, end) * area + np.maximum(start, end)
    keys = distinct(key)
    (y0, x0), (y1, x1) = np.divmod(keys // area, width), np.divmod(keys % area, width)
    column = keys.searchsorted(key) + len(keys) * (start > end)
    blocked, dark = (
        np.concatenate((pack(lines), pack(lines.swapaxes(0, 1))), axis=1).take(column, axis=1)
        for lines in _in_batches(blockers, x0, y0, x1, y1)
    )
    return Bundle(blocked, dark)


def _in_batches(blockers: Blockers, x0: Array, y0: Array, x1: Array, y1: Array) -> Array:
    lines = np.empty((2, 5, 5, len(x0)), bool)
    for first in range(0, len(x0), BATCH):
        part = slice(first, first + BATCH)
        lines[..., part] = _lines(blockers, x0[part], y0[part], x1[part], y1[part])
    return lines


def _lines(blockers: Blockers, x0: Array, y0: Array, x1: Array, y1: Array) -> tuple[Array, Array]:
    """Blocked and dark lines, each shaped (observer's point, subject's point, pair)."""
    walls, count = blockers.walls, len(x0)
    points, outward = blockers.points(np.concatenate((x0, x1)), np.concatenate((y0, y1)))
    p, q = points[:, :count], points[:, count:]
    blocked = np.zeros((5, 5, count), bool)
    blocked[..., blockers.filled[y0, x0] | blockers.filled[y1, x1]] = True

    # Clean crossings settle most lines. Each leg looks only at the pairs that still have a line open.
    doubts = []
    for pair, wall in _legs(walls, p[CENTRE], q[CENTRE], blocked):
        pair, wall = _in_the_way(blockers, p[CENTRE], q[CENTRE], pair, wall, blocked)
        weight = blockers.weights(p[CENTRE, pair], wall)
        for first in range(0, len(pair), ROWS):
            these, those = pair[first : first + ROWS], wall[first : first + ROWS]
            touch, crossing = _meetings(p.take(these, 1), q.take(these, 1), walls.a[those], walls.b[those])
            crossing &= weight[first : first + ROWS] == OPAQUE
            starts = np.flatnonzero(np.diff(these, prepend=-1))
            blocked[..., these[starts]] |= np.logical_or.reduceat(crossing, starts, axis=2)
            ray, row = np.divmod(np.flatnonzero(touch > blocked.take(these, 2)), len(these))
            doubts.append((ray * count + these[row]) * len(walls.a) + those[row])
    if not doubts:
        return blocked, blocked

    line, wall = np.divmod(distinct(np.concatenate(doubts)), len(walls.a))
    still_open = ~blocked.ravel()[line]
    line, wall = line[still_open], wall[still_open]
    if not len(line):
        return blocked, blocked
    start, end, pair = np.unravel_index(line, blocked.shape)
    rays = Rays(p[start, pair], q[end, pair], outward[start, pair], outward[end, pair + count])
    weight = blockers.weights(p[CENTRE, pair], wall)
    verdict = judge(rays, walls.contacts(line, wall, weight), blocked.size)
    return blocked | verdict.blocked.reshape(blocked.shape), blocked | verdict.dark.reshape(blocked.shape)


def _meetings(p: Array, q: Array, a: Array, b: Array) -> tuple[Array, Array]:
    """`meets` for all 25 lines from points `p` to `q`, sharing the sums that they have in common."""
    p, q, wall = p - a, q - a, b - a
    p_side, q_side = cross(wall, p)[:, None].copy(), cross(wall, q).copy()
    a_side = p.real[:, None].copy() * q.imag.copy()
    a_side -= p.imag[:, None].copy() * q.real.copy()
    worse = a_side + p_side
    worse -= q_side
    worse *= a_side
    np.maximum(worse, np.multiply(p_side, q_side, out=a_side), out=worse)
    return worse <= 0, worse < 0


def _legs(walls: Walls, p: Array, q: Array, blocked: Array) -> Iterator[tuple[Array, Array]]:
    """Pairs and the walls near them, in ever longer legs of the way from centre `p` to centre `q`."""
    if len(p) * len(walls.a) <= FEW:
        west, east = np.minimum(p.real, q.real) - HALF, np.maximum(p.real, q.real) + HALF
        north, south = np.minimum(p.imag, q.imag) - HALF, np.maximum(p.imag, q.imag) + HALF
        pair, wall = walls.in_box(west[:, None], north[:, None], east[:, None], south[:, None]).nonzero()
        yield pair, wall
        return
    length = np.maximum(abs(q - p), 1)
    heading = (q - p) / length
    done, reach = 0, FIRST_LEG if len(p) > 64 else length.max()
    while len(going := ((length > done) & (np.bitwise_and.reduce(pack(blocked)) != ALL)).nonzero()[0]):
        start, way = p[going], heading[going]
        pair, wall = walls.buckets.near(start + way * done, start + way * np.minimum(length[going], reach), HALF)
        yield going[pair], wall
        done, reach = reach, reach * 3


def _in_the_way(
    blockers: Blockers, p: Array, q: Array, pair: Array, wall: Array, blocked: Array
) -> tuple[Array, Array]:
    """Keep the rows whose wall enters the band swept between the squares; block the pairs whose band a wall severs."""
    walls, along = blockers.walls, q - p
    # The wall's ends, to the side of the way, in half widths of the band. The margins cover rounding.
    scale = along.conjugate() / np.maximum(_half_width(along), 1)
    a_side, b_side = (walls.ends.take(wall, 1) * scale.take(pair)).imag - (p * scale).imag.take(pair)
    low, high = np.minimum(a_side, b_side), np.maximum(a_side, b_side)
    rows = ((low < 1.001) & (high > -1.001)).nonzero()[0]
    pair, wall, spans = pair.take(rows), wall.take(rows), ((low < -1.001) & (high > 1.001)).take(rows)

    p, a = p.take(pair), walls.a.take(wall)
    edge, weight = walls.b.take(wall) - a, blockers.weights(p, wall)
    p_side, q_side, girth = cross(edge, p - a), cross(edge, q.take(pair) - a), _half_width(edge)
    low, high = np.minimum(p_side, q_side), np.maximum(p_side, q_side)
    severed = np.zeros(blocked.shape[-1], bool)
    severed[pair[spans & (np.minimum(-low, high) > girth) & (weight == OPAQUE)]] = True
    blocked |= severed
    keep = (np.maximum(low, -high) <= girth) & (weight > 0) & ~severed.take(pair)
    return np.divmod(distinct((pair * len(walls.a) + wall)[keep]), len(walls.a))


def _half_width(along: Array) -> Array:
    """How far a square reaches to either side of a line through its centre, in the units of `cross(along, ...)`."""
    return np.asarray((abs(along.real) + abs(along.imag)) * HALF)
