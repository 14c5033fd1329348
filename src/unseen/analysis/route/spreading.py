"""Carrying values back along every move that a budget allows, for a whole map at once."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from unseen.analysis.fields import Array
from unseen.board import DIRECTIONS, Board, step_length
from unseen.model.distance import Diagonals

# Which steps to take: those that closed doors allow, all that would be allowed with the doors open, or the difference.
Doors = Literal["closed", "open", "through"]
# How diagonals count. With None every step is one, whatever the ground.
Counting = Diagonals | Literal["double"] | None


class Stride(NamedTuple):
    """Steps in one direction that cost alike, as places on the flattened map."""

    direction: int
    length: int
    start: Array | slice
    end: Array | slice
    # 1 where the step can be taken. None if `start` lists just those squares, which is quicker when they are few.
    allowed: Array | None


def spread(
    ends: Array, enterable: Array, on_the_way: Array | None, strides: Sequence[Stride], budget: int
) -> list[Array]:
    """The best to be had on entering each square with 0, 1, 2… of the budget left. Past the last, more is no better.

    With `on_the_way`, a check is only as good as its worst square. The first row of `ends` then counts the check at the
    end, and the second leaves it out.
    """
    longest = max((stride.length for stride in strides), default=1)
    entered, onward, scratch = [ends * enterable], np.zeros_like(ends), np.empty_like(ends)
    for left in range(1, budget):
        _step(onward, scratch, entered, strides, left)
        passing = onward * enterable
        if on_the_way is not None:
            np.minimum(passing[0], passing[1] * on_the_way, out=passing[0])
        entered.append(np.maximum(passing, entered[0], out=passing))
        if left >= longest and left % 3 == 0 and np.array_equal(entered[-1], entered[-1 - longest]):
            break
    return entered


def setting_out(entered: list[Array], strides: Sequence[Stride], budget: int) -> Array:
    """The best to be had from each square by a move that begins with one of these strides."""
    best = np.zeros_like(entered[0])
    _step(best, np.empty_like(best), entered, strides, budget)
    return best


def _step(best: Array, scratch: Array, entered: list[Array], strides: Sequence[Stride], left: int) -> None:
    for _, length, start, end, allowed in strides:
        if length <= left:
            there = entered[min(left - length, len(entered) - 1)][:, end]
            if allowed is None:
                best[:, start] = np.maximum(best[:, start], there)
            else:
                np.maximum(best[:, start], np.multiply(there, allowed, out=scratch[:, start]), out=best[:, start])


def scale_of(diagonals: Counting) -> int:
    """How many units of length make a square."""
    return 2 if diagonals == "alternating" else 1


def _length(direction: int, diagonals: Diagonals | Literal["double"]) -> int:
    return 1 + direction % 2 if diagonals == "double" else step_length(direction, diagonals) * scale_of(diagonals) // 2


@lru_cache(maxsize=64)
def strides_of(board: Board, span: int, flying: bool, doors: Doors, diagonals: Counting) -> list[Stride]:
    """A creature in a drawn doorway can always step out."""
    shut, ajar = (board.moves(span, flying, through_doors) for through_doors in (False, True))
    shut = np.where(board.standable(span), shut, ajar)
    kinds = {"closed": shut, "open": ajar, "through": ajar * (shut == 0)}[doors]
    size, strides = board.width * board.height, []
    for direction, (dx, dy) in enumerate(DIRECTIONS):
        own, offset = kinds[direction].ravel().astype(int), dy * board.width + dx
        lengths = own * _length(direction, diagonals) if diagonals else np.minimum(own, 1)
        start, end = (slice(max(-shift, 0), size - max(shift, 0)) for shift in (offset, -offset))
        for length in np.flatnonzero(np.bincount(lengths)[1:]).tolist():
            allowed = lengths == length + 1
            if allowed.mean() < 0.05:
                strides.append(Stride(direction, length + 1, at := np.flatnonzero(allowed), at + offset, None))
            else:
                strides.append(Stride(direction, length + 1, start, end, allowed[start].astype(float)))
    return strides
