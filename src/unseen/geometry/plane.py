"""Points and the sums on them.

A point is a complex number whose parts are whole numbers of `UNIT`s, so that every product is exact. `cross(a, b)` is
positive when b lies to one side of a, called left throughout; which hand that is on paper never matters.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

UNIT = 1024
HALF = UNIT // 2

# From a square's centre to its five points: the corners, clockwise from the top left, and the centre itself.
OUTWARD = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j, 0])
CENTRE = 4

# Sixteen directions, about evenly spread, as a column.
COMPASS = np.outer((1, 1j, -1, -1j), (1, 2 + 1j, 1 + 1j, 1 + 2j)).reshape(-1, 1)

# Longer than any wall, so no wall is parallel to a direction made from it.
_LONG = 2.0**22
# A centre that lies exactly on a wall counts as a hair to this side: east, or south of a level wall.
ASIDE = complex(_LONG, 1)


def cross(a: Any, b: Any) -> Array:
    return (a.conjugate() * b).imag  # type: ignore[no-any-return]


def dot(a: Any, b: Any) -> Array:
    return (a.conjugate() * b).real  # type: ignore[no-any-return]


def snap(points: Array) -> Array:
    """Points given in squares, as the nearest whole units."""
    return np.asarray(np.round(points * UNIT) + 0.0)  # Adding zero turns -0.0 into 0.0.


def centres(x: Any, y: Any) -> Array:
    return np.asarray((x + 1j * y) * UNIT + complex(HALF, HALF))


def own_side(outward: Array) -> Array:
    """The direction from a square's point into the square. A point on a wall belongs to that side of it."""
    return np.where(outward == 0, ASIDE, 1 - outward * _LONG)


def half_width(along: Array) -> Array:
    """How far a square reaches to either side of a line through its centre, in the units of `cross(along, ...)`."""
    return np.asarray((abs(along.real) + abs(along.imag)) * HALF)


def nearest_on(a: Array, b: Array, point: Any) -> Array:
    """The point of each segment that is nearest to `point`. It is not snapped."""
    along = b - a
    share = dot(along, point - a) / np.maximum(dot(along, along), 1e-9)
    return np.asarray(a + along * np.minimum(np.maximum(share, 0), 1))


def spread(first: Array, counts: Array) -> tuple[Array, Array]:
    """Ranges laid end to end: for each value of each `range(first, first + count)`, which range, and the value."""
    owner = np.arange(len(counts)).repeat(counts)
    shift = first - counts.cumsum() + counts
    return owner, np.arange(len(owner)) + shift.take(owner)


def run_starts(values: Array) -> Array:
    """Whether each value differs from the one before it."""
    fresh = np.empty(len(values), bool)
    fresh[:1] = True
    np.not_equal(values[1:], values[:-1], out=fresh[1:])
    return fresh


def distinct(values: Array) -> Array:
    """`np.unique` for whole numbers, at a fraction of its cost."""
    values = np.sort(values)
    return np.asarray(values[run_starts(values)])
