"""Lines from a few points to very many.

The directions round each source are cut into wedges. Each wedge learns how far it is surely clear and from where it is
surely blocked. Only the targets in between get the exact test, and only against that wedge's walls.
"""

from cmath import phase
from functools import cache
from math import tau

import numpy as np

from unseen.geometry.blockers import Blockers
from unseen.geometry.bundle import ALL, BITS, Bundle, pack
from unseen.geometry.contact import OPAQUE, Rays, judge, meets
from unseen.geometry.plane import CENTRE, OUTWARD, UNIT, Array, cross, own_side, spread

# Depths are inexact, so they are trusted only beyond this factor.
SLACK = 1.002
# Targets at a time, which bounds memory.
BATCH = 16_384

Window = tuple[slice, slice]


def _wedge_and_depth(dx: Array, dy: Array, wedges: int) -> tuple[Array, Array]:
    """Depth is |dx| + |dy|, and wedges cut that diamond evenly: equal directions round alike, unlike with angles."""
    depth = abs(dx) + abs(dy)
    turn = dx / np.maximum(depth, 1)
    turn += 1
    np.copysign(turn, dy, out=turn)
    turn *= -wedges // 4
    turn += wedges // 2
    return turn.astype(np.intp) & (wedges - 1), depth


@cache
def _edges(wedges: int) -> Array:
    """The direction of each wedge's first edge, at depth 1, for two turns."""
    turn = np.arange(2 * wedges + 1) % wedges * 4 / wedges
    x = abs(turn - 2) - 1
    return np.asarray(x + 1j * np.copysign(1 - abs(x), 2 - turn))


class Fan:
    """What can be seen from `sources`, past the walls `wall`, out to about `squares` away."""

    def __init__(self, blockers: Blockers, sources: Array, outward: Array, wall: Array, squares: int) -> None:
        self.walls, self.sources, self.outward = blockers.walls, sources, outward
        self.wedges = wedges = 128 if squares <= 24 else 256 if squares <= 128 else 1024
        # Each source has one slot more, for a target at the very same point.
        self.stride = wedges + 1
        slots = len(sources) * self.stride

        weight = blockers.weights(sources[-1:], wall)
        wall, weight = wall[weight > 0], weight[weight > 0]
        self.a, self.b, self.weight = self.walls.a[wall], self.walls.b[wall], weight
        ends = np.array((self.a, self.b))[:, None] - sources[:, None]
        wedge, _ = _wedge_and_depth(ends.real.astype(np.float32), ends.imag.astype(np.float32), wedges)
        product = ends[0].conjugate() * ends[1]
        area = product.imag
        edge_on = area == 0
        at_source = edge_on & (product.real <= 0)
        first = np.where(area > 0, wedge[0], wedge[1]).ravel()
        counts = ((np.where(area > 0, wedge[1], wedge[0]).ravel() - first) & (wedges - 1)) + 1
        counts[at_source.ravel()] = 0

        # Along a wall, 1 / depth (its nearness) is linear in the direction, so it is bounded at a wedge's two edges.
        entry, turn = spread(first, counts)
        normal = ((self.a - self.b).conjugate() / np.where(edge_on, 1, area)).ravel()[entry]
        edges = _edges(wedges)
        at_first, at_second = (normal * edges[turn]).imag, (normal * edges[1:][turn]).imag
        nearest = np.maximum(at_first, at_second) * SLACK
        nearest[edge_on.ravel()[entry]] = np.inf
        farthest = np.minimum(at_first, at_second) / SLACK
        # A wall hides nothing for sure in the wedges where it ends.
        stops = counts.cumsum()[counts > 0]
        farthest[stops - 1] = farthest[stops - counts[counts > 0]] = 0
        source, member = np.divmod(entry, max(len(wall), 1))
        if (weight != OPAQUE).any():
            farthest[weight[member] != OPAQUE] = 0
        slot = source * self.stride + (turn & (wedges - 1))
        horizon = np.full(slots, 1e-12)
        np.maximum.at(horizon, slot, farthest)

        own = [self._on_walls(int(i), at_source[i].nonzero()[0], wedge, horizon) for i in at_source.any(1).nonzero()[0]]
        matters = (nearest >= horizon[slot]).nonzero()[0]
        own_slots = [place for places, _ in own for place in places]
        own_members = [held for _, members in own for held in members]
        slot = np.concatenate((slot[matters], np.array(own_slots, np.intp)))
        member = np.concatenate((member[matters], np.array(own_members, np.intp)))
        front = np.full(slots, 1e-12)
        np.maximum.at(front, slot[: len(matters)], nearest[matters])
        front[own_slots] = np.inf

        self.clear_to, self.blocked_from = (1 / front).astype(np.float32), (1 / horizon).astype(np.float32)
        self.members = member[slot.argsort()]
        self.counts = np.bincount(slot, minlength=slots)
        self.first = self.counts.cumsum() - self.counts

    def _on_walls(self, source: int, members: Array, wedge: Array, horizon: Array) -> tuple[list[int], list[int]]:
        """Shut the wedges behind the walls that a source lies on, and say in which slots those walls need testing."""
        wedges, base = self.wedges, source * self.stride
        held = members.tolist()
        if (self.weight[members] != OPAQUE).any():
            places = set(range(wedges))
        else:
            origin, own = complex(self.sources[source]), complex(own_side(self.outward[source])).conjugate()
            arms = sorted(
                (phase(own * (complex(end[member]) - origin)) % tau, int(wedge[which, source, member]))
                for member in held
                for which, end in enumerate((self.a, self.b))
                if end[member] != origin
            )
            (opens, first), (closes, last) = arms[0], arms[-1]
            places = {first, last}
            if first == last and closes - opens > 1:
                last += wedges
            behind = np.arange(first + 1, last if last >= first else last + wedges)
            horizon[base + (behind & (wedges - 1))] = np.inf
        places.add(wedges)
        return [base + place for place in places for _ in held], held * len(places)

    def window(self) -> Window:
        """Rows and columns of squares outside which nothing can be seen."""
        walls, edges = self.walls, _edges(self.wedges)
        depth = np.minimum(self.blocked_from.reshape(-1, self.stride)[:, :-1].max(0), 4e6)
        rim = np.concatenate((edges[: self.wedges] * depth, edges[1 : self.wedges + 1] * depth)) / UNIT
        origin = complex(self.sources[-1]) / UNIT
        # The other sources are within half a square of the last, and a square's points within half of its centre.
        west, east = int(origin.real + rim.real.min() - 0.6), int(origin.real + rim.real.max() + 1.6)
        north, south = int(origin.imag + rim.imag.min() - 0.6), int(origin.imag + rim.imag.max() + 1.6)
        return slice(max(north, 0), min(south, walls.height)), slice(max(west, 0), min(east, walls.width))

    def trace(self, x: Array, y: Array, outward: Array) -> tuple[Array, Array, Array]:
        """Which lines to the points (x, y) are blocked, shaped (source, target), and those that slide along something.

        The last are given as their places in the first, flattened, with the hand (1 or -1) on which that thing and the
        source's square both lie.
        """
        sources = self.sources[:, None]
        dx, dy = x - sources.real.astype(np.float32), y - sources.imag.astype(np.float32)
        slot, depth = _wedge_and_depth(dx, dy, self.wedges)
        slot[depth == 0] = self.wedges
        slot += np.arange(0, len(sources) * self.stride, self.stride)[:, None]
        blocked = depth > self.blocked_from.take(slot)
        doubt = ((depth >= self.clear_to.take(slot)) & ~blocked).ravel().nonzero()[0]

        slot = slot.ravel()[doubt]
        source, target = np.divmod(doubt, len(x))
        p, q = self.sources[source], x[target] + y[target] * np.complex128(1j)
        line, entry = spread(self.first[slot], self.counts[slot])
        member = self.members[entry]
        touch, crossing = meets(p[line], q[line], self.a[member], self.b[member])
        stopped = np.zeros(len(doubt), bool)
        stopped[line[crossing & (self.weight[member] == OPAQUE)]] = True
        rows = (touch & ~stopped[line]).nonzero()[0]
        sliding = hand = rows
        if len(rows):
            line, member = line[rows], member[rows]
            rays = Rays(p[line], q[line], self.outward[source[line]], outward[target[line]])
            verdict = judge(rays, line, self.a[member], self.b[member], self.weight[member], len(doubt))
            stopped |= verdict.blocked
            sliding = ((verdict.on_left | verdict.on_right) & ~stopped).nonzero()[0]
            hand = np.sign(cross(self.outward[source[sliding]], q[sliding] - p[sliding]))
            same = np.where(hand > 0, verdict.on_left[sliding], verdict.on_right[sliding] & (hand < 0))
            sliding, hand = doubt[sliding[same]], hand[same]
        blocked.ravel()[doubt[stopped]] = True
        return blocked, sliding, hand


