"""The lines from one square to every other."""

from typing import NamedTuple

import numpy as np

from unseen.geometry.blockers import Blockers
from unseen.geometry.bundle import ALL, BITS, Bundle, pack
from unseen.geometry.contact import Rays, judge
from unseen.geometry.fan import BATCH, Fan, Window
from unseen.geometry.plane import CENTRE, OUTWARD, Array, run_starts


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


def _trace(fan: Fan, blockers: Blockers, window: Window) -> _Traced:
    lattice, pulled = blockers.walls.lattice, blockers.pulled[0]
    use = lattice.use[:, window[0], window[1]].astype(np.intp)
    wanted = np.zeros(lattice.fixed + len(pulled), bool)
    wanted[use >> 2] = True
    targets = wanted.nonzero()[0]
    split = targets.searchsorted(lattice.fixed)
    fixed, own = targets[:split], pulled.take(targets[split:] - lattice.fixed)
    xs = np.concatenate((lattice.x.take(fixed), own.real), dtype=np.float32)
    ys = np.concatenate((lattice.y.take(fixed), own.imag), dtype=np.float32)

    words = np.empty(len(wanted), np.uint32)
    contacts = []
    for first in range(0, len(targets), BATCH):
        part = slice(first, first + BATCH)
        crossed, line, wall = fan.trace(xs[part], ys[part])
        words[targets[part]] = pack(crossed) * np.uint32(0x01010101)
        source, target = np.divmod(line, crossed.shape[1])
        contacts.append((source, target + first, wall))
    source, target, wall = map(np.concatenate, zip(*contacts, strict=True))
    end = xs.take(target) + ys.take(target) * np.complex128(1j)
    return _Traced(use, words, source, targets.take(target), end, wall)


def around(blockers: Blockers, x: int, y: int) -> tuple[Window, Bundle]:
    """The lines from one square to each square of a window, outside which all are blocked."""
    walls, lattice = blockers.walls, blockers.walls.lattice
    sources, source_outward = blockers.points_of(x, y)
    fan = Fan(blockers, sources, source_outward, np.arange(len(walls.a)), max(walls.width, walls.height), on_map=True)
    window = fan.window()
    use, words, source, point, end, wall = _trace(fan, blockers, window)
    filled = (blockers.filled[window] | blockers.filled[y, x]).view(np.uint8) * ALL

    def bundled() -> Array:
        return np.asarray(words.view(np.uint8).take(use) | filled)

    # The map's rim blocks a line only by joining up with some other wall.
    line = run_starts(point * len(BITS) + source).cumsum()
    inland = np.zeros(len(line) + 1, bool)
    inland[line[~walls.on_rim.take(wall)]] = True
    rows = inland.take(line).nonzero()[0]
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
    use, words, source, point, end, wall = _trace(fan, blockers, window)
    crossed = words.view(np.uint8).take(use)
    rows = (end != walls.a.take(wall)) & (end != walls.b.take(wall))
    np.bitwise_or.at(words, point[rows], BITS.take(source[rows]) * np.uint32(0x01010101))
    return crossed, words.view(np.uint8).take(use)
