"""A rule's answer: an outcome, or a contest for dice to settle. Play draws the faces; odds sums over them."""

from typing import Literal

from msgspec import Struct

from unseen.rules.book import Modifier, Reason
from unseen.rules.memory import Memory

FACES = range(1, 21)
Kind = Literal["stealth", "search", "listen", "bluff", "noise", "signal"]


class Die(Struct, frozen=True):
    """A d20. One with nobody to be `against` is rolled once in a step and serves against everyone."""

    purpose: str
    against: str | None = None
    # Taking 10.
    fixed: int | None = None


# The die of the subject's standing Stealth total, rolled earlier.
STANDING = Die("standing")


class Side(Struct, frozen=True):
    who: str
    skill: str
    base: int
    modifiers: tuple[Modifier, ...] = ()
    die: Die | None = None

    @property
    def bonus(self) -> int:
        return self.base + total(self.modifiers)


def total(modifiers: tuple[Modifier, ...] | list[Modifier]) -> int:
    return sum([modifier.value for modifier in modifiers])


class Outcome(Struct, frozen=True):
    memory: Memory
    reason: Reason | None = None
    # Worth telling the GM even if the awareness is as it was, like a hide that could not work.
    notable: bool = False


class Terms(Struct, frozen=True):
    """The arithmetic of a contest. A side without a die has the face 0."""

    subject: int
    observer: int
    # The least margin for each of the observer's results, best first.
    margins: tuple[int, ...]
    # The subject's total counts as at least this.
    floor: int | None = None

    def totals(self, subject_face: int, observer_face: int) -> tuple[int, int]:
        subject = self.subject + subject_face
        return subject if self.floor is None else max(subject, self.floor), self.observer + observer_face

    def result(self, subject_face: int, observer_face: int) -> int:
        """Which margin the observer reaches; one past the last if it reaches none."""
        subject, observer = self.totals(subject_face, observer_face)
        for index, margin in enumerate(self.margins):
            if observer - subject >= margin:
                return index
        return len(self.margins)


class Contest(Struct, frozen=True):
    kind: Kind
    subject: Side
    observer: Side
    terms: Terms
    # One for each margin, and a last for reaching none.
    results: "tuple[Verdict, ...]"
    rule: str
    # The observer's face goes into its memory, to be used again.
    keeps_face: bool = False


Verdict = Outcome | Contest


def contest(
    kind: Kind,
    subject: Side,
    observer: Side,
    bands: list[tuple[int, Verdict]],
    miss: Verdict,
    rule: str,
    *,
    floor: int | None = None,
    keeps_face: bool = False,
) -> Contest:
    margins, results = zip(*bands, strict=True)
    terms = Terms(subject.bonus, observer.bonus, margins, floor)
    return Contest(kind, subject, observer, terms, (*results, miss), rule, keeps_face)
