"""The one exact test of a line against the walls that it touches.

A line is clear if a thread laid along it can get from one end's own side to the other's without crossing a wall. It may
bend round a wall's end, but not through a joint. So each stretch of contact (a point, or a run along walls) is passed
wholly on the left or wholly on the right, and costs whatever sticks out on the cheaper side.
"""

from typing import NamedTuple

import numpy as np

from unseen.geometry.plane import Array, cross, own_side

# What a line may not cross in all. A wall weighs this much, or 1 if only the second such wall stops a line.
OPAQUE = 2


class Rays(NamedTuple):
    """Lines from `p` to `q`. Each end has the direction in which it lies from its square's centre, or 0."""

    p: Array
    q: Array
    p_outward: Array
    q_outward: Array


class Verdict(NamedTuple):
    """For each line: it is blocked; it is blocked if it must keep left of what it runs along; likewise right."""

    blocked: Array
    on_left: Array
    on_right: Array


def judge(rays: Rays, line: Array, a: Array, b: Array, weight: Array, count: int) -> Verdict:
    """Judge `count` lines, given one row for each wall `a` to `b` that a line might touch, with that line's ray.

    A row's ray and wall must each reach the other's endless line, as `meets` finds. No row may be repeated.
    """
    p, q = rays.p, rays.q
    ends = np.array((a, b))
    from_p, from_q = ends - p, ends - q
    p_side, q_side = own_side(np.array((rays.p_outward, rays.q_outward)))
    # A line of no length asks whether one can turn from the first square to the second.
    no_length = p == q
    along = np.where(no_length, q_side, q - p)
    length = (along.conjugate() * along).real
    framed = along.conjugate() * from_p
    place, side = framed.real / length, np.sign(framed.imag)

    at_p, at_q = _holds(from_p), _holds(from_q) & ~no_length
    on_line = side == 0
    parallel = on_line[0] & on_line[1]
    sticks_out = np.where(at_p & (~on_line | (place < 0)), _way_barred(along, p_side, from_p, side), 0)
    sticks_out -= np.where(at_q & (~on_line | (place > 1)), _way_barred(-along, q_side, from_q, -side), 0)
    midway = ~(at_p | at_q | no_length)
    sticks_out += side * midway

    # Where the contact begins and ends. A clean crossing costs the same on both sides, and is kept apart at -0.5.
    point = np.where(midway, np.where(on_line[0], place[0], np.where(on_line[1], place[1], -0.5)), at_q)
    first = np.where(parallel, np.maximum(np.minimum(place[0], place[1]), 0), point)
    last = np.where(parallel, np.minimum(np.maximum(place[0], place[1]), 1), point)
    order = (first <= last).nonzero()[0]
    first, last = first + 2 * line, last + 2 * line
    order = order[first[order].argsort()]
    first, last = first[order], last[order]

    begins = np.ones(len(order), bool)
    begins[1:] = first[1:] > np.maximum.accumulate(last)[:-1]
    stretch = begins.cumsum() - 1
    left = np.bincount(stretch, ((sticks_out > 0).sum(0) * weight)[order])
    right = np.bincount(stretch, ((sticks_out < 0).sum(0) * weight)[order])
    slides = np.bincount(stretch, last - first) > 0
    cheaper = np.minimum(left, right)
    owner = line[order[begins]]
    return Verdict(
        np.bincount(owner, cheaper, count) >= OPAQUE,
        np.bincount(owner, np.where(slides, left, cheaper), count) >= OPAQUE,
        np.bincount(owner, np.where(slides, right, cheaper), count) >= OPAQUE,
    )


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


def _way_barred(along: Array, own: Array, arms: Array, side: Array) -> Array:
    """Which way round (1 left, -1 right) from a start's own side to its line is barred by each arm of a wall."""
    own_hand = np.sign(cross(along, own))
    return np.where(side == own_hand, np.sign(cross(arms, own)), -own_hand)
