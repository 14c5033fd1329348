"""Sight, cover, hearing, light and ways.

The peer is shapely with the walls prepared. It builds the lines and says which meet a wall, and no more. The same lines
are those between the corners and centres of the squares, each distinct line once. Cover from a corner can be counted
without the centres (though total cover cannot be told), so the peer is also timed on the corners alone. Both sides'
set-up for a map is left out, and ours has its own rows. Our remembered answers are dropped before every run.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import shapely

from benchmarks.harness import Options, Row, peak_bytes, timed
from benchmarks.maps import dungeon, open_field, places, real_maps
from unseen.board import board_of
from unseen.geometry.plane import Array
from unseen.model.map import Light, Map, Space

POINTS = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0.5, 0.5)])
OBSERVERS = 8
SAME_LINES = "shapely, same lines"


def prepared_walls(map: Map) -> shapely.Geometry:
    opaque = [(w.start, w.end) for w in map.walls if w.kind in ("wall", "door", "curtain") and not w.open]
    walls = shapely.MultiLineString([ends for ends in opaque if ends[0] != ends[1]])
    shapely.prepare(walls)
    return walls


def shapely_lines(walls: shapely.Geometry, starts: Array, ends: Array) -> Array:
    lines = shapely.linestrings(np.stack(np.broadcast_arrays(starts, ends), axis=-2).reshape(-1, 2, 2))
    return np.asarray(shapely.intersects(walls, lines))


def shapely_field(walls: shapely.Geometry, map: Map, observer: Space, centres: bool = False) -> Array:
    """From the observer's four corners to every grid vertex; or from its centre too, and to every centre too."""
    ends = np.mgrid[: map.width + 1, : map.height + 1].reshape(2, -1).T
    if centres:
        ends = np.concatenate((ends, np.mgrid[: map.width, : map.height].reshape(2, -1).T + 0.5))
    return shapely_lines(walls, (POINTS[: 4 + centres] + observer[:2])[:, None], ends)


def each(map: Map, job: Callable[[Space], object], count: int = OBSERVERS) -> float:
    """The mean time of a job from several places."""
    spaces = places(map, count)
    return timed(lambda: [job(space) for space in spaces], board_of(map).forget, repeats=9) / len(spaces)


def cover_rows(name: str, map: Map, target: float | None = None) -> tuple[Row, Row]:
    walls, job = prepared_walls(map), f"cover to every square: {describe(name, map)}"
    ours = each(map, board_of(map).lines_from)
    return (
        Row(job, ours, each(map, lambda at: shapely_field(walls, map, at, centres=True)), SAME_LINES, target),
        Row(job, ours, each(map, lambda at: shapely_field(walls, map, at)), "shapely, corners only"),
    )


def pairs_row(name: str, map: Map, target: float | None = 3) -> Row:
    """We answer both ways round; shapely tests each of the 25 lines once."""
    board, walls, spaces = board_of(map), prepared_walls(map), places(map, 50)
    pairs, ends = list(permutations(spaces, 2)), np.array(list(combinations(spaces, 2)))[..., :2]
    starts, stops = ends[:, 0, None, None] + POINTS[:, None], ends[:, 1, None, None] + POINTS
    ours, peer = (
        timed(lambda: board.lines(pairs), board.forget, 9),
        timed(lambda: shapely_lines(walls, starts, stops), repeats=9),
    )
    return Row(f"all pairs of 50 creatures: {describe(name, map)}", ours, peer, SAME_LINES, target)


def describe(name: str, map: Map) -> str:
    return f"{name}, {map.width} x {map.height}, {len(map.walls):,} walls"


def median_row(job: str, rows: list[Row], target: float | None) -> Row:
    """The row with the middle ratio, or the lower of the middle two."""
    middle = sorted(rows, key=lambda row: row.ratio or 0)[(len(rows) - 1) // 2]
    return replace(middle, job=f"{job}: median of {len(rows)} real maps", target=target)


def set_up_row(map: Map) -> Row:
    def first_answers() -> None:
        board, space = board_of(Map(map.width, map.height, map.walls, traced=len(map.walls))), Space(1, 1)
        board.lines_from(space)
        board.hearing(space, 20, "equal")
        board.moves()

    job = f"set-up and first sight, sound and step: {describe('dungeon', map)}"
    return Row(job, timed(first_answers), peak_bytes=peak_bytes(first_answers))


def rows(options: Options) -> Iterator[Row]:
    if paths := real_maps(options):
        from unseen.formats.maps import read_map

        real = {path.stem: read_map(path) for path in paths}
        same, corners = zip(*(cover_rows(name, map) for name, map in real.items()), strict=True)
        yield from same
        yield median_row("cover to every square", list(same), 5)
        yield median_row("cover to every square", list(corners), None)
        yield median_row("all pairs of 50 creatures", [pairs_row(name, map) for name, map in real.items()], 3)

    small, large, field = dungeon(100, 100, 1000), dungeon(200, 200, 5000), open_field(100, 100, 100)
    yield from cover_rows("dungeon", small, 50)
    yield from cover_rows("dungeon", large, 50)
    yield from cover_rows("open field", field)
    for name, map in (("dungeon", small), ("dungeon", large), ("open field", field)):
        yield pairs_row(name, map)

    board, where = board_of(small), describe("dungeon", small)
    yield Row(
        f"one pair, 5 squares apart: {where}", each(small, lambda at: board.lines([(at, Space(abs(at.x - 5), at.y))]))
    )
    yield Row(f"hearing to 20 squares: {where}", each(small, lambda at: board.hearing(at, 20, "alternating")))
    yield Row(
        f"a torch's reach: {where}", each(small, lambda at: board.reach(Light((at.x + 0.5, at.y + 0.5)), 8, "equal"))
    )
    yield Row(
        f"a way to the middle: {where}", each(small, lambda at: board.way(at, (50, 50), "equal", through_doors=True))
    )
    yield set_up_row(small)
    yield set_up_row(dungeon(1000, 1000, 50_000))
