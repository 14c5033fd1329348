"""Carrying values back along every move that a budget allows, for a whole map at once."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from unseen.analysis.fields import Array
from unseen.board import DIRECTIONS, Board, step_length
from unseen.model.distance import Diagonals


class Stride(NamedTuple):
    """Steps in one direction that cost alike: from which squares, how far along the flattened map, and how much."""

    direction: int
    allowed: Array
    offset: int
    length: int


def spread(ends: Array, enterable: Array, on_the_way: Array | None, strides: Sequence[Stride], budget: int) -> Array:
    """The best end within a budget of movement from each square."""
    size, longest = ends.shape[1], max((stride.length for stride in strides), default=1)
    entered, onward, scratch = [ends * enterable], np.zeros_like(ends), np.empty_like(ends)
    for left in range(1, budget + 1):
        for _, allowed, offset, length in strides:
            if length <= left:
                here, there = (
                    slice(max(-offset, 0), size - max(offset, 0)),
                    slice(max(offset, 0), size - max(-offset, 0)),
                )
                np.multiply(entered[left - length][:, there], allowed[here], out=scratch[:, here])
                np.maximum(onward[:, here], scratch[:, here], out=onward[:, here])
        if left == budget:
            break
        passing = onward * enterable
        if on_the_way is not None:
            np.minimum(passing[0], passing[1] * on_the_way, out=passing[0])
        entered.append(np.maximum(passing, entered[0], out=passing))
        if left >= longest and left % 4 == 0 and np.array_equal(entered[-1], entered[-1 - longest]):
            break
    return onward


@lru_cache(maxsize=32)
def strides_of(
    board: Board, span: int, flying: bool, through_doors: bool, diagonals: Diagonals | None
) -> tuple[list[Stride], int]:
    """Also how many units of length make a square. With no `diagonals`, every step is one."""
    kinds, scale = board.moves(span, flying, through_doors), 2 if diagonals == "alternating" else 1
    strides = []
    for direction, (dx, dy) in enumerate(DIRECTIONS):
        own = kinds[direction].ravel()
        lengths = own.astype(int) * step_length(direction, diagonals) * scale // 2 if diagonals else np.minimum(own, 1)
        for length in np.unique(lengths[lengths > 0]).tolist():
            strides.append(Stride(direction, (lengths == length).astype(float), dy * board.width + dx, length))
    return strides, scale
