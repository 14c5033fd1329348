"""The directions round each of a few sources, cut into wedges, and the walls that matter in each.

Depth is |dx| + |dy|, and wedges cut that diamond evenly, so that equal directions always round into the same wedge.
Along a wall, nearness (1 / depth) is then linear in the direction, and so is bounded by its values at a wedge's edges.
"""

from cmath import phase
from functools import cache
from math import pi, tau
from typing import NamedTuple, TypeVar

import numpy as np

from unseen.geometry.blockers import Walls
from unseen.geometry.contact import OPAQUE
from unseen.geometry.plane import HALF, Array, own_side, spread

# Nearness is inexact, so it is trusted only beyond this factor.
SLACK = 1.002
ENDLESS = 1e-12
# With over three times this many walls, the nearest are cast first, and the rest only where those leave a view.
NEAREST = 90


class Entries(NamedTuple):
    """A row for each wall that matters in a wedge: the slot, the `Faces` row, and the wall's greatest nearness."""

    slot: Array
    face: Array
    nearest: Array


class Faces(NamedTuple):
    """Walls as a source sees them: ends from the source, with `last` to the left of `first`, and their cross product.

    All three are 0 for a wall that the source lies on.
    """

    wall: Array
    first: Array
    last: Array
    area: Array


Table = TypeVar("Table", Entries, Faces)


def _joined(first: Table, second: Table) -> Table:
    return type(first)(*(np.concatenate(columns) for columns in zip(first, second, strict=True)))


def wedge_and_depth(dx: Array, dy: Array, wedges: int) -> tuple[Array, Array]:
    depth = abs(dx) + abs(dy)
    turn = dx / np.maximum(depth, 1)
    turn += 1
    np.copysign(turn, dy, out=turn)
    turn *= -wedges // 4
    turn += wedges // 2
    wedge = turn.astype(np.int32)
    wedge &= wedges - 1
    return wedge, depth


@cache
def edges(wedges: int) -> Array:
    """The direction of each wedge's first edge, at depth 1, for two turns."""
    turn = np.arange(2 * wedges + 1) % wedges * 4 / wedges
    x = abs(turn - 2) - 1
    return np.asarray(x + 1j * np.copysign(1 - abs(x), 2 - turn))


@cache
def _rims(wedges: int) -> Array:
    """The x and the y of both edges of each wedge."""
    both = np.array((edges(wedges)[:wedges], edges(wedges)[1 : wedges + 1]))
    return np.array((both.real, both.imag))


def _join_up(farthest: Array, starts: Array, ends: Array, goes_on: Array) -> None:
    """A wall hides nothing for sure in a wedge where it ends, unless the walls drawn next go on across the wedge.

    `starts` and `ends` are the rows of each wall's tips. Those of one chain in one wedge all get their least value.
    """
    tips = np.empty(2 * len(starts), np.intp)
    tips[::2], tips[1::2] = starts, ends
    values = farthest.take(tips)
    values[1:-1:2] *= goes_on
    values[2::2] *= goes_on
    values[:1] = values[-1:] = 0
    apart = np.zeros(len(tips), np.intp)
    apart[1::2], apart[2::2] = starts != ends, ~goes_on
    group, least = apart.cumsum(), np.full(len(tips), np.inf)
    np.minimum.at(least, group, values)
    farthest[tips] = least.take(group)


