"""A whole picture: the map and all that is on it, with a title, a legend and a caption."""

from collections.abc import Mapping, Sequence

from numpy.typing import ArrayLike
from PIL import Image

from unseen.board import board_of
from unseen.model.map import Door, Map
from unseen.report.picture import panel
from unseen.report.picture.creatures import Cast, draw_marks, draw_trails
from unseen.report.picture.data import Knowledge, Mark, Trail
from unseen.report.picture.frame import Frame, draw_grid, square_size
from unseen.report.picture.ground import draw_ground, per_square
from unseen.report.picture.heat import draw_figures, draw_scale, lay_heat
from unseen.report.picture.knowledge import draw_links, in_words
from unseen.report.picture.pen import INK, PAPER, Pen, shortened, wrapped
from unseen.report.picture.walls import draw_lights, draw_walls

MARGIN = 44
TITLE_SIZE, TITLE_LINE = 24, 34
# The panel may be this many lines long, however low the map.
PANEL_LINES = 36
SCALE_LINES = 4
MOST_CAPTION_LINES = 40
# Doors and lights that names keep clear of.
MOST_LANDMARKS = 1000


def draw(
    map: Map,
    *,
    swung: frozenset[Door] = frozenset(),
    marks: Sequence[Mark] = (),
    trails: Sequence[Trail] = (),
    knowledge: Sequence[Knowledge] = (),
    heat: ArrayLike | None = None,
    heat_label: str = "Chance of staying unnoticed",
    words: Mapping[str, str] | None = None,
    shade: ArrayLike | None = None,
    title: str | None = None,
    caption: Sequence[str] = (),
) -> Image.Image:
    """Draw a map whose doors in `swung` are the opposite of how they were drawn.

    `heat` holds a chance for each square, or NaN, and `shade` a light level from 0 (dark) to 3 (bright); both are
    indexed [y, x]. If the map's own picture cannot be used, the caption and `image.info["notes"]` say why.
    `words` are a game's own for each awareness, such as "hidden from".
    """
    board = board_of(map, swung)
    square = square_size(map)
    ground, ground_keys, notes = draw_ground(board, square, shade)
    chances = None if heat is None else per_square(heat, board, "heat")
    if chances is not None:
        lay_heat(ground, chances)

    # The map comes first, since the legend lists only what it turned out to hold.
    frame = Frame(MARGIN, MARGIN, square, map.width, map.height)
    sheet = Image.new("RGB", (frame.right + MARGIN, frame.bottom + MARGIN), PAPER)
    sheet.paste(ground, (frame.left, frame.top))
    pen, cast = Pen(sheet), Cast(marks, frame)
    draw_grid(pen, frame)
    if chances is not None:
        draw_figures(pen, frame, chances)
    keys = [*draw_walls(pen, frame, board), *draw_lights(pen, frame, map.lights), *ground_keys]
    doors = (wall for wall in map.walls if wall.kind == "door")
    middles = [((door.start[0] + door.end[0]) / 2, (door.start[1] + door.end[1]) / 2) for door in doors]
    for point in [*middles, *(light.at for light in map.lights)][:MOST_LANDMARKS]:
        cast.reserve(frame.at(*point), 8)
    keys += draw_trails(pen, cast, trails)
    keys += draw_links(pen, cast, knowledge)
    keys = draw_marks(pen, cast) + keys

    legend = panel.Section("Legend: a square is 5 ft", keys)
    beside = _panel(in_words(cast, knowledge, words), legend, None if chances is None else heat_label, sheet.height)
    image = _page(pen.finish(), beside, title, [*caption, *notes])
    image.info["notes"] = notes
    return image


def _panel(known: list[panel.Section], legend: panel.Section, heat_label: str | None, height: int) -> Image.Image:
    """One column if that fits beside the map, and otherwise two."""
    lines = max((height - MARGIN) // panel.LINE, PANEL_LINES)
    blank = [panel.Row("", 0, INK)] * (SCALE_LINES - 1)
    first = [panel.Row(shortened(heat_label, 36), 0, INK), *blank] if heat_label else []
    first += panel.fitted(known, lines - len(first))
    second = panel.rows_of(legend)
    columns = [first + second] if not known or len(first) + len(second) <= lines else [first, second]
    step = panel.WIDTH + panel.GAP
    pen = Pen(Image.new("RGB", (step * len(columns), MARGIN + panel.LINE * max(len(rows) for rows in columns)), PAPER))
    for index, rows in enumerate(columns):
        panel.draw_rows(pen, rows, index * step + 4, MARGIN)
    if heat_label:
        draw_scale(pen, 4, MARGIN + panel.LINE + 6, panel.WIDTH - 10)
    return pen.finish()


def _page(sheet: Image.Image, beside: Image.Image, title: str | None, caption: list[str]) -> Image.Image:
    width = sheet.width + beside.width
    above = _words(wrapped(shortened(title or "", 200), TITLE_SIZE, width - 2 * MARGIN), TITLE_SIZE, TITLE_LINE, width)
    lines = [line for text in caption for line in wrapped(shortened(text, 1000), panel.SIZE, width - 2 * MARGIN)]
    if len(lines) > MOST_CAPTION_LINES:
        lines[MOST_CAPTION_LINES:] = ["…"]
    below = _words(lines, panel.SIZE, panel.LINE, width)
    middle = max(sheet.height, beside.height)
    page = Image.new("RGB", (width, above.height + middle + below.height + (16 if lines else 0)), PAPER)
    page.paste(above, (0, 0))
    page.paste(sheet, (0, above.height))
    page.paste(beside, (sheet.width, above.height))
    page.paste(below, (0, above.height + middle))
    return page


def _words(lines: list[str], size: int, line_height: int, width: int) -> Image.Image:
    pen = Pen(Image.new("RGB", (width, len(lines) * line_height + (12 if lines else 1)), PAPER))
    for index, line in enumerate(lines):
        pen.text((MARGIN, 12 + (index + 0.5) * line_height), line, size, INK, "lm")
    return pen.finish()
