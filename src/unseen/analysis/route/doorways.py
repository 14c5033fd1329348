"""From which squares a door can be opened."""

from collections.abc import Collection
from functools import lru_cache

import numpy as np

from unseen.analysis.fields import Array
from unseen.board import Board, board_of
from unseen.model.map import Door, Map, Space, Square


def doors_by(board: Board, space: Space) -> list[Door]:
    """The closed doors, secret ones aside, that a creature can open from where it stands."""
    return [door for door in _doors_near(board, space.span).get(space[:2], ()) if board.in_reach(space, door)]


@lru_cache(maxsize=32)
def by_doors(board: Board, span: int) -> Array:
    """The squares, on the flattened map, that may have a closed door in reach."""
    return np.array([y * board.width + x for x, y in _doors_near(board, span)], np.intp)


def around(board: Board, span: int, doors: Collection[Door]) -> Array:
    """The squares, on the flattened map, from which a creature could go through these doors."""
    squares = {
        (x + dx, y + dy)
        for door in doors
        for x, y in board.squares_of(door)
        for dx in range(1 - span, 1)
        for dy in range(1 - span, 1)
    }
    # A drawn door is a square of its own, and is entered from those beside it.
    squares.update(square for door in doors if isinstance(door[0], int) for square in _doorways(board.map, span)[door])
    return np.array([y * board.width + x for x, y in squares if x >= 0 and y >= 0], np.intp)


@lru_cache(maxsize=32)
def _doors_near(board: Board, span: int) -> dict[Square, list[Door]]:
    near: dict[Square, list[Door]] = {}
    for door, squares in _doorways(board.map, span).items():
        for square in squares if not board.is_open(door) else ():
            near.setdefault(square, []).append(door)
    return near


@lru_cache(maxsize=4)
def _doorways(map: Map, span: int) -> dict[Door, set[Square]]:
    """Every square from which each door might be in reach."""
    board, offsets = board_of(map), range(-span, 2)
    return {
        door: {
            (x + dx, y + dy)
            for x, y in board.squares_of(door)
            for dx in offsets
            for dy in offsets
            if 0 <= x + dx < board.width and 0 <= y + dy < board.height
        }
        for door in board.doors
        if not board.is_secret(door)
    }
