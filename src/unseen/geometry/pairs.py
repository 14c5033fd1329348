"""Lines between pairs of squares. The cost follows the walls that lie between each pair, not the size of the map."""

from functools import cache

import numpy as np

from unseen.geometry.bands import comes_between, in_the_way, legs
from unseen.geometry.blockers import Blockers
from unseen.geometry.bundle import ALL, BITS, Bundle, any_clear, pack, unpack
from unseen.geometry.contact import OPAQUE, PARTIAL, Rays, add_up, judge
from unseen.geometry.plane import Array, centres, distinct, run_starts

# Pairs at a time, and pair-wall rows at a time: they bound memory and keep the work in the processor's cache.
BATCH = 4096
ROWS = 1024


def between(blockers: Blockers, x0: Array, y0: Array, x1: Array, y1: Array) -> Bundle:
    """The lines from each square (x0, y0) to its square (x1, y1), shaped (5, pairs)."""
    if len(x0) < 16:
        blocked, dark = _in_batches(blockers, x0, y0, x1, y1)
        return Bundle(pack(blocked), pack(dark))

    # The lines back are the lines out, unless a one-way wall comes between.
    width, area = blockers.walls.width, blockers.filled.size
    start, end = y0 * width + x0, y1 * width + x1
    back = start > end
    if blockers.gate is not None:
        back[back.copy()] = ~comes_between(blockers.gate.gated, centres(x0, y0)[back], centres(x1, y1)[back])
    key = np.where(back, end * area + start, start * area + end)
    keys = distinct(key)
    (y0, x0), (y1, x1) = np.divmod(keys // area, width), np.divmod(keys % area, width)
    column = keys.searchsorted(key) + len(keys) * back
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
    start, end = centres(x0, y0), centres(x1, y1)
    crossed = np.zeros((5, count), np.uint8)
    crossed[:, blockers.filled[y0, x0] | blockers.filled[y1, x1]] = ALL

    @cache
    def ends() -> tuple[Array, Array]:
        return blockers.points(np.concatenate((x0, x1)), np.concatenate((y0, y1)))

    def meet(pair: Array, wall: Array, weight: Array) -> None:
        points = ends()[0]
        touch, crossing = _meetings(points, pair, pair + count, walls.a.take(wall), walls.b.take(wall))
        firsts = run_starts(pair).nonzero()[0]
        crossed[:, pair.take(firsts)] |= np.bitwise_or.reduceat(crossing * (weight == OPAQUE), firsts, axis=1)
        touched.append((pair, wall, weight, touch, crossing))

    # Clean crossings settle most lines. Each leg looks only at the pairs that still have a line open.
    touched: list[tuple[Array, ...]] = []
    beside = []
    entered = np.zeros(count, bool)
    for pair, wall in legs(walls, start, end, crossed):
        pair, wall, weight, enters, severed = in_the_way(blockers, start, end, pair, wall)
        crossed[:, severed] = ALL
        beside.append((pair[~enters], wall[~enters], weight[~enters]))
        if np.count_nonzero(enters):
            entered[pair[enters]] = True
            meet(pair[enters], wall[enters], weight[enters])
    if not touched:
        blocked = unpack(crossed)
        return blocked, blocked

    # A wall that only borders the band can do no more than join up with one that enters it.
    entered &= any_clear(crossed)
    for pair, wall, weight in beside:
        if len(rows := entered.take(pair).nonzero()[0]):
            meet(pair.take(rows), wall.take(rows), weight.take(rows))

    blocked = unpack(crossed)
    pair, wall, weight, touch, crossing = (np.concatenate(column, axis=-1) for column in zip(*touched, strict=True))
    touch &= ~crossed.take(pair, 1)
    rows = np.bitwise_or.reduce(touch).nonzero()[0]
    if not len(rows):
        return blocked, blocked
    if len(beside) > 1:
        # A wall may have turned up in several legs.
        rows = rows[np.unique(pair[rows] * len(walls.a) + wall[rows], return_index=True)[1]]
    source, target, row = np.unravel_index(np.flatnonzero(unpack(touch.take(rows, 1))), (5, 5, len(rows)))
    row = rows.take(row)
    line = (source * 5 + target) * count + pair.take(row)
    if np.count_nonzero(weight == PARTIAL):
        clean = crossing[target, row] & BITS.take(source) > 0
        twice, rest = add_up(line, weight.take(row), clean, blocked.size)
        blocked |= twice.reshape(blocked.shape)
        source, target, row, line = (column.take(rest) for column in (source, target, row, line))
    pair, wall, weight = pair.take(row), wall.take(row), weight.take(row)
    (points, outward), p, q = ends(), source * 2 * count + pair, (target * 2 + 1) * count + pair
    rays = Rays(points.take(p), points.take(q), outward.take(p), outward.take(q))
    verdict = judge(rays, walls.contacts(line, wall, weight), blocked.size)
    return blocked | verdict.blocked.reshape(blocked.shape), blocked | verdict.dark.reshape(blocked.shape)


def _meetings(points: Array, first: Array, second: Array, a: Array, b: Array) -> Array:
    """`meets` as bits, for all 25 lines between the points of two squares, sharing what sums they can."""
    found = np.empty((2, 5, len(a)), np.uint8)
    x, y, wall = points.real.copy(), points.imag.copy(), b - a
    columns = np.array((a.real, a.imag, wall.real, wall.imag))
    for row in range(0, len(a), ROWS):
        part = slice(row, row + ROWS)
        ax, ay, dx, dy = columns[:, part]
        px, py = (x.take(first[part], 1) - ax)[:, None], (y.take(first[part], 1) - ay)[:, None]
        qx, qy = x.take(second[part], 1) - ax, y.take(second[part], 1) - ay
        p_side, q_side = dx * py - dy * px, dx * qy - dy * qx
        a_side = px * qy
        a_side -= py * qx
        worse = a_side + p_side
        worse -= q_side
        worse *= a_side
        np.maximum(worse, np.multiply(p_side, q_side, out=a_side), out=worse)
        found[0, :, part], found[1, :, part] = pack(worse <= 0), pack(worse < 0)
    return found
