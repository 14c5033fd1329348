"""A d20 as the rules describe it: plain, fixed, or the better or worse of two."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product

from msgspec import Struct

FACES = range(1, 21)


class Edge(Struct, frozen=True):
    """Advantage or disadvantage, and what gives it."""

    better: bool
    why: str
    rule: str

    @property
    def name(self) -> str:
        return "advantage" if self.better else "disadvantage"


def net_edge(edges: Iterable[Edge]) -> Edge | None:
    """They never stack, and any one of each kind cancels all of the other."""
    edges = list(edges)
    if len({edge.better for edge in edges}) != 1:
        return None
    return Edge(edges[0].better, ", ".join(dict.fromkeys(edge.why for edge in edges)), edges[0].rule)


class Die(Struct, frozen=True):
    """A d20. One with nobody to be `against` is rolled once in a step and serves against everyone."""

    purpose: str
    against: str | None = None
    # Taking 10.
    fixed: int | None = None
    # With one, two dice are thrown.
    edge: Edge | None = None
    # A lower face counts as this.
    least: int = FACES[0]

    @property
    def count(self) -> int:
        return 0 if self.fixed is not None else 2 if self.edge else 1

    def face(self, thrown: Sequence[int]) -> int:
        """The face that counts, of those thrown."""
        if self.fixed is not None:
            return self.fixed
        return max(max(thrown) if self.edge and self.edge.better else min(thrown), self.least)


# The die of the subject's standing Stealth total, rolled earlier.
STANDING = Die("standing")
STEALTH = Die("stealth")


def faces_of(die: Die, known: tuple[int, ...] = ()) -> tuple[int, ...]:
    """The face that counts in each equally likely throw, of which the first dice may be `known`."""
    return _faces(die.fixed, die.edge and die.edge.better, die.least, known)


@cache
def _faces(fixed: int | None, better: bool | None, least: int, known: tuple[int, ...]) -> tuple[int, ...]:
    die = Die("", None, fixed, None if better is None else Edge(better, "", ""), least)
    return tuple(sorted(die.face((*known, *rest)) for rest in product(FACES, repeat=die.count - len(known))))


def weights_of(die: Die) -> tuple[int, ...]:
    """How many throws give each face."""
    return tuple(map(faces_of(die).count, FACES))
