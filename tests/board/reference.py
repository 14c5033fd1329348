"""The rulings on lines, done slowly in fractions and with nothing from the fast code.

A line is tested by really laying a thread along it: rails a hair to each side, rungs between them, and a tiny ring
round each end. The line is clear if some way over that ladder crosses no wall.
"""

from fractions import Fraction
from heapq import heappop, heappush
from itertools import pairwise, product

HALF = Fraction(1, 2)
RING, RAIL, LEAN = Fraction(1, 10**9), Fraction(1, 10**27), Fraction(1, 10**7)
CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))
STOPS = {"sight": ("wall", "door", "curtain"), "effect": ("wall", "door", "window")}
STOPS["light"] = STOPS["sight"]


def minus(a, b):
    return a[0] - b[0], a[1] - b[1]


def moved(point, direction, amount):
    return point[0] + direction[0] * amount, point[1] + direction[1] * amount


def dot(a, b):
    return a[0] * b[0] + a[1] * b[1]


def side(p, q, point):
    turn = (q[0] - p[0]) * (point[1] - p[1]) - (q[1] - p[1]) * (point[0] - p[0])
    return (turn > 0) - (turn < 0)


def holds(a, b, point):
    return side(a, b, point) == 0 and dot(minus(a, point), minus(b, point)) <= 0


def crosses(p, q, a, b):
    return side(p, q, a) * side(p, q, b) < 0 and side(a, b, p) * side(a, b, q) < 0


def touches(p, q, a, b):
    if any(max(a[i], b[i]) < min(p[i], q[i]) or min(a[i], b[i]) > max(p[i], q[i]) for i in (0, 1)):
        return False
    return crosses(p, q, a, b) or holds(a, b, p) or holds(a, b, q) or (p != q and (holds(p, q, a) or holds(p, q, b)))


def contacts(p, q, a, b):
    """How far along the line from p to q its contact with a wall begins and ends."""
    along, wall = minus(q, p), minus(b, a)
    slant = along[0] * wall[1] - along[1] * wall[0]
    if slant:
        return [Fraction((a[0] - p[0]) * wall[1] - (a[1] - p[1]) * wall[0]) / slant]
    return [min(max(Fraction(dot(minus(end, p), along)) / dot(along, along), 0), 1) for end in (a, b)]


def centre(square):
    return square[0] + HALF, square[1] + HALF


def exact(point):
    return Fraction(point[0]), Fraction(point[1])


def painted(map, *kinds):
    return {square for area in map.areas if area.kind in kinds for square in area.squares}


def squares(space):
    return [(space.x + dx, space.y + dy) for dx, dy in product(range(space.span), repeat=2)]


def filled(map):
    return painted(map, "wall", "door")


def box(x0, y0, x1, y1):
    return list(pairwise([(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)]))


def barriers(map, medium, source=None):
    """(start, end, weight), where crossing 2 in all stops a line. With a source, only those that stand against it."""
    found = {(a, b, 2) for a, b in box(0, 0, map.width, map.height)}
    found |= {(a, b, 2) for x, y in filled(map) for a, b in box(x, y, x + 1, y + 1)}
    for wall in map.walls:
        a, b = exact(wall.start), exact(wall.end)
        rule = getattr(wall, medium, None)
        stops = rule.stops if rule else "always" if wall.kind in STOPS[medium] else "never"
        if a == b or wall.open or stops == "never":
            continue
        if source is not None:
            if side(a, b, source) == {"left": -1, "right": 1}.get(wall.open_from):
                continue
            share = min(max(dot(minus(source, a), minus(b, a)) / dot(minus(b, a), minus(b, a)), 0), 1)
            away = minus(moved(a, minus(b, a), share), source)
            if stops == "near" and dot(away, away) < Fraction(rule.within) ** 2:
                continue
            if stops == "far" and dot(away, away) > Fraction(rule.within) ** 2:
                continue
        found.add((*sorted((a, b)), 1 if stops == "second" else 2))
    return list(found)


