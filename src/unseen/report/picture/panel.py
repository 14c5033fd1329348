"""The columns beside the map: who knows what, and the legend."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from unseen.model.map import Point
from unseen.report.picture.frame import Key
from unseen.report.picture.pen import FAINT, INK, Colour, Pen, wrapped

WIDTH, GAP = 330, 24
SIZE, LINE = 16, 25
INDENT = 40


class Section(NamedTuple):
    heading: str
    keys: Sequence[Key]


class Row(NamedTuple):
    text: str
    indent: int
    colour: Colour
    sample: Callable[[Pen, Point], None] | None = None


def rows_of(section: Section) -> list[Row]:
    rows = [Row(line, 0, INK) for line in wrapped(section.heading, SIZE, WIDTH)]
    for text, sample in section.keys:
        for index, line in enumerate(wrapped(text, SIZE, WIDTH - INDENT)):
            rows.append(Row(line, INDENT, (196, 201, 210), None if index else sample))
    return [*rows, Row("", 0, INK)]


def fitted(sections: Sequence[Section], lines: int) -> list[Row]:
    """As many whole sections as there are lines for, and at least one."""
    rows: list[Row] = []
    for index, section in enumerate(sections):
        more = rows_of(section)
        if rows and len(rows) + len(more) > lines:
            return [*rows, Row(f"… and {len(sections) - index} more", 0, FAINT), Row("", 0, INK)]
        rows += more
    return rows


def draw_rows(pen: Pen, rows: Sequence[Row], left: float, top: float) -> None:
    for index, row in enumerate(rows):
        y = top + (index + 0.5) * LINE
        pen.text((left + row.indent, y), row.text, SIZE, row.colour, "lm")
        if row.sample:
            row.sample(pen, (left + 15, y))
