"""Lines from a few points to very many.

Each wedge of directions knows how far it is surely clear and from where it is surely blocked. Only the targets in
between get the exact test, and only against that wedge's walls.
"""

from math import ceil, log2

import numpy as np

from unseen.geometry.blockers import Blockers
from unseen.geometry.contact import PARTIAL, Rays, add_up, judge
from unseen.geometry.plane import UNIT, Array, spread
from unseen.geometry.wedges import ENDLESS, Wedges, wedge_and_depth

# Targets at a time, which keeps the work in the processor's cache.
BATCH = 4096
MOST_WEDGES = 4096
TESTS_A_SLOT = 4
# Among this many walls the view is mostly short.
MANY_WALLS = 600

Window = tuple[slice, slice]


class Fan:
    """What can be seen from `sources`, which lie in one square, past the walls `wall`, out to about `squares` away.

    `outward` tells each source's own side of the walls that it lies on. With None, those walls are passed over.
    The sources are `inland` if they keep clear of the map's rim, and no target lies beyond it.
    """

    def __init__(
        self, blockers: Blockers, sources: Array, outward: Array | None, wall: Array, squares: int, inland: bool = False
    ) -> None:
        self.walls, self.sources, self.outward, self._inland = blockers.walls, sources, outward, inland
        self.weight = blockers.weights_from(sources[-1])
        wall = wall[self.weight[wall] > 0]
        self._has_partial = np.count_nonzero(self.weight == PARTIAL) > 0
        self._sort(wall, 128 if squares <= 24 or len(wall) > MANY_WALLS else 256)
        # More wedges leave fewer lines in doubt, which pays where one can see far.
        if squares > 64 and (excess := self._tests(squares) / (TESTS_A_SLOT * len(self.sizes))) > 4:
            self._sort(wall, min(self.count << ceil(log2(excess) / 2), MOST_WEDGES))

    def _sort(self, wall: Array, count: int) -> None:
        self.count = count
        self._wedges = wedges = Wedges(self.walls, wall, self.weight, self.sources, self.outward, count)
        self.faces, horizon = wedges.faces, wedges.horizon

        slot, face, nearest = wedges.entries
        self._face_weight = self.weight.take(self.faces.wall)
        if self._inland:
            # The rim blocks a line only by joining up with walls that could block it anyway.
            nearest[self.walls.on_rim.take(self.faces.wall).take(face)] = 0
        front = self._front(slot, nearest)
        if self._has_partial:
            # A partial wall blocks nothing by itself, so the doubt begins at the wall behind it.
            rows = ((nearest == front.take(slot)) & (self._face_weight.take(face) == PARTIAL)).nonzero()[0]
            foremost = np.full(len(horizon), -1)
            foremost[slot.take(rows)] = rows
            nearest[foremost[foremost >= 0]] = 0
            front = self._front(slot, nearest)
        self.clear_to, self.blocked_from = (1 / front).astype(np.float32), (1 / horizon).astype(np.float32)
        self.members = face.take(slot.astype(np.int16).argsort(kind="stable"))
        self.sizes = np.bincount(slot, minlength=len(horizon))
        self.first = self.sizes.cumsum() - self.sizes

    def _front(self, slot: Array, nearest: Array) -> Array:
        front = np.full(len(self._wedges.horizon), ENDLESS)
        np.maximum.at(front, slot, nearest)
        return front

    def _tests(self, squares: int) -> float:
        """Roughly how many exact tests there would be."""
        far, near = (np.minimum(depth / UNIT, squares) for depth in (self.blocked_from, self.clear_to))
        return float(np.maximum(far * far - near * near, 0) @ self.sizes) * 2 / self.count

    def window(self) -> Window:
        """Rows and columns of squares outside which nothing can be seen."""
        west, north, east, south = (int(edge // UNIT) for edge in self._wedges.extent())
        rows = slice(max(north, 0), min(south + 1, self.walls.height))
        return rows, slice(max(west, 0), min(east + 1, self.walls.width))

    def in_plain_view(self, x: Array, y: Array) -> Array:
        """Whether each of the points (x, y) is nearer to the first source than anything that could block it."""
        source = complex(self.sources[0])
        slot, depth = self._wedge_and_depth(x - source.real, y - source.imag)
        return np.asarray(depth < np.minimum(self.clear_to, self.blocked_from).take(slot))

    def _wedge_and_depth(self, dx: Array, dy: Array) -> tuple[Array, Array]:
        wedge, depth = wedge_and_depth(dx, dy, self.count)
        wedge[depth == 0] = self.count
        return wedge.astype(np.intp), depth

    def trace(self, x: Array, y: Array) -> tuple[Array, Array, Array]:
        """The lines to the points (x, y) that clean crossings block, shaped (source, target), and those left in doubt.

        Each of those has a row for every wall that it meets: the line's place in that array, flattened, and the wall.
        They come in order of line.
        """
        sources, faces = self.sources.astype(np.complex64)[:, None], self.faces
        dx, dy = x - sources.real, y - sources.imag
        slot, depth = self._wedge_and_depth(dx, dy)
        slot += np.arange(0, len(self.sizes), self.count + 1)[:, None]
        blocked = depth > self.blocked_from.take(slot)
        doubt = ((depth >= self.clear_to.take(slot)) > blocked).ravel().nonzero()[0]

        slot = slot.take(doubt)
        line, entry = spread(self.first.take(slot), self.sizes.take(slot))
        face = self.members.take(entry)
        heading = np.empty(len(doubt), complex)
        heading.real, heading.imag = dx.take(doubt), -dy.take(doubt)
        heading = heading.take(line)
        # A line crosses a wall if it points between its ends, and the two triangles that it makes outdo the wall's own.
        after_first, before_last = -(heading * faces.first.take(face)).imag, (heading * faces.last.take(face)).imag
        margin = np.minimum(after_first, before_last)
        after_first += before_last
        after_first -= faces.area.take(face)
        np.minimum(margin, after_first, out=margin)
        rows = (margin >= 0).nonzero()[0]
        line, face = line.take(rows), face.take(rows)
        crossed, rows = add_up(line, self._face_weight.take(face), margin.take(rows) > 0, len(doubt))
        blocked.put(doubt, crossed)
        return blocked, doubt.take(line.take(rows)), faces.wall.take(face.take(rows))

    def clear(self, targets: Array) -> Array:
        """Whether the line from the only source to each target is clear."""
        parts = []
        for first in range(0, len(targets), BATCH):
            batch = targets[first : first + BATCH]
            blocked, line, wall = self.trace(batch.real.astype(np.float32), batch.imag.astype(np.float32))
            if len(line):
                inside = np.zeros(len(line), complex)
                rays = Rays(inside + self.sources[0], batch[line], inside, inside)
                blocked |= judge(rays, self.walls.contacts(line, wall, self.weight[wall]), len(batch)).blocked
            parts.append(~blocked[0])
        return np.concatenate(parts)