def inward(point, middle):
    """From a point into its square. A tie goes east, and then south."""
    if point == middle:
        return 1, LEAN
    return (1 if middle[0] > point[0] else -1) + LEAN, 1 if middle[1] > point[1] else -1


def points(square, walls):
    """The four corners, each pulled back to the last 1/1024 before any wall, and the centre."""
    middle = centre(square)
    found = []
    for dx, dy in CORNERS:
        corner, share = moved(middle, (dx, dy), HALF), 1
        for a, b, _ in walls:
            if holds(a, b, middle):
                here = moved(middle, inward(middle, middle), RAIL)
                if crosses(here, moved(here, (dx, dy), RING), a, b):
                    share = 0
            elif touches(middle, corner, a, b):
                share = min(share, *contacts(middle, corner, a, b))
        found.append(moved(middle, (dx, dy), Fraction(int(share * 512), 1024)))
    return [*found, middle]


def inset(point, middle):
    return moved(point, [(to > at) - (to < at) for at, to in zip(point, middle, strict=True)], RING)


def cuts_thick(p, p_middle, q, q_middle, map, walls):
    """Whether the line, drawn from a hair inside both squares, meets a traced wall."""
    traced = [{exact(wall.start), exact(wall.end)} for wall in map.walls[: map.traced]]
    p, q = inset(p, p_middle), inset(q, q_middle)
    thick = [(a, b) for a, b, weight in walls if weight == 2 and {a, b} in traced]
    return any(side(a, b, p) * side(a, b, q) < 0 and touches(p, q, a, b) for a, b in thick)


def is_clear(p, p_middle, q, q_middle, walls, keep_to=0):
    """With `keep_to`, the thread must take that side of any wall that it runs along."""
    walls = [wall for wall in walls if touches(p, q, *wall[:2])]
    if not walls:
        return True
    if any(weight == 2 and crosses(p, q, a, b) for a, b, weight in walls):
        return False
    along = minus(q, p) if p != q else (Fraction(997), Fraction(101))
    across = (-along[1], along[0])
    edges, barred = [], set()

    def ring(point, inwards):
        """Nodes all round a point, and the one on its own side for each direction."""
        spokes = [(1, RAIL / RING), (1, -RAIL / RING), (-1, RAIL / RING), (-1, -RAIL / RING), (LEAN, 1), (-LEAN, -1)]
        own = [(dot(way, along), dot(way, across)) for way in inwards]
        own = [(u / (abs(u) + abs(v)), v / (abs(u) + abs(v))) for u, v in own]
        nodes = {spoke: moved(moved(point, along, spoke[0] * RING), across, spoke[1] * RING) for spoke in spokes + own}
        order = sorted(nodes, key=lambda s: (s[1] < 0, s[0] / (abs(s[0]) + abs(s[1])) * (1 if s[1] < 0 else -1)))
        edges.extend(pairwise(nodes[spoke] for spoke in [*order, order[0]]))
        return [nodes[spoke] for spoke in own]

    if p == q:
        start, end = ring(p, [inward(p, p_middle), inward(q, q_middle)])
    else:
        [start], [end] = ring(p, [inward(p, p_middle)]), ring(q, [inward(q, q_middle)])
        events = sorted({0, 1, *(t for a, b, _ in walls for t in contacts(p, q, a, b))})
        stops = [RING, *(Fraction(s + t) / 2 for s, t in pairwise(events)), 1 - RING]
        rails = {hand: [moved(moved(p, along, t), across, hand * RAIL) for t in stops] for hand in (1, -1)}
        edges += [*pairwise(rails[1]), *pairwise(rails[-1]), *zip(rails[1], rails[-1], strict=True)]
        if keep_to:
            on_wall = [any(holds(a, b, moved(p, along, t)) for a, b, _ in walls) for t in stops]
            barred = {node for node, on in zip(rails[-keep_to], on_wall, strict=True) if on}

    links = {}
    for here, there in edges:
        links.setdefault(here, []).append(there)
        links.setdefault(there, []).append(here)
    heap, done = [(0, start)], barred
    while heap:
        cost, here = heappop(heap)
        if here == end:
            return True
        if here not in done:
            done.add(here)
            for there in links[here]:
                if there not in done:
                    total = cost + sum(weight for a, b, weight in walls if crosses(here, there, a, b))
                    if total < 2:
                        heappush(heap, (total, there))
    return False


