"""Sight and cover between spaces. A big creature uses the best of its squares, and shows the worst."""

from collections.abc import Sequence
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from unseen.board.layout import Layout
from unseen.board.memo import frozen
from unseen.board.plan import Plan
from unseen.geometry.blockers import Blockers
from unseen.geometry.bundle import any_clear, fewest_blocked, unpack
from unseen.geometry.field import around
from unseen.geometry.pairs import between
from unseen.geometry.plane import CENTRE, HALF, UNIT, Array, spread
from unseen.geometry.steps import over_span
from unseen.geometry.veils import Boxes, Veil, behind_segments, behind_squares, brushes, last_stretch
from unseen.model.map import Point, Space

NO_SIGHT = 4


class Lines(NamedTuple):
    """What lies on the lines from an observer's space to a subject's."""

    # Walls, closed doors and curtains leave a line.
    sight: bool
    # Walls, closed doors and windows leave a line.
    effect: bool
    # Cover lines blocked from the best corner, 0 to 4; 4 with no sight.
    blocked: int
    # There is sight, but every clear line passes through thick fog that lies in neither space.
    fogged: bool
    # There is sight, and a low obstacle next to the subject lies between the two.
    low: bool


class LinesField(NamedTuple):
    """`Lines` as read-only arrays shaped (height, width), for a subject with its top left on each square."""

    sight: Array
    effect: Array
    blocked: Array
    fogged: Array
    low: Array


_EITHER = (False, True)
_ALL_LINES = [Lines(*values) for values in product(_EITHER, _EITHER, range(5), _EITHER, _EITHER)]
_NOTHING = Lines(False, False, NO_SIGHT, False, False)


class _Squares(NamedTuple):
    """Each square of each observer with each square of its subject. `first` is where each pair's rows begin."""

    pair: Array
    first: Array
    x0: Array
    y0: Array
    x1: Array
    y1: Array


def _squares(observers: Boxes, subjects: Boxes) -> _Squares:
    counts = (observers.span * subjects.span) ** 2
    if counts.max() == 1:
        pair = np.arange(len(counts))
        return _Squares(pair, pair, observers.x, observers.y, subjects.x, subjects.y)
    pair, choice = spread(np.zeros_like(counts), counts)
    near, far = observers.pick(pair), subjects.pick(pair)
    mine, theirs = np.divmod(choice, far.span**2)
    (y0, x0), (y1, x1) = np.divmod(mine, near.span), np.divmod(theirs, far.span)
    return _Squares(pair, counts.cumsum() - counts, near.x + x0, near.y + y0, far.x + x1, far.y + y1)


def _boxes(pairs: Sequence[tuple[Space, Space]]) -> tuple[Boxes, Boxes]:
    columns = np.fromiter(chain.from_iterable(chain.from_iterable(pairs)), np.intp, 6 * len(pairs)).reshape(-1, 6).T
    return Boxes(*columns[:3]), Boxes(*columns[3:])


def lines(layout: Layout, pairs: Sequence[tuple[Space, Space]]) -> list[Lines]:
    plan = layout.plan
    observers, subjects = _boxes(pairs)
    on_map = _on_map(plan, observers) & _on_map(plan, subjects)
    if not on_map.all():
        inside = [pair for pair, fits in zip(pairs, on_map, strict=True) if fits]
        found = iter(lines(layout, inside) if inside else ())
        return [next(found) if fits else _NOTHING for fits in on_map]

    squares = _squares(observers, subjects)
    opaque, solid = layout.blockers("sight"), layout.blockers("effect")
    bundle = between(opaque, *squares[2:])
    clear = any_clear(bundle.dark)
    sight = effect = np.logical_or.reduceat(clear, squares.first)
    if solid is not opaque:
        effect = np.logical_or.reduceat(any_clear(between(solid, *squares[2:]).dark), squares.first)
    blocked = np.minimum.reduceat(np.where(clear, fewest_blocked(bundle.blocked), NO_SIGHT), squares.first)

    code = (sight * 2 + effect) * 20 + blocked * 4
    if plan.fog is not None:
        near, far = observers.pick(squares.pair), subjects.pick(squares.pair)
        unveiled = _unveiled(plan.fog, opaque, bundle.dark, squares[2:], near, far)
        code += 2 * (sight & ~np.logical_or.reduceat(unveiled, squares.first))
    if plan.low_squares is not None or plan.low_walls is not None:
        code[sight] += _behind_low(plan, observers.pick(sight), subjects.pick(sight))
    return list(map(_ALL_LINES.__getitem__, code.tolist()))


def _on_map(plan: Plan, boxes: Boxes) -> Array:
    x, y, span = boxes
    return np.asarray((np.minimum(x, y) >= 0) & (x + span <= plan.width) & (y + span <= plan.height))


