"""A rule's answer: an outcome, or a contest for dice to settle. Play draws the faces; odds sums over them."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from unseen.rules.book import Modifier, Reason
from unseen.rules.dice import FACES as FACES
from unseen.rules.dice import STANDING as STANDING
from unseen.rules.dice import Die as Die
from unseen.rules.dice import faces_of as faces_of
from unseen.rules.dice import weights_of as weights_of
from unseen.rules.memory import Memory

Roller = Literal["subject", "observer"]
# For whoever rolls, worst first.
DEGREES = ("critical failure", "failure", "success", "critical success")
Kind = Literal["stealth", "search", "listen", "bluff", "noise", "signal"]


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
    # Whose roll has degrees of success, which its natural 1 and 20 move by one. There are then three margins.
    graded: Roller | None = None
    # A subject's face below this has a result of its own, after all the others, where it would have won.
    least_face: int | None = None

    @property
    def needed(self) -> int:
        """The least margin at which the observer has the better of it."""
        return self.margins[1 if self.graded else -1]

    @property
    def reads_faces(self) -> bool:
        """A face matters beyond what it adds."""
        return self.graded is not None or self.least_face is not None

    def totals(self, subject_face: int, observer_face: int) -> tuple[int, int]:
        subject = self.subject + subject_face
        return subject if self.floor is None else max(subject, self.floor), self.observer + observer_face

    def result(self, subject_face: int, observer_face: int, natural: int | None = None) -> int:
        """Which margin the observer reaches; one past the last if it reaches none.

        `natural` is what the subject's die really shows, where a heat map has shifted its face.
        """
        subject, observer = self.totals(subject_face, observer_face)
        last = reached = len(self.margins)
        for index, margin in enumerate(self.margins):
            if observer - subject >= margin:
                reached = index
                break
        natural = subject_face if natural is None else natural
        if self.least_face is not None and natural < self.least_face and reached == last:
            return last + 1
        if self.graded is None:
            return reached
        shift = _luck(natural) if self.graded == "subject" else -_luck(observer_face)
        return min(max(reached + shift, 0), last)

    def degree(self, result: int) -> str | None:
        return self.graded and DEGREES[result if self.graded == "subject" else -1 - result]


def _luck(face: int) -> int:
    return (face == FACES[-1]) - (face == FACES[0])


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


def graded(
    kind: Kind,
    subject: Side,
    observer: Side,
    roller: Roller,
    margins: tuple[int, int],
    degrees: Sequence[Verdict],
    rule: str,
) -> Contest:
    """One side rolls against the other's DC. `degrees` are as in DEGREES.

    `margins` are the one that makes a result critical, and the least with which the observer has the better of it.
    """
    critical, needed = margins
    terms = Terms(subject.bonus, observer.bonus, (critical, needed, 1 - critical), graded=roller)
    return Contest(kind, subject, observer, terms, tuple(degrees if roller == "subject" else degrees[::-1]), rule)


def with_least_face(check: Contest, face: int, fumbled: Verdict) -> Contest:
    """The subject's own die must also reach a face."""
    terms = replace(check.terms, least_face=face)
    return replace(check, terms=terms, results=(*check.results, fumbled))
