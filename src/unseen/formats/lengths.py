"""Lengths as people write them. The model counts in squares."""

import math
import re

from unseen.formats.limits import NUMBER
from unseen.formats.text import plain, quoted
from unseen.model.distance import FEET_PER_SQUARE, METRES_PER_SQUARE
from unseen.model.errors import BadInput

# How many of each unit make a square.
UNITS: dict[str, float] = {
    **dict.fromkeys(("ft", "feet", "foot", "'", "’", "′"), FEET_PER_SQUARE),
    **dict.fromkeys(("sq", "sqs", "square", "squares"), 1),
    **dict.fromkeys(("m", "metre", "metres", "meter", "meters"), METRES_PER_SQUARE),
}
_LENGTH = re.compile(r"\+?([0-9]{1,20}(?:\.[0-9]{1,20})?|\.[0-9]{1,20})[ -]{0,9}([a-z'’′]*)\.?")


def read_length(text: str) -> float:
    """The squares in "30 ft", "6 sq" or "9 m". A bare number other than 0 is refused: games differ on its unit."""
    match = _LENGTH.fullmatch(plain(text).strip().lower())
    if not match or (match[2] and match[2] not in UNITS):
        raise BadInput(f'{quoted(text)} is not a length. Write it like "30 ft", "6 sq" or "9 m".')
    number, unit = match.groups()
    if not unit and float(number):
        raise BadInput(f'{quoted(text)} needs a unit: write "{number} ft" for feet or "{number} sq" for squares.')
    squares = float(number) / UNITS.get(unit, 1)
    if squares > NUMBER:
        raise BadInput(f"{quoted(text)} is longer than the limit of {NUMBER:,} squares.")
    return round(squares, 9)


def whole_squares(squares: float) -> int:
    return math.floor(squares + 1e-9)


def length_text(squares: float) -> str:
    """A length in feet, as `read_length` reads it back."""
    feet = f"{squares * FEET_PER_SQUARE:.9f}".rstrip("0").rstrip(".")
    return f"{feet} ft"
