"""Lines from a few points to very many.

Each wedge of directions knows how far it is surely clear and from where it is surely blocked. Only the targets in
between get the exact test, and only against that wedge's walls.
"""

from math import ceil, log2

import numpy as np

from unseen.geometry.blockers import Blockers
from unseen.geometry.contact import OPAQUE, Rays, judge
from unseen.geometry.plane import UNIT, Array, spread
from unseen.geometry.wedges import ENDLESS, Wedges, wedge_and_depth

# Targets at a time, which keeps the work in the processor's cache.
BATCH = 8192
MOST_WEDGES = 4096
TESTS_A_SLOT = 4
# Among this many walls the view is mostly short.
MANY_WALLS = 600

Window = tuple[slice, slice]


class Fan:
    """What can be seen from `sources`, which lie in one square, past the walls `wall`, out to about `squares` away.

    `outward` tells each source's own side of the walls that it lies on. With None, those walls are passed over.
    """

    def __init__(self, blockers: Blockers, sources: Array, outward: Array | None, wall: Array, squares: int) -> None:
        self.walls, self.sources, self.outward = blockers.walls, sources, outward
        self.weight = blockers.weights_from(sources[-1])
        wall = wall[self.weight[wall] > 0]
        self._sort(wall, 128 if squares <= 16 or len(wall) > MANY_WALLS else 256)
        # More wedges leave fewer lines in doubt, which pays where one can see far.
        if squares > 32 and (excess := self._tests(squares) / (TESTS_A_SLOT * len(self.sizes))) > 4:
            self._sort(wall, min(self.count << ceil(log2(excess) / 2), MOST_WEDGES))

    def _sort(self, wall: Array, count: int) -> None:
        self.count = count
        self._wedges = wedges = Wedges(self.walls, wall, self.weight, self.sources, self.outward, count)
        self.faces, horizon = wedges.faces, wedges.horizon

        slot, face, nearest = wedges.entries
        front = np.full(len(horizon), ENDLESS)
        np.maximum.at(front, slot, nearest)
        self.clear_to, self.blocked_from = (1 / front).astype(np.float32), (1 / horizon).astype(np.float32)
        self.members = face.take(slot.astype(np.int16).argsort(kind="stable"))
        self.sizes = np.bincount(slot, minlength=len(horizon))
        self.first = self.sizes.cumsum() - self.sizes

    def _tests(self, squares: int) -> float:
        """Roughly how many exact tests there would be."""
        far, near = (np.minimum(depth / UNIT, squares) for depth in (self.blocked_from, self.clear_to))
        return float(np.maximum(far * far - near * near, 0) @ self.sizes) * 2 / self.count

    def window(self) -> Window:
        """Rows and columns of squares outside which nothing can be seen."""
        west, north, east, south = (int(edge // UNIT) for edge in self._wedges.extent())
        rows = slice(max(north, 0), min(south + 1, self.walls.height))
        return rows, slice(max(west, 0), min(east + 1, self.walls.width))

    def trace(self, x: Array, y: Array) -> tuple[Array, Array, Array]:
        """The lines to the points (x, y) that cross a wall cleanly, shaped (source, target), and the others' contacts.

        A contact is a line's place in that array, flattened, and a wall. They come in order of line.
        """
        sources, faces = self.sources.astype(np.complex64)[:, None], self.faces
        dx, dy = x - sources.real, y - sources.imag
        wedge, depth = wedge_and_depth(dx, dy, self.count)
        wedge[depth == 0] = self.count
        slot = wedge + np.arange(0, len(self.sizes), self.count + 1)[:, None]
        blocked = depth > self.blocked_from.take(slot)
        doubt = ((depth >= self.clear_to.take(slot)) & ~blocked).ravel().nonzero()[0]

        slot = slot.take(doubt)
        line, entry = spread(self.first.take(slot), self.sizes.take(slot))
        face = self.members.take(entry)
        back = (dx.take(doubt) - dy.take(doubt) * np.complex128(1j)).take(line)
        # A line crosses a wall if it points between its ends, and the two triangles that it makes outdo the wall's own.
        after_first, before_last = -(back * faces.first.take(face)).imag, (back * faces.last.take(face)).imag
        margin = np.minimum(np.minimum(after_first, before_last), after_first + before_last - faces.area.take(face))
        rows = (margin >= 0).nonzero()[0]
        line, wall = doubt.take(line.take(rows)), faces.wall.take(face.take(rows))
        blocked.put(line[(margin.take(rows) > 0) & (self.weight.take(wall) == OPAQUE)], True)
        rows = (~blocked.take(line)).nonzero()[0]
        return blocked, line.take(rows), wall.take(rows)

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
