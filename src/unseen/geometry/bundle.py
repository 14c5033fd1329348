"""The 25 lines between the five points of one square and those of another, and what they add up to."""

from typing import NamedTuple

import numpy as np

from unseen.geometry.plane import CENTRE, Array

ALL = 0b11111
BITS = (1 << np.arange(5)).astype(np.uint8)


class Bundle(NamedTuple):
    """Both are shaped (5, ...): a byte for each of the subject's points, with a bit for each of the observer's."""

    # Lines that count as blocked for cover.
    blocked: Array
    # Lines that give no sight: those, and any that slide along something standing squarely between the two.
    dark: Array


def pack(lines: Array) -> Array:
    """Booleans with the observer's five points on the first axis, as bits."""
    return np.asarray(np.add.reduce(lines.view(np.uint8) * BITS.reshape(5, *[1] * (lines.ndim - 1)), dtype=np.uint8))


def unpack(bits: Array) -> Array:
    return np.asarray(bits & BITS.reshape(5, *[1] * bits.ndim) > 0)


def any_clear(bits: Array) -> Array:
    return np.asarray(np.bitwise_and.reduce(bits) != ALL)


# Each of the observer's corners counts its blocked lines in one digit of a number in base 5.
_TALLY = np.array([sum(5**corner for corner in range(4) if bits >> corner & 1) for bits in range(ALL + 1)], np.int16)
_FEWEST = (np.arange(5**4)[:, None] // 5 ** np.arange(4) % 5).min(1).astype(np.uint8)


def fewest_blocked(blocked: Array) -> Array:
    """How many lines to the subject's four corners are blocked from the observer's best corner."""
    return np.asarray(_FEWEST.take(_TALLY.take(blocked[:CENTRE]).sum(0, dtype=np.int16)))
