import numpy as np
import shapely
from hypothesis import given

from tests.board.boards import examples, randoms
from unseen.geometry.cells import Buckets, cells_along
from unseen.geometry.outlines import MARGIN, bridges, clip, outline
from unseen.geometry.plane import UNIT


def segments(rng, count, step, size=8):
    ends = [
        complex(rng.randint(-UNIT // step, size * UNIT // step), rng.randint(0, size * UNIT // step))
        for _ in range(2 * count)
    ]
    return np.array(ends).reshape(2, count) * step


def shapes(a, b):
    return shapely.linestrings(np.array([[a.real, a.imag], [b.real, b.imag]]).transpose(2, 0, 1))


@examples(60)
@given(randoms)
def test_cells_along_a_segment_are_those_that_it_comes_near(rng):
    a, b = segments(rng, 1, rng.choice([1, UNIT // 2, UNIT]))
    margin = rng.choice([0, UNIT // 2])
    _, x, y = cells_along(a, b, margin, UNIT, 8, 8)

    def within(margin):
        hull = shapely.MultiPoint([(end.real, end.imag) for end in (*a, *b)]).convex_hull
        low, high = np.arange(8) * UNIT - margin, np.arange(1, 9) * UNIT + margin
        return {
            (i, j) for i in range(8) for j in range(8) if hull.intersects(shapely.box(low[i], low[j], high[i], high[j]))
        }

    found = set(zip(x.tolist(), y.tolist(), strict=True))
    assert len(found) == len(x)
    assert within(margin) <= found <= within(margin + 1)


@examples(30)
@given(randoms)
def test_buckets_miss_no_segment_that_a_line_meets(rng):
    (a, b), (p, q) = segments(rng, 20, UNIT // 2), abs(segments(rng, 10, UNIT // 2).view(float)).view(complex)
    found = set(zip(*Buckets(a, b, 8, 8, rng.choice([1, 3])).near(p, q, 0), strict=True))
    assert set(zip(*shapely.intersects(shapes(p, q)[:, None], shapes(a, b)).nonzero(), strict=True)) <= found


@examples(30)
@given(randoms)
def test_an_outline_is_the_boundary_of_the_open_squares(rng):
    solid = np.array([[rng.random() < 0.4 for _ in range(6)] for _ in range(5)])
    floor = shapely.union_all([shapely.box(x, y, x + 1, y + 1) for y, x in np.argwhere(~solid)])
    a, b = outline(solid)
    assert shapely.union_all(shapes(a / UNIT, b / UNIT)).equals(floor.boundary)


def test_clipping_keeps_the_part_near_the_map():
    a, b = clip(np.array([-1e6 + 2j, 1 + 1j, -50 - 50j]), np.array([1e6 + 2j, 2 + 3j, -50 + 50j]), 5, 5)
    assert np.allclose(a, [-MARGIN + 2j, 1 + 1j, 0])
    assert np.allclose(b, [5 + MARGIN + 2j, 2 + 3j, 0])


@examples(60)
@given(randoms)
def test_a_bridge_joins_an_end_to_a_side_only_across_a_small_gap(rng):
    slope, gap = rng.randint(-300, 300), rng.choice([5, 40, 200])
    a, b = (
        np.array([1000 + 2000j, 2001 + 4000j]),
        np.array([3000 + (2000 + slope) * 1j, 2001 + (2001 + slope // 2 + gap) * 1j]),
    )
    starts, ends, _ = bridges(a, b, 64, 8, 8)
    drawn = shapely.union_all(shapes(np.append(a, starts), np.append(b, ends)))
    assert (drawn.buffer(0.01).geom_type == "Polygon") == (gap < 64)
