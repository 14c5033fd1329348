"""Seeded maps for every benchmark, and the real ones in a folder."""

from math import cos, sin, tau
from pathlib import Path
from random import Random

from benchmarks.harness import Options
from unseen.board import board_of
from unseen.model.map import Map, Point, Space, Wall


def dungeon(width: int, height: int, walls: int, seed: int = 1) -> Map:
    """Rooms made by cutting the biggest in two until there are about that many walls.

    Each cut has a doorway, so every room can be reached. Half the doorways have a closed door.
    """
    rng = Random(seed)
    found: list[Wall] = []
    rooms = [(0, 0, width, height)]
    while rooms and len(found) < walls:
        rooms.sort(key=lambda room: -room[2] * room[3])
        halves = []
        for x, y, across, down in rooms:
            if max(across, down) < 4 or len(found) >= walls:
                continue
            if across >= down:
                cut = rng.randint(max(2, across // 3), across - max(2, across // 3))
                halves += [(x, y, cut, down), (x + cut, y, across - cut, down)]
                found += _wall_with_doorways(rng, (x + cut, y), (0, 1), down)
            else:
                cut = rng.randint(max(2, down // 3), down - max(2, down // 3))
                halves += [(x, y, across, cut), (x, y + cut, across, down - cut)]
                found += _wall_with_doorways(rng, (x, y + cut), (1, 0), across)
        rooms = halves
    return Map(width, height, tuple(found))


def _wall_with_doorways(rng: Random, start: Point, way: Point, length: int) -> list[Wall]:
    def at(distance: int) -> Point:
        return start[0] + way[0] * distance, start[1] + way[1] * distance

    walls, done = [], 0
    for doorway in sorted(rng.sample(range(length), 1 + length // 16)):
        walls.append(Wall(at(done), at(doorway)))
        if rng.random() < 0.5:
            walls.append(Wall(at(doorway), at(doorway + 1), "door"))
        done = doorway + 1
    return [wall for wall in (*walls, Wall(at(done), at(length))) if wall.start != wall.end]


def open_field(width: int, height: int, walls: int, seed: int = 1) -> Map:
    """Short walls scattered at any angle, off the grid: little is hidden, so little can be skipped."""
    rng = Random(seed)
    found = []
    for _ in range(walls):
        x, y, turn, length = rng.uniform(0, width), rng.uniform(0, height), rng.uniform(0, tau), rng.uniform(0.5, 3)
        found.append(Wall((x, y), (x + length * cos(turn), y + length * sin(turn))))
    return Map(width, height, tuple(found))


def places(map: Map, count: int, seed: int = 1) -> list[Space]:
    """Different squares on which a creature can stand."""
    rows, columns = board_of(map).standable(1).nonzero()
    chosen = Random(seed).sample(range(len(rows)), min(count, len(rows)))
    return [Space(int(columns[i]), int(rows[i])) for i in chosen]


def real_maps(options: Options, suffixes: tuple[str, ...] = (".dd2vtt", ".uvtt", ".df2vtt")) -> list[Path]:
    return sorted(path for path in options.maps.rglob("*") if path.suffix in suffixes) if options.maps else []