def around(blockers: Blockers, x: int, y: int) -> tuple[Window, Bundle]:
    """The lines from one square to each square of a window, outside which all are blocked."""
    walls, lattice = blockers.walls, blockers.walls.lattice
    sources, outward = (column[:, 0] for column in blockers.points(np.array([x]), np.array([y])))
    fan = Fan(blockers, sources, outward, np.arange(len(walls.a)), max(walls.width, walls.height))
    window = fan.window()
    number = lattice.number[:, window[0], window[1]].astype(np.intp)
    touched, touched_outward = blockers.touched
    wanted = np.zeros(lattice.shared + len(touched), bool)
    wanted[number] = True
    targets = wanted.nonzero()[0]

    bits = np.empty(len(wanted), np.uint8)
    slides = []
    for first in range(0, len(targets), BATCH):
        batch = targets[first : first + BATCH]
        split = batch.searchsorted(lattice.shared)
        plain, own = batch[:split], batch[split:] - lattice.shared
        xs = np.concatenate((lattice.x[plain], touched.real[own]), dtype=np.float32)
        ys = np.concatenate((lattice.y[plain], touched.imag[own]), dtype=np.float32)
        blocked, sliding, hand = fan.trace(xs, ys, np.concatenate((np.zeros(split), touched_outward[own])))
        bits[batch] = pack(blocked)
        if len(sliding):
            source, target = np.divmod(sliding, len(batch))
            along = xs[target] + ys[target] * np.complex128(1j) - sources[source]
            slides.append((source, batch[target], along, hand))

    filled = (blockers.filled[window] | blockers.filled[y, x]).view(np.uint8) * ALL
    blocked = bits.take(number) | filled
    if not slides:
        return window, Bundle(blocked, blocked)
    source, target, along, hand = (np.concatenate(column) for column in zip(*slides, strict=True))
    # A corner pulled right back to its centre has no hand.
    moved = target >= lattice.shared
    hand[moved] *= touched_outward[target[moved] - lattice.shared] != 0
    corner, slide = (cross(OUTWARD[:CENTRE, None], along) * hand > 0).nonzero()
    shade = np.zeros((5, len(wanted)), np.uint8)
    np.bitwise_or.at(shade, (corner, target[slide]), BITS[source[slide]])
    return window, Bundle(blocked, blocked | shade.take(number + (np.arange(5) * len(wanted))[:, None, None]))
