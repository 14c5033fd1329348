from heapq import heappop, heappush
from itertools import product

import numpy as np
import pytest
from hypothesis import given

from tests.board import reference
from tests.board.boards import chain, drawn, every_space, examples, random_map, random_space, randoms
from unseen.board import DIRECTIONS, Blocked, board_of
from unseen.model.map import Map, Space, Wall


def why(picture, *walls):
    board, a, b = drawn(picture, *walls)
    try:
        return board.walk(a, [b[:2]], "equal")
    except Blocked as blocked:
        return blocked.why


@pytest.mark.parametrize(
    ("picture", "walls", "result"),
    [
        ("AB", [Wall((1, 0), (1, 1))], "a wall"),
        ("AB", [Wall((1, 0), (1, 1), "door")], "a closed door"),
        ("AB", [Wall((1, 0), (1, 1), "door", secret=True)], "a wall"),
        ("AB", [Wall((1, 0), (1, 1), "window")], "a window"),
        ("AB", [Wall((1, 0), (1, 1), "curtain")], 1),
        ("AB", [Wall((1, 0), (1, 1), "curtain", move=True)], "a wall"),
        ("AB", [Wall((1, 0), (1, 1), move=False)], 1),
        ("AB", [Wall((1, 0), (1, 1), "low")], 2),
        # Walking down the map, the right hand is to the west.
        ("AB", [Wall((1, 0), (1, 1), open_from="right")], 1),
        ("BA", [Wall((1, 0), (1, 1), open_from="right")], "a wall"),
        ("AB", [Wall((1, 0), (1, 0.5))], 1),
        ("AB", chain((1, 0), (1, 0.5), (1, 1)), "a wall"),
        ("AB", [Wall((1, 0), (1, 0.45)), Wall((1, 0.55), (1, 1))], "too narrow a gap"),
        ("A.B", [], "not next to [0, 0]"),
        ("A# .B", [], "cuts a corner"),
        ("A+ .B", [], "cuts a corner"),
        ("A. .B", [Wall((1, 0), (1, 1))], "cuts a corner"),
        ("A. .B", chain((1, 0), (1, 1), (0, 1)), "a wall"),
    ],
)
def test_one_step(picture, walls, result):
    assert why(picture, *walls) == result


@pytest.mark.parametrize(("to", "reason"), [((0, 0), "a wall"), ((2, 0), "a closed door"), ((1, 1), "off the map")])
def test_filled_squares_cannot_be_entered(to, reason):
    board, a = drawn("#A+")
    with pytest.raises(Blocked, match=reason):
        board.walk(a, [to], "equal")
    assert not board.can_stand(Space(*to))


def test_difficult_ground():
    board, a = drawn("A... .%.. ..=. ....")
    path = [(1, 1), (2, 2), (3, 3)]
    assert board.walk(a, path, "equal") == 5
    assert board.walk(a, path, "alternating") == 7
    assert board.walk(a, path, "alternating", flying=True) == 4


def test_a_big_creature_straddles_no_wall():
    board = board_of(Map(4, 2, (Wall((2, 0), (2, 1)),)))
    assert board.standable(2).tolist() == [[True, False, True, False], [False] * 4]


def test_a_way_is_straight_where_it_can_be():
    board = board_of(Map(9, 9))
    assert board.way(Space(0, 4), (4, 4), "equal") == ((1, 4), (2, 4), (3, 4), (4, 4))
    assert board.way(Space(0, 0), (6, 2), "equal") == ((1, 0), (2, 1), (3, 1), (4, 1), (5, 2), (6, 2))
    assert board.way(Space(3, 3), (3, 3), "equal") == ()


def test_a_way_keeps_to_what_it_is_allowed():
    board, a, b = drawn("A+B .#. ...")
    assert len(board.way(a, b[:2], "equal")) == 6
    assert board.way(a, b[:2], "equal", through_doors=True) == ((1, 0), (2, 0))
    assert board.way(a, b[:2], "equal", avoid=[(1, 2)]) is None
    assert board.way(a, b[:2], "equal", within=np.arange(9).reshape(3, 3) < 6) is None


def test_patrols_do_not_use_secret_doors():
    for secret in (False, True):
        board, a, b = drawn("AB", Wall((1, 0), (1, 1), "door", secret=secret))
        assert (board.way(a, b[:2], "equal", through_doors=True) is None) == secret


def touched(map, kinds, here, there):
    line = reference.centre(here), reference.centre(there)
    return any(reference.touches(*line, w.start, w.end) for w in map.walls if w.kind in kinds and w.start != w.end)


def is_legal(map, space, step):
    """For maps whose walls lie along grid lines."""
    solid, filled = ("wall", "door", "window"), reference.filled(map)
    there = Space(space.x + step[0], space.y + step[1], space.span)
    if there not in every_space(map, space.span):
        return False
    swept = [there, there._replace(x=space.x), there._replace(y=space.y)] if all(step) else [there]
    lines = list(zip(reference.squares(space), reference.squares(there), strict=True))
    lines += [(a, b) for a, b in product(reference.squares(there), repeat=2) if a < b]
    return not any(filled.intersection(reference.squares(s)) for s in swept) and not any(
        touched(map, solid, *line) for line in lines
    )


@examples(25)
@given(randoms)
def test_steps_follow_the_rules(rng):
    map = random_map(rng, size=4, fine=[1])
    square_on = tuple(w for w in map.walls if w.start[0] == w.end[0] or w.start[1] == w.end[1])
    map, span = Map(map.width, map.height, square_on, map.areas), rng.choice([1, 2])
    moves = board_of(map).moves(span)
    for space, (direction, step) in product(every_space(map, span), enumerate(DIRECTIONS)):
        assert bool(moves[direction, space.y, space.x]) == is_legal(map, space, step)


@examples(80)
@given(randoms)
def test_a_way_costs_what_a_plain_search_finds(rng):
    map = random_map(rng, size=10, signs="#+=%%", special=True)
    board, start, diagonals = board_of(map), random_space(rng, map), rng.choice(["equal", "alternating"])
    moves, best, heap = board.moves(start.span), {}, [(0, 0, start[:2])]
    while heap:
        cost, odd, (x, y) = heappop(heap)
        if (x, y, odd) not in best:
            best[x, y, odd] = cost
            for kind, (dx, dy) in zip(moves[:, y, x].tolist(), DIRECTIONS, strict=True):
                if kind and dx and dy and diagonals == "alternating":
                    heappush(
                        heap,
                        (cost + 3, odd, (x + dx, y + dy)) if kind == 2 else (cost + 1 + odd, 1 - odd, (x + dx, y + dy)),
                    )
                elif kind:
                    heappush(heap, (cost + kind, odd, (x + dx, y + dy)))
    for _ in range(6):
        goal = random_space(rng, map)[:2]
        way = board.way(start, goal, diagonals)
        cheapest = min((best[*goal, odd] for odd in (0, 1) if (*goal, odd) in best), default=None)
        assert cheapest == (None if way is None else board.walk(start, way, diagonals))
        assert not way or way[-1] == goal


@examples(60)
@given(randoms)
def test_opening_the_doors_crossed_clears_a_way_through_doors(rng):
    map = random_map(rng, size=8, signs="#++", kinds=("wall", "door", "door"))
    board, space = board_of(map), random_space(rng, map)
    for square in board.way(space, random_space(rng, map)[:2], "equal", through_doors=True) or ():
        board = board_of(map, board.swung | set(board.doors_crossed(space, square)))
        assert board.walk(space, [square], "equal") == 1
        space = Space(*square, space.span)
