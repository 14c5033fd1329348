"""The one exact test of a line against the walls that it touches.

A line is clear if a thread laid along it can get from one end's own side to the other's without crossing a wall. It may
bend round a wall's end, but not through a joint. So each stretch of contact (a point, or a run along walls) is passed
wholly on the left or wholly on the right, and costs whatever sticks out on the cheaper side.

A thick wall is stricter: a line must also miss it when drawn from a hair inside both squares.
"""

from typing import NamedTuple

import numpy as np

from unseen.geometry.plane import Array, cross, own_side

# What a line may not cross in all. A wall weighs this much, or 1 if only the second such wall stops a line.
OPAQUE = 2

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


def judge(rays: Rays, contacts: Contacts, count: int) -> Verdict:
    """Judge `count` lines, given each contact once, and for each the ray of its line.

    `rays.q_outward` may have a first axis, to judge the same lines for several squares. The verdict then has it too.
    """
    shape = (*rays.q_outward.shape[:-1], count)
    q_outward = np.atleast_2d(rays.q_outward)
    line = contacts.line + np.arange(len(q_outward))[:, None] * count
    blocked = np.zeros(len(q_outward) * count, bool)
    thick = contacts.thick & (contacts.weight == OPAQUE)
    if thick.any():
        cuts, unsure = _inset(rays, contacts.a, contacts.b)
        doubted = blocked.copy()
        blocked[line[np.atleast_2d(cuts) & thick]] = True
        doubted[line[np.atleast_2d(unsure) | ~thick]] = True
        places = (doubted & ~blocked).take(line).ravel().nonzero()[0]
    else:
        places = np.arange(line.size)
    dark = blocked
    if len(places):
        rows = places % len(thick)
        rays = Rays(rays.p.take(rows), rays.q.take(rows), rays.p_outward.take(rows), q_outward.take(places))
        rest = _thread(rays, Contacts(line.take(places), *(part.take(rows) for part in contacts[1:])), len(blocked))
        blocked, dark = blocked | rest.blocked, blocked | rest.dark
    return Verdict(blocked.reshape(shape), dark.reshape(shape))


def _inset(rays: Rays, a: Array, b: Array) -> tuple[Array, Array]:
    """Whether each line, with its ends a hair inside their squares, meets its wall; and if an end is still on it."""
    p, q, p_outward, q_outward = rays
    along, wall = (q - p).conjugate(), (b - a).conjugate()
    # The cross products are taken term by term in powers of the hair, which keeps their signs exact.
    start = (wall * (a - p)).imag + _HAIR * (wall * p_outward).imag
    line_ends = start * ((wall * (a - q)).imag + _HAIR * (wall * q_outward).imag)
    turn = (p_outward - q_outward).conjugate()
    shift = (along * p_outward).imag + _HAIR * (turn * p_outward).imag
    a_side, b_side = ((along * end).imag + _HAIR * ((turn * end).imag + shift) for end in (a - p, b - p))
    return (line_ends < 0) & (a_side * b_side <= 0), line_ends == 0


def _thread(rays: Rays, contacts: Contacts, count: int) -> Verdict:
    p, q = rays.p, rays.q
    line, a, b, weight, _ = contacts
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
    cheaper = np.minimum(left, right)
    leaders = order[begins]
    owner = line[leaders]
    blocked = np.bincount(owner, cheaper, count) >= OPAQUE
    runs_along = np.bincount(stretch, last - first) > 0
    if not runs_along.any():
        return Verdict(blocked, blocked)
    hands = np.sign(cross(np.array((rays.p_outward[leaders], rays.q_outward[leaders])), along[leaders]))
    hand = (hands[0] + hands[1]) * runs_along
    squarely = np.where(hand == 2, left, np.where(hand == -2, right, cheaper))
    return Verdict(blocked, np.bincount(owner, squarely, count) >= OPAQUE)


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