class Wedges:
    """Slots are numbered `source * (count + 1) + wedge`. Each source's last is for a target at the very same point.

    `horizon` is, for each slot, the nearness at which it is surely blocked.
    """

    def __init__(
        self, walls: Walls, wall: Array, weight: Array, sources: Array, outward: Array | None, count: int
    ) -> None:
        self.count, self.stride = count, count + 1
        self._walls, self._weight, self._sources, self._outward = walls, weight, sources, outward
        self.horizon = np.full(len(sources) * self.stride, ENDLESS)
        if len(wall) <= 3 * NEAREST:
            self.faces, self.entries = self._cast(*self._every_source(wall))
            return
        x, y = sources[-1].real, sources[-1].imag
        away = np.maximum(np.maximum(walls.west - x, x - walls.east), np.maximum(walls.north - y, y - walls.south))
        away = away.take(wall)
        limit = np.partition(away, NEAREST)[NEAREST]
        self.faces, self.entries = self._cast(*self._every_source(wall[away <= limit]))
        wall = wall[(away > limit) & walls.in_box(*self.extent()).take(wall)]
        if len(wall):
            depth = limit - abs(sources - sources[-1]).max()
            faces, entries = self._cast(
                *(self._in_view(wall, depth) if len(wall) > NEAREST else self._every_source(wall))
            )
            entries = entries._replace(face=entries.face + len(self.faces.wall))
            self.faces, self.entries = _joined(self.faces, faces), _joined(self.entries, entries)

    def extent(self) -> tuple[float, float, float, float]:
        """The west, north, east and south of a box outside which nothing can be seen."""
        depth = 1 / np.minimum.reduce(self.horizon.reshape(-1, self.stride))[: self.count]
        rim = (depth * _rims(self.count)).reshape(2, -1)
        # The other sources are within half a square of the last.
        (west, north), (east, south) = (rim.min(1) - HALF - 1).tolist(), (rim.max(1) + HALF + 1).tolist()
        middle = complex(self._sources[-1])
        return middle.real + west, middle.imag + north, middle.real + east, middle.imag + south

    def _every_source(self, wall: Array) -> tuple[Array, Array]:
        return np.arange(len(self._sources)).repeat(len(wall)), np.concatenate([wall] * len(self._sources))

    def _in_view(self, wall: Array, depth: float) -> tuple[Array, Array]:
        """Source and wall, for the walls that lie in a wedge which is still open at `depth`."""
        count, sources = self.count, self._sources.astype(np.complex64)[:, None]
        x, y = self._walls.rough_ends.take(wall, axis=2)[:, :, None]
        (start, end), _ = wedge_and_depth(x - sources.real, y - sources.imag, count)
        is_open = self.horizon.reshape(-1, self.stride)[:, :count] * depth <= 1
        opens = np.concatenate((is_open, is_open), axis=1).cumsum(dtype=np.int32)
        # A wall spans less than half a turn. Near a half, it is not plain which half.
        turn = (end - start) & (count - 1)
        width = np.minimum(turn, count - turn)
        first = np.where(turn == width, start, end) + np.arange(0, len(opens), 2 * count, dtype=np.int32)[:, None]
        opens = np.concatenate(([0], opens))
        source, which = ((opens.take(first + width + 1) > opens.take(first)) | (width >= count // 2 - 1)).nonzero()
        return source, wall[which]

    def _cast(self, source: Array, wall: Array) -> tuple[Faces, Entries]:
        """Enter each wall in the wedges of its source, and bring their horizons in."""
        count = self.count
        ends = self._walls.ends.take(wall, axis=1) - self._sources.take(source)
        product = ends[0].conjugate() * ends[1]
        leftward = product.imag > 0
        goes_on = (ends[0, 1:] == ends[1, :-1]) & (leftward[1:] == leftward[:-1]) & (source[1:] == source[:-1])
        ends = np.where(leftward, ends, ends[::-1])
        area = abs(product.imag)
        rough = ends.astype(np.complex64)
        wedge, _ = wedge_and_depth(rough.real, rough.imag, count)
        widths = ((wedge[1] - wedge[0]) & (count - 1)).astype(np.intp) + 1

        face, turn = spread(wedge[0], widths)
        edge_on = area == 0
        normal = ((ends[0] - ends[1]).conjugate() * (1 / (area + edge_on))).take(face)
        at_first, at_second = (normal * edges(count).take(turn)).imag, (normal * edges(count)[1:].take(turn)).imag
        nearest, farthest = np.maximum(at_first, at_second), np.minimum(at_first, at_second)
        slot = (source * self.stride).take(face) + (turn & (count - 1))

        closes = widths.cumsum() - 1
        opens = closes - widths + 1
        farthest *= (((self._weight.take(wall) == OPAQUE) & ~edge_on) / SLACK).take(face)
        _join_up(farthest, np.where(leftward, opens, closes), np.where(leftward, closes, opens), goes_on)
        np.maximum.at(self.horizon, slot, farthest)

        nearest *= SLACK
        nearest[opens[edge_on]] = np.inf
        underfoot = edge_on & (product.real <= 0)
        held = underfoot.nonzero()[0]
        own = None
        if len(held):
            nearest[underfoot.take(face)] = 0
            if self._outward is not None:
                own = self._on_walls(self._outward, held, source[held], wall[held], ends[:, held], wedge[:, held])
            ends[:, held] = 0
        matters = (nearest >= self.horizon.take(slot)).nonzero()[0]
        entries = Entries(slot.take(matters), face.take(matters), nearest.take(matters))
        if own:
            entries = _joined(entries, Entries(np.array(own[0]), np.array(own[1]), np.full(len(own[0]), np.inf)))
        return Faces(wall, ends[0], ends[1], area), entries

    def _on_walls(
        self, ways_out: Array, face: Array, source: Array, wall: Array, ends: Array, wedge: Array
    ) -> tuple[list[int], list[int]]:
        """Shut the wedges behind walls that sources lie on, and give the slots and faces that still need testing."""
        count = self.count
        thick, opaque = self._walls.thick[wall].tolist(), (self._weight[wall] == OPAQUE).tolist()
        own_sides, outward = own_side(ways_out).conjugate().tolist(), ways_out.tolist()
        ends_of, wedges_of, faces_of = ends.T.tolist(), wedge.T.tolist(), face.tolist()
        rows_of: dict[int, list[int]] = {}
        for row, each in enumerate(source.tolist()):
            rows_of.setdefault(each, []).append(row)
        slots, faces = [], []
        for each, rows in rows_of.items():
            base, places = each * self.stride, {count}
            alike = all(opaque[row] and thick[row] == thick[rows[0]] for row in rows)
            to_centre = any(
                end and (end / outward[each]).imag == 0 for row in rows for end in ends_of[row] if outward[each]
            )
            if alike and not to_centre:
                arms = [
                    (phase(own_sides[each] * end) % tau, place)
                    for row in rows
                    for end, place in zip(ends_of[row], wedges_of[row], strict=True)
                    if end
                ]
                if thick[rows[0]] and outward[each]:
                    # Seen from inside the square, a thick wall's shadow reaches round to the corner's own direction.
                    arms.append((pi, round(phase(outward[each]) / tau * count) % count))
                (opens, first), (closes, last) = min(arms), max(arms)
                places |= {first, last}
                horizon = self.horizon[base : base + count]
                if last < first or (last == first and closes - opens > 1):
                    horizon[first + 1 :] = horizon[:last] = np.inf
                else:
                    horizon[first + 1 : last] = np.inf
            else:
                places.update(range(count))
            slots += [base + place for place in places for _ in rows]
            faces += [faces_of[row] for row in rows] * len(places)
        return slots, faces
