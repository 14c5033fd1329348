"""The lines from one square to every other."""

from math import isqrt
from typing import NamedTuple

import numpy as np

from unseen.geometry.blockers import Blockers, Lattice
from unseen.geometry.bundle import ALL, BITS, Bundle, pack
from unseen.geometry.contact import OPAQUE, PARTIAL, Rays, judge
from unseen.geometry.fan import BATCH, Fan, Window
from unseen.geometry.plane import CENTRE, OUTWARD, UNIT, Array, run_starts

# In a window of this many squares, with walls this many squares apart, it pays to find those in plain view first.
MANY_SQUARES = 1500
OPEN_GROUND = 5

# Times a byte, this copies it into all four of a word.
_EVERY_USE = np.uint32(0x01010101)


class _Traced(NamedTuple):
    """A fan's lines to the points of a window."""

    # The window's part of `Lattice.use`.
    use: Array
    # A word for each point, and in it a byte for each use of the point, with a bit for each line that crosses a wall.
    words: Array
    # A row for each wall that another line touches, in order of line.
    source: Array
    point: Array
    end: Array
    wall: Array


def _trace(fan: Fan, blockers: Blockers, window: Window, every_line: bool) -> _Traced:
    lattice, pulled = blockers.walls.lattice, blockers.pulled[0]
    use = lattice.use[:, window[0], window[1]].astype(np.intp)
    numbers = use >> 2
    if not every_line and numbers[CENTRE].size >= MANY_SQUARES and blockers.walls.spacing >= OPEN_GROUND:
        numbers = numbers.reshape(5, -1).compress(~_uncovered(fan, lattice, window, numbers).ravel(), axis=1)
    wanted = np.zeros(lattice.fixed + len(pulled), bool)
    wanted[numbers] = True
    targets = wanted.nonzero()[0]
    split = targets.searchsorted(lattice.fixed)
    fixed, own = targets[:split], pulled.take(targets[split:] - lattice.fixed)
    xs = np.concatenate((lattice.x.take(fixed), own.real), dtype=np.float32)
    ys = np.concatenate((lattice.y.take(fixed), own.imag), dtype=np.float32)

    # The points that are left out count as clear from the first corner alone.
    words = np.full(len(wanted), (ALL - BITS[0]) * _EVERY_USE)
    contacts = []
    for first in range(0, max(len(targets), 1), BATCH):
        part = slice(first, first + BATCH)
        crossed, line, wall = fan.trace(xs[part], ys[part])
        words[targets[part]] = pack(crossed) * _EVERY_USE
        source, target = np.divmod(line, crossed.shape[1])
        contacts.append((source, target + first, wall))
    source, target, wall = contacts[0] if len(contacts) == 1 else map(np.concatenate, zip(*contacts, strict=True))
    end = xs.take(target) + ys.take(target) * np.complex128(1j)
    return _Traced(use, words, source, targets.take(target), end, wall)


def _uncovered(fan: Fan, lattice: Lattice, window: Window, numbers: Array) -> Array:
    """The squares of a window with all four corners unmoved, and in plain view of the observer's first corner."""
    y, x = (np.arange(part.start, part.stop + 1, dtype=np.float32) * UNIT for part in window)
    plain = fan.in_plain_view(x, y[:, None])
    plain = plain[:-1] & plain[1:]
    return np.asarray(plain[:, :-1] & plain[:, 1:] & (np.maximum.reduce(numbers[:CENTRE]) < lattice.vertices))


def around(blockers: Blockers, x: int, y: int, every_line: bool = False) -> tuple[Window, Bundle]:
    """The lines from one square to each square of a window, outside which all are blocked.

    Four clear lines from one corner settle both sight and cover. Unless `every_line` is wanted, the other lines to
    such a square may be given wrongly.
    """
    walls, lattice = blockers.walls, blockers.walls.lattice
    sources, source_outward = blockers.points_of(x, y)
    inland = 0 < x < walls.width - 1 and 0 < y < walls.height - 1
    fan = Fan(blockers, sources, source_outward, np.arange(len(walls.a)), isqrt(walls.solid.size), inland)
    window = fan.window()
    use, words, source, point, end, wall = _trace(fan, blockers, window, every_line)
    filled = (blockers.filled[window] | blockers.filled[y, x]).view(np.uint8) * ALL

    def bundled() -> Array:
        return np.asarray(words.view(np.uint8).take(use) | filled)

    # The map's rim blocks no line by itself, nor, for one that starts inland, with a single partial wall.
    line = run_starts(point * len(BITS) + source).cumsum()
    others = np.bincount(line, (fan.weight * ~walls.on_rim).take(wall))
    rows = (others.take(line) >= (OPAQUE if inland else PARTIAL)).nonzero()[0]
    if not len(rows):
        return window, Bundle(blocked := bundled(), blocked)
    line, source, point, end, wall = (column.take(rows) for column in (line, source, point, end, wall))

    # A line that only touches walls is judged for each square that its target is a corner of.
    starts = run_starts(line)
    outward = OUTWARD[:CENTRE, None] * (point < lattice.vertices)
    moved = (point >= lattice.fixed).nonzero()[0]
    outward[:, moved] = blockers.pulled[1].take(point.take(moved) - lattice.fixed)
    rays = Rays(sources.take(source), end, source_outward.take(source), outward)
    point, bit = point[starts], BITS.take(source[starts])
    verdict = judge(rays, walls.contacts(starts.cumsum() - 1, wall, fan.weight.take(wall)), len(point))

    def adding(lines: Array) -> Array:
        np.add.at(words, point, lines.T.copy().view(np.uint32)[:, 0] * bit)
        return bundled()

    blocked, slides = adding(verdict.blocked), verdict.dark > verdict.blocked
    return window, Bundle(blocked, adding(slides) if np.count_nonzero(slides) else blocked)


def meeting(others: Blockers, blockers: Blockers, x: int, y: int, window: Window) -> tuple[Array, Array]:
    """Of the lines that `around` gave: those that cross one of `others` cleanly, and those that so much as touch one.

    Touching only a wall's tip, with one of the line's own ends, does not count.
    """
    walls = others.walls
    squares = max(part.stop - part.start for part in window)
    fan = Fan(others, blockers.points_of(x, y)[0], None, np.arange(len(walls.a)), squares)
    use, words, source, point, end, wall = _trace(fan, blockers, window, every_line=True)
    crossed = words.view(np.uint8).take(use)
    rows = (end != walls.a.take(wall)) & (end != walls.b.take(wall))
    np.bitwise_or.at(words, point[rows], BITS.take(source[rows]) * _EVERY_USE)
    return crossed, words.view(np.uint8).take(use)
