"""The one exact test of a line against the walls that it touches.

A line is clear if a thread laid along it can get from one end's own side to the other's without crossing a wall. It may
bend round a wall's end, but not through a joint. So each stretch of contact (a point, or a run along walls) is passed
wholly on the left or wholly on the right, and costs whatever sticks out on the cheaper side.

A thick wall is stricter: a line must also miss it when drawn from a hair inside both squares.
"""

from typing import NamedTuple

import numpy as np

from unseen.geometry.plane import Array, cross, dot, own_side

# What a line may not cross in all. A wall weighs this much, or PARTIAL if only the second such wall stops a line.
OPAQUE, PARTIAL = 2, 1

# Small enough that it never outweighs a whole unit in any product.
_HAIR = 2.0**-26


class Rays(NamedTuple):
    """Lines from `p` to `q`. Each end has the direction in which it lies from its square's centre, or 0."""

    p: Array
    q: Array
    p_outward: Array
    q_outward: Array


class Contacts(NamedTuple):
    """One row for each wall that a line might touch, as `meets` finds: the line's number, and the wall."""

    line: Array
    a: Array
    b: Array
    weight: Array
    thick: Array


class Verdict(NamedTuple):
    """For each line: it is blocked; it is that, or slides along something on the same side as both its squares."""

    blocked: Array
    dark: Array


def add_up(line: Array, weight: Array, clean: Array, count: int) -> tuple[Array, Array]:
    """Which of `count` lines their clean crossings block, and the contacts of the lines that are left to `judge`."""
    blocked = np.bincount(line, weight * clean, count) >= OPAQUE
    touches = np.zeros(count, bool)
    touches[line[~clean]] = True
    return blocked, (touches > blocked).take(line).nonzero()[0]


def judge(rays: Rays, contacts: Contacts, count: int) -> Verdict:
    """Judge `count` lines, given each contact once, and for each the ray of its line.

    `rays.q_outward` may have a first axis, to judge the same lines for several squares. The verdict then has it too.
    """
    shape = (*rays.q_outward.shape[:-1], count)
    if rays.q_outward.ndim == 1:
        rays = Rays(*rays[:3], rays.q_outward[None])
    blocked = dark = np.zeros((len(rays.q_outward), count), bool)
    line, thick = contacts.line, contacts.thick & (contacts.weight == OPAQUE)
    if np.count_nonzero(thick):
        cuts, unsure = _inset(rays, contacts.a, contacts.b)
        place = line + np.arange(0, blocked.size, count)[:, None]
        blocked.put(place[cuts & thick], True)
        # A line that misses a wall when drawn from inside its squares has a way past it, thick or thin.
        doubts = (cuts | unsure) > blocked.take(place)
        if np.count_nonzero(doubts):
            doubted = np.zeros(count, bool)
            doubted[line[doubts.any(0)]] = True
            rows = doubted.take(line).nonzero()[0]
            rays = Rays(*(part.take(rows, axis=-1) for part in rays))
            rest = _thread(rays, Contacts(*(part.take(rows) for part in contacts)), count)
            blocked, dark = blocked | rest.blocked, blocked | rest.dark
    elif len(line):
        blocked, dark = _thread(rays, contacts, count)
    return Verdict(blocked.reshape(shape), dark.reshape(shape))


def _inset(rays: Rays, a: Array, b: Array) -> tuple[Array, Array]:
    """Whether each line, with its ends a hair inside their squares, meets its wall; and if an end is still on it."""
    p, q, p_outward, q_outward = rays
    # Whole units and hairs are multiplied apart, which keeps the signs of the cross products exact.
    p_hair, q_hair = p_outward * _HAIR, q_outward * _HAIR
    along, wall, from_p = q - p, b - a, np.array((a, b)) - p
    start = cross(wall, from_p[0]) + cross(wall, p_hair)
    end = cross(wall, a - q) + cross(wall, q_hair)
    end *= start
    sides = cross(from_p[:, None] + p_hair, q_hair)
    sides += (cross(along, from_p) + cross(along - from_p, p_hair))[:, None]
    between_ends = sides[0] * sides[1] <= 0
    return (end < 0) & between_ends, (end == 0) & between_ends


