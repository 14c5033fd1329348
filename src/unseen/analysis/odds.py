"""The chance that a script goes unnoticed: exact where it can be counted, and otherwise estimated and marked so."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial

from msgspec import Struct

from unseen.analysis.beliefs import Belief, chance
from unseen.analysis.case import Case, as_words
from unseen.analysis.counting import Count, TooCoupled, Untracked
from unseen.analysis.sampling import sample
from unseen.engine.play import State
from unseen.model.house import Rules
from unseen.model.scene import Scene
from unseen.model.step import Step
from unseen.rules.book import BaseGame
from unseen.rules.contest import FACES
from unseen.rules.facts import Pair, Question
from unseen.rules.memory import Memory
from unseen.rules.ruleset import Ruleset
from unseen.rulesets import ruleset_for

# Looks that all the per-foe figures together may spend on coupled games, before the rest are estimated.
FOES_WORK = 400_000
# For a 95% interval.
Z = 1.959964


class Chance(Struct, frozen=True):
    """A probability. An estimate has the number of games `played` for it."""

    value: Fraction
    played: int | None = None

    @property
    def exact(self) -> bool:
        return self.played is None

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays honest near 0 and 1."""
        share = float(self.value)
        if self.played is None:
            return share, share
        pull = Z * Z / self.played
        spread = Z * math.sqrt(share * (1 - share) / self.played + pull / (4 * self.played))
        return max((share + pull / 2 - spread) / (1 + pull), 0), min((share + pull / 2 + spread) / (1 + pull), 1)

    def opposite(self) -> "Chance":
        return Chance(1 - self.value, self.played)


class StepOdds(Struct, frozen=True):
    step: Step
    # Still unnoticed after it.
    unnoticed: Chance
    # Noticed in it, having been unnoticed before.
    risk: Chance


class Odds(Struct, frozen=True):
    who: tuple[str, ...]
    unnoticed: Chance
    unsuspected: Chance
    noticed_by: dict[str, Chance]
    steps: tuple[StepOdds, ...]
    # The game's own words for these figures, where it has any.
    words: Mapping[str, str] = {}
    game: BaseGame | None = None

    @property
    def exact(self) -> bool:
        return all(figure.exact for figure in (self.unnoticed, self.unsuspected, *self.noticed_by.values()))

    @property
    def riskiest(self) -> int | None:
        """The index of the step with the highest risk, if any has one."""
        risks = [step.risk.value for step in self.steps]
        return risks.index(max(risks)) if any(risks) else None


def odds(scene: Scene, who: str | Sequence[str], *, rules: Rules | None = None, seed: int = 0) -> Odds:
    """The odds of a scene's script for some creatures or sides. Given dice are fixed, and all others are open."""
    return odds_of(Case(ruleset_for(scene, rules), scene, scene.script, as_words(who)), seed)


def odds_from(rules: Ruleset, state: State, steps: Sequence[Step], who: str | Sequence[str], seed: int = 0) -> Odds:
    """The odds of some steps in a game under way. Stealth totals that already stand are known."""
    return odds_of(Case(rules, state, steps, as_words(who)), seed)


def odds_of(case: Case, seed: int = 0) -> Odds:
    """Time grows with foes times steps, unless steps couple the foes. The seed matters only to estimates."""
    played = cache(partial(sample, case, seed))
    pairs = case.pairs()
    by_foe: dict[str, list[Pair]] = {}
    for pair in pairs:
        by_foe.setdefault(pair[0], []).append(pair)
    try:
        left = [Chance(chance(beliefs)) for beliefs in counted(case, pairs, case.rules.noticed)[1]]
    except TooCoupled:
        left = [Chance(Fraction(count, played().games), played().games) for count in played().unnoticed]
    try:
        unsuspected = Chance(chance(counted(case, pairs, Memory.is_aware)[1][-1]))
    except TooCoupled:
        unsuspected = Chance(Fraction(played().unsuspected, played().games), played().games)
    noticed_by, work = {}, 0
    for foe, own in by_foe.items():
        try:
            if work > FOES_WORK:
                raise TooCoupled
            count, history = counted(case, own, case.rules.noticed)
            noticed_by[foe], work = Chance(1 - chance(history[-1])), work + count.work
        except TooCoupled:
            noticed_by[foe] = Chance(Fraction(played().noticed_by[foe], played().games), played().games)
            work += FOES_WORK // 4
    words = case.rules.game.words.get(f"odds-{case.rules.noticing}", {})
    return Odds(case.names, left[-1], unsuspected, noticed_by, tuple(_steps(case.steps, left)), words, case.rules.game)


def unnoticed(case: Case, seed: int = 0) -> Chance:
    """That one figure alone."""
    try:
        return Chance(chance(counted(case, case.pairs(), case.rules.noticed)[1][-1]))
    except TooCoupled:
        played = sample(case, seed)
        return Chance(Fraction(played.unnoticed[-1], played.games), played.games)


def counted(
    case: Case,
    pairs: Collection[Pair],
    fatal: Question,
    also: Collection[Pair] = (),
    standing: range = FACES,
    natural: int | None = None,
) -> tuple[Count, list[list[Belief]]]:
    """The games in which `fatal` holds for none of these pairs: before the first step, and after each."""
    tracked = [*pairs, *also]
    while True:
        count = Count(tracked, fatal, pairs, standing, natural)
        history = [[count.belief(case.state)]]
        try:
            for index, recordings in case.recordings({*case.names, *(name for _, name in tracked)}):
                history.append(count.step(history[-1], recordings, partial(case.guarded, case.counting_at(index))))
        except Untracked as more:
            tracked += more.pairs
        else:
            if not case.steps and not case.opening:
                return count, [count.culled(history[0], case.guarded(case.names, case.state.world))]
            return count, history[1:] if case.opening else history


def _steps(steps: Sequence[Step], left: Sequence[Chance]) -> Iterator[StepOdds]:
    for step, before, after in zip(steps, left, left[1:], strict=False):
        reached = None if before.played is None else max(int(before.value * before.played), 1)
        yield StepOdds(step, after, Chance(1 - after.value / before.value if before.value else Fraction(0), reached))
