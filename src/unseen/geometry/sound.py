"""The cheapest way for a sound, by sweeps of a window: one sweep for each step that it may take."""

from typing import TypeVar

import numpy as np
from numpy.lib.stride_tricks import as_strided

from unseen.geometry.plane import Array
from unseen.geometry.steps import FORWARD, LEFT, RIGHT, Meetings, flanks, marked, shifted

Key = TypeVar("Key", int, Array)

# What muffles a step.
NOTHING, DOOR, WALL = 0, 1, 2

# A step is coded as half doors + 8 * half walls. A filled square is entered and left, so each of those counts half,
# which makes the way back cost the same as the way there.
_HALF_WALL = 8
_CODES = np.array([0, 2, 2 * _HALF_WALL], np.uint8)
_OFF_MAP = 3 * _HALF_WALL

# Costs are in half squares of length: a door is worth 10 squares, and a wall 20.
_HALF_DOOR_COST, _HALF_WALL_COST = 10, 20


def muffling(met: Meetings, thin: Array, filled: Array) -> Array:
    """The code of each step, shaped (dy + 1, dx + 1, height, width). `thin` and `filled` hold NOTHING, DOOR or WALL."""
    kind = thin[met.wall]
    left, right = (
        np.maximum(
            marked(met, kind == DOOR, hand, filled.shape),
            marked(met, kind == WALL, hand, filled.shape) * np.uint8(WALL),
        )
        for hand in (LEFT, RIGHT)
    )
    rock, door = filled == WALL, (filled == DOOR).view(np.uint8)
    codes = np.zeros((3, 3, *filled.shape), np.uint8)
    for direction, (dx, dy) in enumerate(FORWARD):
        hands = [left[direction], right[direction]]
        if dx and dy:
            hands = [
                np.maximum(hand, shifted(filled, *at, WALL)) for hand, at in zip(hands, flanks(dx, dy), strict=True)
            ]
        onto_rock = shifted(rock, dx, dy, False)
        code = _CODES.take(np.minimum(*hands)) * ~(rock | onto_rock)
        code += (rock != onto_rock) * np.uint8(_HALF_WALL) + door + shifted(door, dx, dy, 0)
        code[~shifted(np.ones_like(rock), dx, dy, False)] = _OFF_MAP
        codes[1 + dy, 1 + dx] = code
        codes[1 - dy, 1 - dx] = shifted(code, -dx, -dy, _OFF_MAP)
    return codes


class Ways:
    """The cheapest way of at most `steps` steps from a block of squares to each square of a window round it.

    A way is one number, with cost, length and doors as its digits, so that the least is the cheapest and then the
    shortest. `diagonal` is the length of a diagonal step in half squares.
    """

    def __init__(self, codes: Array, x: int, y: int, span: int, steps: int, diagonal: int) -> None:
        height, width = codes.shape[2:]
        steps = min(steps, height * width)
        self.top, self.left = max(y - steps, 0), max(x - steps, 0)
        codes = codes[:, :, self.top : y + span + steps, self.left : x + span + steps]
        rows, columns = codes.shape[2:]
        # No cheapest way is dearer than a straight one through everything, so none is longer than that either.
        dearest = (3 + 4 * _HALF_WALL_COST) * (min(steps, max(rows, columns)) + 1)
        self._base = min(4 * steps, dearest) + 5
        self.none = dearest * self._base**2
        kind = np.int32 if 2 * self.none < 2**31 else np.int64

        half_walls, half_doors = np.divmod(np.arange(_OFF_MAP + 1), _HALF_WALL)
        price = (half_doors * _HALF_DOOR_COST + half_walls * _HALF_WALL_COST) * self._base**2 + half_doors
        length = np.array([[diagonal, 2, diagonal], [2, 0, 2], [diagonal, 2, diagonal]]) * (self._base**2 + self._base)
        prices = price.astype(kind).take(codes)
        prices += length.astype(kind)[:, :, None, None]
        # Rows lie end to end, so a step off the window's side would come back in at the other.
        prices[:, 0, :, 0] = prices[:, 2, :, -1] = self.none
        prices = prices.reshape(3, 3, -1)

        padded = np.full((rows + 2) * columns + 2, self.none, kind)
        best = padded[columns + 1 : -columns - 1]
        self.keys = best.reshape(rows, columns)
        y -= self.top
        self.keys[y : y + span, x - self.left : x - self.left + span] = 0
        item = padded.itemsize
        neighbours = as_strided(padded, (3, 3, len(best)), (columns * item, item, item), writeable=False)
        for step in range(1, steps + 1):
            part = slice(max(y - step, 0) * columns, (y + span + step) * columns)
            better = np.minimum.reduce((neighbours[:, :, part] + prices[:, :, part]).reshape(9, -1))
            if step % 8 == 0 and np.array_equal(better, best[part]):
                break
            best[part] = better

    def decode(self, key: Key) -> tuple[Key, Key, Key]:
        """The squares, doors and walls of a way, or of an array of them."""
        cost, length, half_doors = key // self._base**2, key // self._base % self._base, key % self._base
        half_walls = (cost - length - half_doors * _HALF_DOOR_COST) // _HALF_WALL_COST
        return length // 2, (half_doors + 1) // 2, (half_walls + 1) // 2
