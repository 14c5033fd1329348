"""The lines from one square to every other."""

import numpy as np

from unseen.geometry.blockers import Blockers
from unseen.geometry.bundle import ALL, BITS, Bundle, pack
from unseen.geometry.contact import Rays, judge
from unseen.geometry.fan import BATCH, Fan, Window
from unseen.geometry.plane import CENTRE, OUTWARD, Array


def around(blockers: Blockers, x: int, y: int) -> tuple[Window, Bundle]:
    """The lines from one square to each square of a window, outside which all are blocked."""
    walls, lattice = blockers.walls, blockers.walls.lattice
    fan = Fan(blockers, *blockers.points_of(x, y), np.arange(len(walls.a)), max(walls.width, walls.height))
    window = fan.window()
    use = lattice.use[:, window[0], window[1]].astype(np.intp)
    pulled, pulled_outward = blockers.pulled
    wanted = np.zeros(lattice.fixed + len(pulled), bool)
    wanted[use >> 2] = True
    targets = wanted.nonzero()[0]
    split = targets.searchsorted(lattice.fixed)
    fixed, own = targets[:split], pulled.take(targets[split:] - lattice.fixed)
    xs = np.concatenate((lattice.x.take(fixed), own.real), dtype=np.float32)
    ys = np.concatenate((lattice.y.take(fixed), own.imag), dtype=np.float32)

    # A word for each point, and in it a byte for each use of the point. A clean crossing blocks all four alike.
    words = np.empty(len(wanted), np.uint32)
    contacts = []
    for first in range(0, len(targets), BATCH):
        part = slice(first, first + BATCH)
        crossed, line, wall = fan.trace(xs[part], ys[part])
        words[targets[part]] = pack(crossed) * np.uint32(0x01010101)
        source, target = np.divmod(line, crossed.shape[1])
        contacts.append((source, target + first, wall))
    source, target, wall = map(np.concatenate, zip(*contacts, strict=True))
    point, end = targets.take(target), xs.take(target) + ys.take(target) * np.complex128(1j)

    # A line that only touches walls is judged for each square that its target is a corner of.
    key = target * len(BITS) + source
    starts = np.ones(len(key), bool)
    starts[1:] = key[1:] != key[:-1]
    outward = OUTWARD[:CENTRE, None] * (point < lattice.vertices)
    moved = (point >= lattice.fixed).nonzero()[0]
    outward[:, moved] = pulled_outward.take(point.take(moved) - lattice.fixed)
    rays = Rays(fan.sources.take(source), end, fan.outward.take(source), outward)
    point, bit = point[starts], BITS.take(source[starts])
    verdict = judge(rays, walls.contacts(starts.cumsum() - 1, wall, fan.weight.take(wall)), len(point))

    filled = (blockers.filled[window] | blockers.filled[y, x]).view(np.uint8) * ALL

    def adding(lines: Array) -> Array:
        np.add.at(words, point, lines.T.copy().view(np.uint32)[:, 0] * bit)
        return np.asarray(words.view(np.uint8).take(use) | filled)

    blocked, slides = adding(verdict.blocked), verdict.dark > verdict.blocked
    return window, Bundle(blocked, adding(slides) if slides.any() else blocked)
