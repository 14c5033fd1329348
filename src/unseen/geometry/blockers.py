"""The walls that stop one thing (sight, say), and where they leave each square's corners."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from unseen.geometry.cells import Buckets, cells_along
from unseen.geometry.contact import Contacts, Rays, judge, meets
from unseen.geometry.plane import ASIDE, CENTRE, COMPASS, HALF, OUTWARD, UNIT, Array, centres, cross, distinct, dot

# The side of a cell of the index, in mean distances between walls.
BUCKET = 1.4


class Touches(NamedTuple):
    """The corners that have a wall between them and their centre."""

    # Each such corner as `square * 4 + corner`, in order.
    corners: Array
    # One row for each wall at each of those: which corner, which wall, and how many units out from the centre.
    slot: Array
    wall: Array
    room: Array


class Lattice(NamedTuple):
    """Every square's five points. They are numbered: grid vertices, centres, and from `fixed` up the `Touches`."""

    # Shaped (5, height, width): four times the point's number, plus which corner it is where it is a shared vertex.
    use: Array
    vertices: int
    fixed: int
    x: Array
    y: Array


class Walls:
    """Segments from `a` to `b`, with all that holds whichever doors are open. Each part is built on first use."""

    def __init__(self, a: Array, b: Array, thick: Array, solid: Array) -> None:
        self.a, self.b, self.thick, self.solid = a, b, thick, solid
        self.height, self.width = solid.shape
        # The mean distance between walls, in squares.
        self.spacing: float = (solid.size / max(len(a), 1)) ** 0.5
        self.ends = np.array((a, b))
        # Whether each wall starts where the one before it ends, as along a traced curve.
        self.follows = np.append(False, a[1:] == b[:-1])[: len(a)]
        self.on_rim = ((a.real == b.real) & np.isin(a.real, (0, self.width * UNIT))) | (
            (a.imag == b.imag) & np.isin(a.imag, (0, self.height * UNIT))
        )
        # Whole units fit single precision, which is quicker where nothing is multiplied.
        self.rough_ends = np.array((self.ends.real, self.ends.imag), np.float32)
        self.west, self.east = np.minimum(a.real, b.real), np.maximum(a.real, b.real)
        self.north, self.south = np.minimum(a.imag, b.imag), np.maximum(a.imag, b.imag)

    def in_box(self, west: Array | float, north: Array | float, east: Array | float, south: Array | float) -> Array:
        return np.asarray((self.east >= west) & (self.west <= east) & (self.south >= north) & (self.north <= south))

    def contacts(self, line: Array, wall: Array, weight: Array) -> Contacts:
        return Contacts(line, self.a.take(wall), self.b.take(wall), weight, self.thick.take(wall))

    @cached_property
    def squares(self) -> Array:
        """The first column and row, and the last, of the squares that touch each wall's box."""
        return np.asarray(np.array((self.west - 1, self.north - 1, self.east, self.south)) // UNIT, np.int32)

    @cached_property
    def begins(self) -> Array:
        """How far out each wall begins in each direction of the COMPASS."""
        return np.minimum(dot(COMPASS, self.a), dot(COMPASS, self.b)).astype(np.int32)

    @cached_property
    def buckets(self) -> Buckets:
        return Buckets(self.a, self.b, self.width, self.height, min(max(round(BUCKET * self.spacing), 1), 16))

    @cached_property
    def touches(self) -> Touches:
        wall, x, y = cells_along(self.a, self.b, 0, UNIT, self.width, self.height)
        is_open = ~self.solid[y, x]
        wall, x, y = wall[is_open], x[is_open], y[is_open]
        centre = centres(x, y)
        a, b = self.a[wall] - centre, self.b[wall] - centre
        row, corner = meets(np.zeros(1, complex), OUTWARD[:CENTRE] * HALF, a[:, None], b[:, None])[0].nonzero()
        room = _room(a[row], b[row], OUTWARD[corner])
        row, corner, room = row[room < HALF], corner[room < HALF], room[room < HALF]
        key = (y[row] * self.width + x[row]) * 4 + corner
        corners = distinct(key)
        return Touches(corners, corners.searchsorted(key), wall[row], room)

    @cached_property
    def lattice(self) -> Lattice:
        width, height = self.width, self.height
        vertices = np.arange((height + 1) * (width + 1), dtype=np.int32).reshape(height + 1, width + 1)
        middles = np.arange(height * width, dtype=np.int32).reshape(height, width) + vertices.size
        number = np.array((vertices[:-1, :-1], vertices[:-1, 1:], vertices[1:, 1:], vertices[1:, :-1], middles))
        fixed = vertices.size + middles.size
        square, corner = np.divmod(self.touches.corners, 4)
        number.reshape(5, -1)[corner, square] = fixed + np.arange(len(square))
        # Nothing stands in rock, so one point will do for all of it.
        number[:, self.solid] = middles[self.solid][:1]
        use = number * 4 + np.arange(5, dtype=np.int32)[:, None, None] * (number < vertices.size)
        xs, ys = np.arange(width + 1, dtype=np.float32) * UNIT, np.arange(height + 1, dtype=np.float32) * UNIT
        x = np.concatenate((np.tile(xs, height + 1), np.tile(xs[:-1] + HALF, height)))
        y = np.concatenate((ys.repeat(width + 1), (ys[:-1] + HALF).repeat(width)))
        return Lattice(use, vertices.size, fixed, x, y)


def _room(a: Array, b: Array, outward: Array) -> Array:
    """How far a corner can go from the centre (the origin) before it meets each wall; over HALF if it never does."""
    slant = cross(outward, b - a)
    crossing = cross(a, b) // np.where(slant == 0, 1, slant)
    a_out, b_out = dot(outward, a) / 2, dot(outward, b) / 2
    end_on = np.where(np.maximum(a_out, b_out) < 0, UNIT, np.minimum(a_out, b_out))
    room = np.where(slant == 0, end_on, crossing)

    # A wall through the very centre cuts off only the corners on its far side.
    turn = np.sign(cross(ASIDE, outward))
    cuts_off = np.zeros(len(a), bool)
    for arm in (a, b):
        cuts_off |= (np.sign(cross(ASIDE, arm)) == turn) & (np.sign(cross(arm, outward)) == turn)
    through_centre = (cross(a, b) == 0) & (dot(a, b) <= 0)
    return np.where(through_centre, np.where(cuts_off, 0, HALF), room)


class Gate(NamedTuple):
    """The walls that stand only for some sources: as a flag for every wall, and by themselves."""

    which: Array
    gated: "Blockers"
    # Given sources and walls, numbered among all the walls, whether each stands in the way of that source.
    stands: Callable[[Array, Array], Array]


class Blockers:
    """Walls as they stand just now: each has a weight, which is 0 for an open door."""

    def __init__(self, walls: Walls, weight: Array, filled: Array, gate: Gate | None = None) -> None:
        self.walls, self.weight, self.filled, self.gate = walls, weight, filled, gate

    def weights(self, source: Array, wall: Array) -> Array:
        """What each wall weighs against a line from each source."""
        return self.weight[wall] if self.gate is None else self.weight[wall] * self.gate.stands(source, wall)

    def weights_from(self, source: complex) -> Array:
        """What every wall weighs against lines from one source."""
        return self.weight if self.gate is None else self.weights(np.array([source]), np.arange(len(self.weight)))

    @cached_property
    def pulled(self) -> tuple[Array, Array]:
        """The touched corners, pulled back to their centres' side of the walls, and the way out to each."""
        touches = self.walls.touches
        room = np.full(len(touches.corners), float(HALF))
        standing = self.weight[touches.wall] > 0
        np.minimum.at(room, touches.slot[standing], touches.room[standing])
        square, corner = np.divmod(touches.corners, 4)
        y, x = np.divmod(square, self.walls.width)
        return centres(x, y) + OUTWARD[corner] * room, OUTWARD[corner] * (room > 0)

    def points(self, x: Array, y: Array) -> tuple[Array, Array]:
        """The five points of each square and the way out to each, both shaped (5, squares)."""
        lattice = self.walls.lattice
        outward = OUTWARD[:, None].repeat(len(x), 1)
        points = centres(x, y) + outward * HALF
        slot = (lattice.use[:, y, x] >> 2) - lattice.fixed
        moved = slot >= 0
        slot = slot[moved]
        points[moved], outward[moved] = self.pulled[0][slot], self.pulled[1][slot]
        return points, outward

    def points_of(self, x: int, y: int) -> tuple[Array, Array]:
        """The same for one square."""
        lattice = self.walls.lattice
        if max(lattice.use[:, y, x].tolist()) < 4 * lattice.fixed:
            return OUTWARD * HALF + complex(x * UNIT + HALF, y * UNIT + HALF), OUTWARD
        points, outward = self.points(np.array([x]), np.array([y]))
        return points[:, 0], outward[:, 0]

    def clear(self, p: Array, q: Array) -> Array:
        """Whether each of a few lines between any points is clear."""
        walls = self.walls
        ends = np.concatenate((p, q))
        near = walls.in_box(ends.real.min(), ends.imag.min(), ends.real.max(), ends.imag.max()).nonzero()[0]
        near = near[self.weight[near] > 0]
        line, wall = meets(p[:, None], q[:, None], walls.a[near], walls.b[near])[0].nonzero()
        wall, inside = near[wall], np.zeros(len(line), complex)
        rays = Rays(p[line], q[line], inside, inside)
        return ~judge(rays, walls.contacts(line, wall, self.weights(rays.p, wall)), len(p)).blocked