def lines_from(layout: Layout, observer: Space, span: int) -> LinesField:
    plan = layout.plan
    shape = (plan.height, plan.width)
    opaque, solid = layout.blockers("sight"), layout.blockers("effect")
    sight, blocked = np.zeros(shape, bool), np.full(shape, NO_SIGHT, np.uint8)
    effect = sight if solid is opaque else np.zeros(shape, bool)
    fogged = low = plan.nowhere
    unveiled = np.zeros(shape if plan.fog is not None else 0, bool)

    columns, rows = range(observer.x, observer.x + observer.span), range(observer.y, observer.y + observer.span)
    for x, y in product(columns, rows) if plan.holds(*observer) else ():
        window, bundle = around(opaque, x, y)
        clear = any_clear(bundle.dark)
        sight[window] |= clear
        np.minimum(blocked[window], fewest_blocked(bundle.blocked), out=blocked[window], where=clear)
        if plan.fog is not None:
            y1, x1 = clear.nonzero()
            squares = (np.full_like(x1, x), np.full_like(x1, y), x1 + window[1].start, y1 + window[0].start)
            _mark_unveiled(unveiled, plan.fog, opaque, bundle.dark[:, y1, x1], squares, observer, span)
        if solid is not opaque:
            window, bundle = around(solid, x, y)
            effect[window] |= any_clear(bundle.dark)

    if span > 1:
        fits = over_span(np.ones(shape, bool), span, np.logical_and, False)
        sight, effect = (over_span(field, span, np.logical_or, False) & fits for field in (sight, effect))
        blocked = np.where(fits, over_span(blocked, span, np.minimum, NO_SIGHT), np.uint8(NO_SIGHT))
    if plan.fog is not None:
        fogged = sight & ~unveiled
    if plan.low_squares is not None or plan.low_walls is not None:
        y1, x1 = sight.nonzero()
        low = np.zeros(shape, bool)
        low[y1, x1] = _behind_low(plan, _repeated(observer, len(x1)), Boxes(x1, y1, np.full_like(x1, span)))
    return LinesField(frozen(sight), frozen(effect), frozen(blocked), frozen(fogged), frozen(low))


def _repeated(space: Space, count: int) -> Boxes:
    return Boxes(*(np.full(count, value) for value in space))


def _mark_unveiled(
    marks: Array, fog: Veil, opaque: Blockers, dark: Array, squares: tuple[Array, ...], observer: Space, span: int
) -> None:
    """Mark the top left of every space that holds one of the seen squares and has a line to it that is free of fog."""
    _, _, x1, y1 = squares
    for dx, dy in product(range(span), repeat=2):
        x, y = x1 - dx, y1 - dy
        rows = ((x >= 0) & (y >= 0) & ~marks[y.clip(0), x.clip(0)]).nonzero()[0]
        x, y = x[rows], y[rows]
        near, far = _repeated(observer, len(rows)), Boxes(x, y, np.full_like(x, span))
        marks[y, x] = _unveiled(fog, opaque, dark[:, rows], tuple(column[rows] for column in squares), near, far)


def _unveiled(fog: Veil, opaque: Blockers, dark: Array, squares: tuple[Array, ...], near: Boxes, far: Boxes) -> Array:
    """Whether each pair of squares has a clear line that meets no fog outside the two spaces."""
    x0, y0, x1, y1 = squares
    clear = any_clear(dark)
    box = (np.minimum(x0, x1), np.minimum(y0, y1), np.maximum(x0, x1), np.maximum(y0, y1))
    rows = (clear & fog.any_within(*box)).nonzero()[0]
    if len(rows):
        p, q = opaque.points(x0[rows], y0[rows])[0], opaque.points(x1[rows], y1[rows])[0]
        clear[rows] = ~fog.hides(p, q, ~unpack(dark[:, rows]), near.pick(rows), far.pick(rows))
    return clear


def _behind_low(plan: Plan, observers: Boxes, subjects: Boxes) -> Array:
    """Whether the line between the middles of two spaces crosses (not grazes) something low by the subject."""
    hands = np.zeros((2, len(subjects.x)), bool)
    if plan.low_squares is not None:
        x, y, span = subjects
        rows = plan.low_squares.any_within(x - 1, y - 1, x + span, y + span).nonzero()[0]
        if len(rows):
            hands[:, rows] = behind_squares(plan.low_squares.squares, observers.pick(rows), subjects.pick(rows))
    if plan.low_walls is not None:
        a, b, buckets = plan.low_walls
        p, q = observers.middles(), subjects.middles()
        pair, wall = buckets.near(last_stretch(p, q, subjects.span), q, 0)
        left, right = behind_segments(a[wall], b[wall], p[pair], q[pair], subjects.span[pair])
        hands[0, pair[left]] = hands[1, pair[right]] = True
    return np.asarray(hands[0] & hands[1])


def _choices(layout: Layout, observer: Space, subject: Space) -> tuple[Array, Array, Array, Array]:
    """For each choice of squares and corner: the corner, the four corners it looks to, which are blocked, and sight."""
    opaque = layout.blockers("sight")
    _, _, x0, y0, x1, y1 = _squares(*_boxes([(observer, subject)]))
    bundle = between(opaque, x0, y0, x1, y1)
    p, q = opaque.points(x0, y0)[0][:CENTRE], opaque.points(x1, y1)[0][:CENTRE]
    blocked = unpack(bundle.blocked)[:CENTRE, :CENTRE].swapaxes(1, 2).reshape(-1, 4)
    return p.ravel(), np.tile(q.T, (4, 1)), blocked, np.tile(any_clear(bundle.dark), 4)


def cover_lines(layout: Layout, observer: Space, subject: Space) -> list[tuple[Point, Point, bool]]:
    p, q, blocked, sight = _choices(layout, observer, subject)
    best = np.lexsort((abs(q.mean(1) - p), blocked.sum(1), ~sight))[0]
    start = complex(p[best]) / UNIT
    return [
        ((start.real, start.imag), (end.real, end.imag), stopped or not sight[best])
        for end, stopped in zip((q[best] / UNIT).tolist(), blocked[best].tolist(), strict=True)
    ]


def screens(layout: Layout, observer: Space, subject: Space, body: Space) -> bool:
    """The observer picks its corner knowing where the body is, so the body must cost it a line whichever it picks."""
    p, q, blocked, sight = _choices(layout, observer, subject)
    if not sight.any():
        return False
    middle = complex(body.x, body.y) * UNIT + complex(HALF, HALF) * body.span
    left, right = brushes(p[:, None], q, middle, HALF * body.span)
    return bool((blocked | (left & right))[sight].sum(1).min() > blocked[sight].sum(1).min())
