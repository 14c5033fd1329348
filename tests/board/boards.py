"""Maps for the tests: drawn, and generated so that grid lines, joints and grazes are common."""

from itertools import pairwise

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from unseen.board import board_of
from unseen.model.map import Area, Barrier, Map, Space, Wall

SIGNS = {"#": "wall", "+": "door", "'": "open-door", "=": "low", "~": "fog", "%": "difficult"}
KINDS = ("wall", "wall", "wall", "door", "window", "curtain", "low")


def examples(count):
    return settings(max_examples=count, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


def drawn(picture, *walls, traced=0):
    """A board from rows with spaces between them, and the space of each letter in it."""
    cells = {(x, y): sign for y, row in enumerate(picture.split()) for x, sign in enumerate(row)}
    width, height = (last + 1 for last in max(cells))
    areas = tuple(Area((square,), SIGNS[sign]) for square, sign in cells.items() if sign in SIGNS)
    letters = sorted((sign, Space(*square)) for square, sign in cells.items() if sign.isalpha())
    return board_of(Map(width, height, walls, areas, traced=traced)), *(space for _, space in letters)


def chain(*points, **settings):
    return [Wall(start, end, **settings) for start, end in pairwise(points)]


def random_map(rng, size=6, signs="###+'=~~%", fine=(1, 1, 1, 2, 4, 64), special=False, kinds=KINDS, gaps=False):
    width, height = rng.randint(2, size), rng.randint(2, size)
    parts = rng.choice(fine)

    def point():
        return rng.randint(-1, width * parts + 1) / parts, rng.randint(-1, height * parts + 1) / parts

    walls = []
    for _ in range(rng.randint(0, size + 2)):
        start = walls[-1].end if walls and rng.random() < 0.5 else point()
        step = rng.randint(-2 * parts, 2 * parts) / parts
        across, down = (start[0] + step, start[1]), (start[0], start[1] + step)
        end = rng.choice([across, down, across, down, (across[0], down[1]), point()])
        extra = {}
        if special:
            barrier = Barrier(rng.choice(["second", "second", "always", "near", "far", "never"]), 1.3)
            extra = {"sight": barrier, "light": barrier, "open_from": rng.choice([None, None, None, "left", "right"])}
            if any({start, end} == {wall.start, wall.end} for wall in walls):
                continue
        walls.append(Wall(start, end, rng.choice(kinds), **extra))
    share = rng.choice([0, 0.1, 0.3]) if signs else 0
    squares = [(x, y) for x in range(width) for y in range(height) if rng.random() < share]
    areas = tuple(Area((square,), SIGNS[rng.choice(signs)]) for square in squares)
    # On whole points and short walls there are no hairline gaps, so tracing changes only what a graze does.
    coarse = parts == 1 and size <= 6
    return Map(width, height, tuple(walls), areas, traced=rng.choice([0, 2, len(walls)]) if coarse or gaps else 0)


def random_space(rng, map, spans=(1, 1, 1, 1, 1, 2)):
    span = rng.choice(spans)
    return Space(rng.randint(0, map.width - span), rng.randint(0, map.height - span), span)


def every_space(map, span=1):
    return [Space(x, y, span) for y in range(map.height - span + 1) for x in range(map.width - span + 1)]


randoms = st.randoms(use_true_random=True)
