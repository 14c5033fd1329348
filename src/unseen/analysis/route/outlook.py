"""The best that can be hoped for from each square, at each point of each turn, worked backwards from the goal.

Under a standing roll, six 80% squares are 80% and not 26%. So against passive scores the hope is kept for each level
that the standing total may reach, and chances multiply only at a new roll.
"""

import numpy as np

from unseen.analysis.fields import Array
from unseen.analysis.route.doorways import by_doors
from unseen.analysis.route.gaits import Gait, Gaits, Mode
from unseen.analysis.route.hazards import Forecast, Hazard, Round, reaches
from unseen.analysis.route.spreading import spread, strides_of
from unseen.board import DIRECTIONS, Ground
from unseen.geometry.steps import over_span
from unseen.model.map import Square
from unseen.rules.contest import FACES

# A round and a step each take a hair off a route's worth, so that of equally safe routes the quickest wins.
ROUND, STEP = 1 - 1e-10, 1 - 1e-12
# Numbers kept for all levels, modes and rounds together. Past it, levels are thinned, which only flatters.
MOST_NUMBERS = 16_000_000


class Outlook:
    """`unlocked` means that closed doors are no bar. It follows the opening of any door, and with `strict` lasts for
    one move; that is nearer the truth, but no longer a bound.
    """

    def __init__(
        self, forecast: Forecast, gaits: Gaits, goal: Square, totals: range, *, strict: bool, checked: bool = True
    ) -> None:
        """`totals` are those that the standing total may be now. Without `checked`, only exposure counts."""
        self.forecast, self.gaits, self._strict, self.checked = forecast, gaits, strict, checked
        rules, creature = forecast.rules, forecast.hider.creature
        self.rolling, self.last_only = rules.options["observers"] == "roll", rules.judged_at == "last"
        self.goal = goal[1] * forecast.width + goal[0]
        ground = forecast.rounds[0].world.board.ground
        self.noisy = over_span(ground & Ground.NOISY.value, creature.span, np.maximum, 0).ravel() > 0
        self.noisy &= "flying" not in creature.traits
        self.levels, self._top = self._levels(totals)
        self.totals = np.arange(self.levels[0], min(self._top, self.levels[0] + 100) + 1)
        self._values: dict[tuple[int, Mode, bool], Array] = {}
        self._spreads: dict[tuple[object, ...], Array] = {}

    def _levels(self, totals: range) -> tuple[Array, int]:
        modes, rounds = self.gaits.modes, list(dict.fromkeys(self.forecast.rounds))
        bonuses = [gait.bonus for mode in modes for gait in mode.gaits if gait.bonus is not None]
        reach = [*totals[:1], *totals[-1:], *(bonus + FACES[end] for bonus in bonuses for end in (0, -1))] or [0]
        low, high = min(reach), max(reach)
        if self.rolling or not self.checked:
            return np.array([low]), high
        needs = np.unique(
            [np.clip(hazard.need, low - 50, high + 1) for r in rounds for hazard in (r.hazard, r.passing)]
        )
        levels = np.unique([low, *np.clip(needs[:, None] + [mode.drag for mode in modes], low, None).ravel()])
        levels = levels[levels <= high]
        most = max(MOST_NUMBERS // (self.forecast.size * len(self.forecast.rounds) * len(modes) * 2), 2)
        return levels[np.unique(np.linspace(0, len(levels) - 1, most).round().astype(int))], high

    def passes(self, need: Array) -> Array:
        """Whether a total at each level beats each need."""
        if self.rolling or not self.checked:
            return np.ones((1, len(need)), bool)
        return np.asarray(need < np.append(self.levels[1:], self._top + 1)[:, None])

    def chance(self, hazard: Hazard, bonus: int) -> Array:
        """Of a new check getting past all the foes, on each square."""
        if not self.checked:
            return np.ones(len(hazard.need))
        if self.rolling:
            return hazard.past_rolls(bonus)
        return reaches(hazard.need, bonus)

    def value(self, round: int, mode: Mode, unlocked: bool) -> Array:
        """For each level and square."""
        key = (round, mode, unlocked)
        if key not in self._values:
            # From the last round back, so that the recursion stays shallow.
            for later in range(len(self.forecast.rounds) - 1, round, -1):
                if (later, fresh := self.gaits.fresh(mode.hiding, mode.starting), unlocked) not in self._values:
                    self._values[later, fresh, unlocked] = self._value(later, fresh, unlocked)
                    self._spreads.clear()
            self._values[key] = self._value(*key)
        return self._values[key]

    def _value(self, round: int, mode: Mode, unlocked: bool) -> Array:
        best = self.waiting(round, mode, unlocked)
        for gait in mode.gaits:
            if gait.do == "sneak":
                np.maximum(best, self._moving(round, mode, gait, unlocked), out=best)
            elif gait.do == "open" and (self._strict or not unlocked):
                if len(near := by_doors(self.forecast.rounds[round].world.board, self.forecast.hider.creature.span)):
                    best[:, near] = np.maximum(best[:, near], self.ending(round, gait, True, near))
            elif gait.do == "hide" and (mode.starting or not self.rolling):
                np.maximum(best, self.ending(round, gait, unlocked), out=best)
        best[:, self.goal] = 1
        return best

    def waiting(self, round: int, mode: Mode, unlocked: bool, at: Array | slice = slice(None)) -> Array:
        """The hope in ending the round."""
        rounds = self.forecast.rounds
        if round + 1 == len(rounds):
            return np.zeros((len(self.levels), self.forecast.size))[:, at]
        later: Array = self.value(round + 1, self.gaits.fresh(mode.hiding, mode.starting), unlocked)[:, at] * ROUND
        if mode.starting:
            return later
        hazards = (rounds[round].passing, rounds[round + 1].hazard)
        safe = ~np.any([hazard.exposed[at] | hazard.fatal[at] for hazard in (rounds[round].hazard, *hazards)], axis=0)
        later *= self.passes(np.maximum(*(hazard.need[at] for hazard in hazards)) + mode.drag) & safe
        return later

    def unlocked_after(self, gait: Gait, unlocked: bool) -> bool:
        return gait.do == "open" or (unlocked and not (self._strict and gait.do == "sneak"))

    def unsafe(self, round: Round) -> Array:
        """Where a hider is found even in passing."""
        return round.hazard.fatal if self.gaits.crosses_open else round.hazard.fatal | round.hazard.exposed

    def after(self, round: int, gait: Gait, unlocked: bool, at: Array | slice = slice(None)) -> Array:
        """The hope once a gait has ended on a square, for each level that passes there."""
        now = self.forecast.rounds[round]
        later: Array = self.value(round, gait.then, self.unlocked_after(gait, unlocked))[:, at] * STEP
        if not gait.then.starting:
            later *= self.passes(now.hazard.need[at] + gait.then.drag) & (now.room[at] & ~self.unsafe(now)[at])
        return later

    def ending(self, round: int, gait: Gait, unlocked: bool, at: Array | slice = slice(None)) -> Array:
        """The hope in a gait that ends on a square, its check included. A new check leaves one row for all levels."""
        after = self.after(round, gait, unlocked, at)
        if gait.bonus is None:
            return after
        if self.rolling:
            return np.asarray(after * self.chance(self.forecast.rounds[round].hazard, gait.bonus - gait.then.drag)[at])
        return np.asarray((after * reaches(self.levels, gait.bonus)[:, None]).max(axis=0, keepdims=True))

    def _moving(self, round: int, mode: Mode, gait: Gait, unlocked: bool) -> Array:
        key = (
            round,
            mode.starting,
            unlocked,
            gait.squares,
            gait.cost,
            gait.on_noisy_ground,
            gait.bonus,
            gait.then,
            gait.pace == "run",
        )
        if key in self._spreads:
            return self._spreads[key]
        now, rules, creature = self.forecast.rounds[round], self.forecast.rules, self.forecast.hider.creature
        enterable = ~now.foes_squares if mode.starting else ~(now.foes_squares | self.unsafe(now))
        enterable = enterable if gait.on_noisy_ground else enterable & ~self.noisy
        ends, on_the_way = self.ending(round, gait, unlocked), None
        if gait.bonus is not None and not self.last_only:
            # The check is only as good as its worst square, which the second row is needed to bound.
            ends = np.concatenate([ends, self.after(round, gait, unlocked)[-1:]])
            on_the_way = self.chance(now.hazard, gait.bonus - gait.then.drag)
        by_squares = gait.squares < gait.cost
        strides, scale = strides_of(
            now.world.board,
            creature.span,
            "flying" in creature.traits,
            unlocked,
            None if by_squares else rules.game.diagonals,
        )
        budget = gait.squares if by_squares else (gait.cost + 1) * scale - 1
        ways = [strides]
        if gait.pace == "run" and rules.game.straight_runs:
            ways = [
                [s for s in strides if (s.direction - first) % len(DIRECTIONS) < 2] for first in range(len(DIRECTIONS))
            ]
        best = np.max([spread(ends, enterable, on_the_way, way, budget) for way in ways], axis=0)
        self._spreads[key] = best if on_the_way is None else best[:1]
        return self._spreads[key]
