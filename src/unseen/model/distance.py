"""Counting squares."""

from typing import TYPE_CHECKING, Any, Literal, TypeVar

from unseen.model.map import Space

if TYPE_CHECKING:
    from numpy.typing import NDArray

FEET_PER_SQUARE = 5
METRES_PER_SQUARE = 1.5

Diagonals = Literal["equal", "alternating"]
Count = TypeVar("Count", int, "NDArray[Any]")


def larger(a: Count, b: Count) -> Count:
    """`max` for numbers and arrays alike, so that one formula serves a pair and a whole map."""
    most: Count = (a + b + abs(a - b)) // 2
    return most


def squares_apart(dx: Count, dy: Count, diagonals: Diagonals) -> Count:
    """The distance across `dx` columns and `dy` rows. Alternating diagonals cost 1, 2, 1, 2."""
    dx, dy = abs(dx), abs(dy)
    long = larger(dx, dy)
    return long if diagonals == "equal" else long + (dx + dy - long) // 2


def gap(start: int, span: int, other: Count, other_span: int) -> Count:
    """Columns (or rows) between the nearest squares of two spaces: 0 if they overlap, 1 if they touch."""
    beyond: Count = larger(other - (start + span - 1), start - (other + other_span - 1))
    return larger(beyond, beyond * 0)


def spaces_apart(a: Space, b: Space, diagonals: Diagonals) -> int:
    return squares_apart(gap(a.x, a.span, b.x, b.span), gap(a.y, a.span, b.y, b.span), diagonals)
