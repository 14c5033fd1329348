"""Sight, cover, hearing, light and ways.

The peer is shapely with the walls prepared. It builds the lines and says which meet a wall, and no more: only the cover
lines between corners, each distinct line once, with no centres, grazes or counting. Both sides' set-up for a map is
left out, and has its own rows. Our remembered answers are dropped before every run.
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

CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
OBSERVERS = 8


def prepared_walls(map: Map) -> shapely.Geometry:
    opaque = [(w.start, w.end) for w in map.walls if w.kind in ("wall", "door", "curtain") and not w.open]
    walls = shapely.MultiLineString([ends for ends in opaque if ends[0] != ends[1]])
    shapely.prepare(walls)
    return walls


def shapely_lines(walls: shapely.Geometry, starts: Array, ends: Array) -> Array:
    lines = shapely.linestrings(np.stack(np.broadcast_arrays(starts, ends), axis=-2).reshape(-1, 2, 2))
    return np.asarray(shapely.intersects(walls, lines))


def shapely_field(walls: shapely.Geometry, map: Map, observer: Space) -> Array:
    """From the observer's four corners to every grid vertex."""
    vertices = np.mgrid[: map.width + 1, : map.height + 1].reshape(2, -1).T
    return shapely_lines(walls, (CORNERS + observer[:2])[:, None], vertices)


def each(map: Map, job: Callable[[Space], object], count: int = OBSERVERS) -> float:
    """The mean time of a job from several places."""
    spaces = places(map, count)
    return timed(lambda: [job(space) for space in spaces], board_of(map).forget, repeats=9) / len(spaces)


def cover_row(name: str, map: Map, target: float | None = None) -> Row:
    walls = prepared_walls(map)
    ours, peer = each(map, board_of(map).lines_from), each(map, lambda space: shapely_field(walls, map, space))
    return Row(f"cover to every square: {describe(name, map)}", ours, peer, "shapely", target)


def pairs_row(name: str, map: Map) -> Row:
    """We answer both ways round; shapely tests each of the 16 lines once."""
    board, walls, spaces = board_of(map), prepared_walls(map), places(map, 50)
    pairs, ends = list(permutations(spaces, 2)), np.array(list(combinations(spaces, 2)))[..., :2]
    starts, stops = ends[:, 0, None, None] + CORNERS[:, None], ends[:, 1, None, None] + CORNERS
    ours, peer = (
        timed(lambda: board.lines(pairs), board.forget, 9),
        timed(lambda: shapely_lines(walls, starts, stops), repeats=9),
    )
    return Row(f"all pairs of 50 creatures: {describe(name, map)}", ours, peer, "shapely", 3)


def describe(name: str, map: Map) -> str:
    return f"{name}, {map.width} x {map.height}, {len(map.walls):,} walls"


def median_row(job: str, rows: list[Row], target: float) -> Row:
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
        covers = [cover_row(name, map) for name, map in real.items()]
        yield from covers
        yield median_row("cover to every square", covers, 5)
        yield median_row("all pairs of 50 creatures", [pairs_row(name, map) for name, map in real.items()], 3)

    small, large, field = dungeon(100, 100, 1000), dungeon(200, 200, 5000), open_field(100, 100, 100)
    yield cover_row("dungeon", small, 50)
    yield cover_row("dungeon", large, 50)
    yield cover_row("open field", field)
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
