"""Watabou's One Page Dungeon: rooms as rectangles of whole squares, cut out of rock."""

from collections import Counter
from collections.abc import Iterable
from itertools import filterfalse, pairwise, product
from math import hypot
from typing import Annotated

from msgspec import Meta, Raw, Struct

from unseen.formats import limits
from unseen.formats.maps.document import ABSENT, XY, Document, Name, decode, decode_list
from unseen.formats.maps.draft import Draft, counted
from unseen.formats.maps.source import MapFile
from unseen.model.errors import BadInput
from unseen.model.map import Area, Barrier, Point, Square, Wall

Whole = Annotated[int, Meta(ge=-(10**6), le=10**6)]
Side = Annotated[int, Meta(ge=1, le=10**6)]

DOORS = {1: "door", 5: "door", 7: "door", 4: "portcullis", 6: "secret door"}
# Open arches, narrow passages, ways out and stairs.
OPENINGS = (0, 2, 3, 8, 9)
COLUMN_RADIUS = 0.2
BARS = Barrier("never")


class Cell(Struct, gc=False):
    x: Whole
    y: Whole


class Room(Cell, gc=False):
    w: Side
    h: Side
    rotunda: bool = False


class Way(Struct, gc=False):
    x: Annotated[int, Meta(ge=-1, le=1)]
    y: Annotated[int, Meta(ge=-1, le=1)]


class Doorway(Cell, gc=False):
    dir: Way
    type: int = 1


class Page(Struct):
    title: Name | None = None
    notes: Raw = ABSENT


def read_watabou(file: Document) -> MapFile:
    rooms = decode_list(file.rects, list[Room], "rooms", limits.WALLS)
    if not rooms:
        raise BadInput("the dungeon has no rooms: `rects` is empty")
    # One square of rock all round.
    left, top = min(room.x for room in rooms) - 1, min(room.y for room in rooms) - 1
    draft = Draft(max(r.x + r.w for r in rooms) + 1 - left, max(r.y + r.h for r in rooms) + 1 - top)
    if sum(room.w * room.h for room in rooms) > 2 * limits.MAP_SQUARES:
        raise BadInput(f"the rooms overlap and cover more than {limits.MAP_SQUARES:,} squares, which is the limit")
    draft.say("derived", f"rock round {counted(len(rooms), 'room or passage', 'rooms and passages')}")
    draft.say("derived", f"the file's square (0, 0) is now [{-left}, {-top}]")

    floor: set[Square] = set()
    for room in rooms:
        floor.update(_squares(room, room.x - left, room.y - top))
    rock = tuple(filterfalse(floor.__contains__, product(range(draft.width), range(draft.height))))
    doorways = decode_list(file.doors, list[Doorway], "doors", limits.WALLS, b'"dir"')
    doors, walls = _doors(doorways, left, top, draft)
    areas = [Area(rock, "wall"), Area(tuple(door for door in doors if door in floor), "door")]

    columns = decode_list(file.columns, list[XY], "columns", limits.WALLS // 4)
    for column in columns:
        walls += _column(column.x - left, column.y - top)
    if columns:
        draft.say("guessed", f"{counted(len(columns), 'column')}, each 2 ft thick")
    water = decode_list(file.water, list[Cell], "squares of water", limits.MAP_SQUARES)
    if wet := tuple(sorted({(cell.x - left, cell.y - top) for cell in water} & floor)):
        areas += [Area(wet, "noisy", "water"), Area(wet, "difficult")]
        draft.say("guessed", f"{counted(len(wet), 'square')} of water as noisy, difficult ground")

    page = decode(file.whole, Page, "the dungeon")
    if notes := bytes(page.notes).count(b'"text"'):
        draft.say("unused", counted(notes, "room note"))
    draft.say("guessed", "the file has no lights; for an unlit dungeon, set `light: dark`")
    map = draft.finish(walls, areas=[area for area in areas if area.squares])
    return MapFile(map, "One Page Dungeon", tuple(draft.findings), page.title)


def _squares(room: Room, left: int, top: int) -> Iterable[Square]:
    """A round room has the squares whose centres lie inside its wall."""
    squares = product(range(left, left + room.w), range(top, top + room.h))
    if not room.rotunda:
        return squares
    across, down = room.w / 2, room.h / 2
    return [(x, y) for x, y in squares if hypot((x + 0.5 - left) / across - 1, (y + 0.5 - top) / down - 1) <= 1]


def _doors(doorways: list[Doorway], left: int, top: int, draft: Draft) -> tuple[list[Square], list[Wall]]:
    """A plain door fills its square. The others stand across the side that the way comes in by."""
    squares, walls = [], []
    for doorway in doorways:
        kind = DOORS.get(doorway.type)
        x, y, way = doorway.x - left, doorway.y - top, doorway.dir
        middle = (x + (1 - way.x) / 2, y + (1 - way.y) / 2)
        start, end = ((middle[0] + abs(way.y) * half, middle[1] + abs(way.x) * half) for half in (-0.5, 0.5))
        if kind == "secret door":
            walls.append(Wall(start, end, "door", secret=True))
        elif kind == "portcullis":
            walls.append(Wall(start, end, "door", sight=BARS, light=BARS, sound=BARS))
        elif doorway.type not in OPENINGS:
            squares.append((x, y))
    kinds = Counter(DOORS.get(doorway.type) for doorway in doorways if doorway.type not in OPENINGS)
    if kinds["secret door"]:
        draft.say("read", f"among its doors: {counted(kinds['secret door'], 'secret door')}")
    if kinds["portcullis"]:
        draft.say("guessed", f"{counted(kinds['portcullis'], 'portcullis', 'portcullises')} down, stopping only feet")
    if kinds[None]:
        draft.say("guessed", f"{counted(kinds[None], 'doorway')} of an unknown type as plain doors")
    return squares, walls


def _column(x: float, y: float) -> list[Wall]:
    ring: list[Point] = [
        (x + dx * COLUMN_RADIUS, y + dy * COLUMN_RADIUS) for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 0))
    ]
    return [Wall(start, end) for start, end in pairwise(ring)]