def bundle(map, medium, first, second):
    """The fewest blocked cover lines between two squares, and the lines that give sight."""
    if {first, second} & filled(map):
        return 4, []
    every, here, there = barriers(map, medium), centre(first), centre(second)
    walls, ends = barriers(map, medium, here), points(second, every)
    counts, seen = [], []
    for p in points(first, every):
        clear = [not cuts_thick(p, here, q, there, map, walls) and is_clear(p, here, q, there, walls) for q in ends]
        counts.append(clear[:4].count(False))
        for q in (q for q, ok in zip(ends, clear, strict=True) if ok):
            hand = side(p, q, here) if side(p, q, here) == side(p, q, there) else 0
            if not hand or is_clear(p, here, q, there, walls, hand):
                seen.append((p, q, hand))
    return min(counts[:4]) if seen else 4, seen


def enters(p, q, square):
    first, last = Fraction(0), Fraction(1)
    for axis in (0, 1):
        step = q[axis] - p[axis]
        if step:
            near, far = sorted(((square[axis] - p[axis]) / step, (square[axis] + 1 - p[axis]) / step))
            first, last = max(first, near), min(last, far)
        elif not square[axis] < p[axis] < square[axis] + 1:
            return False
    return first < last


def nudged(p, q, hand):
    """The line a hair to one side, and a little shorter, so that nothing at its very ends counts."""
    along = minus(q, p)
    across = (-along[1], along[0])
    return (moved(moved(end, along, t), across, hand * RAIL) for end, t in ((p, RING), (q, -RING)))


def brushes(p, q, hand, cells):
    p, q = nudged(p, q, hand)
    return p != q and any(enters(p, q, cell) for cell in cells)


def in_fog(p, q, hand, fog):
    if hand and (p[0] == q[0] or p[1] == q[1]) and brushes(p, q, hand, fog):
        return True
    return brushes(p, q, 1, fog) and brushes(p, q, -1, fog)


def behind_low(map, observer, subject):
    p, q = ((space.x + space.span * HALF, space.y + space.span * HALF) for space in (observer, subject))
    beside = {(x + dx, y + dy) for x, y in squares(subject) for dx, dy in product((-1, 0, 1), repeat=2)}
    cells = (painted(map, "low") & beside) - {*squares(observer), *squares(subject)}
    walls = [(exact(wall.start), exact(wall.end)) for wall in map.walls if wall.kind == "low" and not wall.open]
    near = []
    for a, b in walls:
        if side(a, b, p) * side(a, b, q) < 0:
            apart = minus(moved(p, minus(q, p), contacts(p, q, a, b)[0]), q)
            if max(abs(apart[0]), abs(apart[1])) < subject.span * HALF + 1:
                near.append((a, b))
    return all(brushes(p, q, h, cells) or any(crosses(*nudged(p, q, h), a, b) for a, b in near) for h in (1, -1))


def lines(map, observer, subject):
    """(sight, effect, blocked, fogged, low), on a map where no square is painted twice."""
    pairs = list(product(squares(observer), squares(subject)))
    bundles = [bundle(map, "sight", *pair) for pair in pairs]
    seen = [line for _, clear in bundles for line in clear]
    same = set(barriers(map, "sight")) == set(barriers(map, "effect")) and not any(wall.sight for wall in map.walls)
    effect = bool(seen) if same else any(bundle(map, "effect", *pair)[1] for pair in pairs)
    fog = painted(map, "fog") - {*squares(observer), *squares(subject)}
    fogged = bool(seen) and all(in_fog(*line, fog) for line in seen)
    low = bool(seen) and behind_low(map, observer, subject)
    return bool(seen), effect, min(count for count, _ in bundles), fogged, low