def _thread(rays: Rays, contacts: Contacts, count: int) -> Verdict:
    p, q, p_outward, q_outward = rays
    line, a, b, weight, _ = contacts
    ends = np.array((a, b))
    from_p, from_q, along = ends - p, ends - q, q - p
    at_p, at_q = _holds(from_p), _holds(from_q)
    framed = along.conjugate() * from_p
    has_length = p != q

    # Where each contact begins and ends. A clean crossing costs the same on both sides, so it may lie anywhere.
    place = framed.real / np.maximum(dot(along, along), 1)
    on_line = (framed.imag == 0) & has_length
    place = np.where(on_line, place, np.where(on_line[::-1], place[::-1], at_q > at_p))
    place = np.minimum(np.maximum(place, 0), 1) + 2 * line
    first, last = np.minimum(place[0], place[1]), np.maximum(place[0], place[1])
    stretch, leaders = _stretches(first, last)

    # What sticks out to the left of each stretch, and to either side.
    midway = weight * ~(at_p | at_q)
    to_left, to_right = (framed.imag > 0) * midway, (framed.imag < 0) * midway
    on_left, on_either = to_left[0] + to_left[1], to_right[0] + to_right[1]
    on_either += on_left
    if len(rows := (at_p & has_length).nonzero()[0]):
        arms, bar_left = _arms(along.take(rows), own_side(p_outward.take(rows)), from_p.take(rows, 1))
        on_left[rows] += bar_left * weight.take(rows)
        on_either[rows] += arms * weight.take(rows)
    left, either = np.bincount(stretch, on_left), np.bincount(stretch, on_either)
    if len(rows := at_q.nonzero()[0]):
        # A line of no length asks whether one can turn from the second square to the first.
        back = np.where(has_length.take(rows), -along.take(rows), own_side(p_outward.take(rows)))
        arms, bar_right = _arms(back, own_side(q_outward.take(rows, 1)), from_q.take(rows, 1))
        left = left + _sums(stretch.take(rows), (arms - bar_right) * weight.take(rows), len(leaders))
        either += np.bincount(stretch.take(rows), arms * weight.take(rows), len(leaders))
    else:
        left = left[None].repeat(len(q_outward), 0)

    right = either - left
    cheaper = np.minimum(left, right)
    cost = _sums(line.take(leaders), cheaper, count)
    blocked = cost >= OPAQUE
    runs = np.bincount(stretch, last - first).nonzero()[0]
    if not len(runs):
        return Verdict(blocked, blocked)
    rows = leaders.take(runs)
    along = along.take(rows)
    p_hand, q_hand = cross(p_outward.take(rows), along), cross(q_outward.take(rows, 1), along)
    squarely = np.where(p_hand > 0, left.take(runs, 1), right.take(runs, 1))
    dearer = (squarely - cheaper.take(runs, 1)) * (p_hand * q_hand > 0)
    return Verdict(blocked, cost + _sums(line.take(rows), dearer, count) >= OPAQUE)


def _stretches(first: Array, last: Array) -> tuple[Array, Array]:
    """Join the ranges that touch. Gives the stretch that each is part of, and one range from each stretch."""
    order = first.argsort(kind="stable")
    begins = np.ones(len(order), bool)
    begins[1:] = first.take(order[1:]) > np.maximum.accumulate(last.take(order[:-1]))
    stretch = np.empty_like(order)
    stretch[order] = begins.cumsum() - 1
    return stretch, order[begins]


def _sums(group: Array, values: Array, count: int) -> Array:
    """`np.bincount` for each row of values."""
    groups = group + np.arange(0, len(values) * count, count)[:, None]
    return np.bincount(groups.ravel(), values.ravel(), len(values) * count).reshape(-1, count)


def meets(p: Array, q: Array, a: Array, b: Array) -> tuple[Array, Array]:
    """Whether each line and wall might touch, and whether they cross cleanly, away from all four ends."""
    along, wall, to_a = (q - p).conjugate(), (b - a).conjugate(), a - p
    wall_ends = (along * to_a).imag * (along * (b - p)).imag
    line_ends = (wall * to_a).imag * (wall * (a - q)).imag
    worse = np.maximum(wall_ends, line_ends)
    return worse <= 0, worse < 0


def _holds(ends: Array) -> Array:
    """Whether the origin lies on each wall."""
    product = ends[0].conjugate() * ends[1]
    return np.asarray((product.imag == 0) & (product.real <= 0))


def _arms(along: Array, own: Array, ends: Array) -> tuple[Array, Array]:
    """Of a wall through a line's start: how many arms bar a way from its own side to the line, and the left way."""
    along = along.conjugate()
    framed = along * ends
    bars = (framed.imag != 0) | (framed.real < 0)
    own_on_right = ((along * own).imag <= 0)[..., None, :]
    short_of_own = (ends.conjugate() * own[..., None, :]).imag > 0
    left = (short_of_own & (framed.imag > 0)) | (own_on_right & (short_of_own | (framed.imag >= 0)))
    left, bars = (left & bars).view(np.uint8), bars.view(np.uint8)
    return bars[0] + bars[1], left[..., 0, :] + left[..., 1, :]
