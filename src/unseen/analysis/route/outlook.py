"""The best that can be hoped for from each square, at each point of each turn, worked backwards from the goal.

Under a standing roll, six 80% squares are 80% and not 26%. So against passive scores the hope is kept for each level
that the standing total may reach, and chances multiply only at a new roll.
"""

from collections.abc import Collection
from functools import partial

import numpy as np
from msgspec.structs import replace

from unseen.analysis.fields import Array
from unseen.analysis.route.doorways import around, by_doors
from unseen.analysis.route.gaits import Gait, Gaits, Mode
from unseen.analysis.route.hazards import Forecast, Hazard, Round
from unseen.analysis.route.rolls import Roll
from unseen.analysis.route.spreading import Counting, scale_of, setting_out, spread, strides_of
from unseen.board import DIRECTIONS, Ground
from unseen.geometry.steps import over_span
from unseen.model.map import Door, Square

# A round and a step each take a hair off a route's worth, so that of equally safe routes the quickest wins.
ROUND, STEP = 1 - 1e-10, 1 - 1e-12
# Numbers kept for all levels, modes and rounds together. Past it, levels are thinned, which only flatters.
MOST_NUMBERS = 16_000_000


class Outlook:
    """`unlocked` means that closed doors are no bar. It follows the opening of any door. With `strict` it lasts only
    for the first square of the next move, which is nearer the truth, but no longer a bound.
    """

    def __init__(
        self,
        forecast: Forecast,
        gaits: Gaits,
        goal: Square,
        totals: range,
        *,
        strict: bool,
        checked: bool,
        rough: bool,
        shunned: Collection[Door] = (),
    ) -> None:
        """`totals` are those that the standing total may be now. Without `checked`, only exposure counts.

        `rough` tables save time on runs by counting them in whole squares.
        """
        self._rough = rough
        self.forecast, self.gaits, self.strict, self.checked = forecast, gaits, strict, checked
        self._shunned = around(forecast.rounds[0].world.board, forecast.hider.creature.span, shunned)
        rules, creature = forecast.rules, forecast.hider.creature
        self.rolling, self.last_only = rules.options["observers"] == "roll", rules.judged_at == "last"
        # Whether the standing total is met again, with no die to settle it.
        self.levelled = checked and rules.total_stands and not self.rolling
        self.goal = goal[1] * forecast.width + goal[0]
        ground = forecast.rounds[0].world.board.ground
        self.noisy = over_span(ground & Ground.NOISY.value, creature.span, np.maximum, 0).ravel() > 0
        self.noisy &= "flying" not in creature.traits
        self.levels, self._top = self._levels(totals)
        self.totals = np.arange(max(self.levels[0], self._top - 100), self._top + 1)
        self._values: dict[tuple[int, Mode, bool], Array] = {}
        self._spreads: dict[tuple[object, ...], tuple[Array, Array]] = {}

    def _levels(self, totals: range) -> tuple[Array, int]:
        modes, rounds = self.gaits.modes, list(dict.fromkeys(self.forecast.rounds))
        rolls = {gait.roll for mode in modes for gait in mode.gaits if gait.roll}
        reach = [*totals[:1], *totals[-1:], *(roll.totals[end] for roll in rolls for end in (0, -1))] or [0]
        low, high = min(reach), max(reach)
        if not self.levelled:
            return np.array([low]), high
        needs = np.unique(
            [np.clip(hazard.need, low - 50, high + 1) for r in rounds for hazard in (r.hazard, r.passing)]
        )
        levels = np.unique([low, *np.clip(needs[:, None] + [mode.drag for mode in modes], low, None).ravel()])
        levels = levels[levels <= high]
        most = max(MOST_NUMBERS // (self.forecast.size * len(self.forecast.rounds) * len(modes) * 2), 2)
        return levels[np.unique(np.linspace(0, len(levels) - 1, min(most, len(levels))).round().astype(int))], high

    def passes(self, need: Array) -> Array:
        """Whether a total at each level beats each need."""
        if not self.levelled:
            return np.ones((1, len(need)), bool)
        return np.asarray(need < np.append(self.levels[1:], self._top + 1)[:, None])

    def chance(self, hazard: Hazard, roll: Roll) -> Array:
        """Of a new check getting past all the foes, on each square."""
        if not self.checked:
            return np.ones(len(hazard.need))
        if self.rolling:
            return hazard.past_rolls(roll)
        return roll.reaches(hazard.need)

    def value(self, round: int, mode: Mode, unlocked: bool) -> Array:
        """For each level and square."""
        key = (round, mode, unlocked)
        if key not in self._values:
            # From the last round back, so that the recursion stays shallow.
            for later in range(len(self.forecast.rounds) - 1, round, -1):
                if (later, fresh := self.gaits.fresh(mode.hiding, mode.starting), unlocked) not in self._values:
                    self._values[later, fresh, unlocked] = self._value(later, fresh, unlocked)
                    self._spreads = {key: found for key, found in self._spreads.items() if key[0] == later}
            self._values[key] = self._value(*key)
        return self._values[key]

    def _value(self, round: int, mode: Mode, unlocked: bool) -> Array:
        best = self.waiting(round, mode, unlocked)
        for gait in mode.gaits:
            if gait.do == "sneak" and self.in_pieces(mode) and gait.squares > 1:
                continue
            if gait.do == "sneak":
                np.maximum(best, self._moving(round, mode, gait, unlocked), out=best)
            elif gait.do == "open" and (self.strict or not unlocked):
                if len(near := by_doors(self.forecast.rounds[round].world.board, self.forecast.hider.creature.span)):
                    best[:, near] = np.maximum(best[:, near], self.ending(round, gait, True, near))
            elif gait.do == "hide" and (mode.starting or self.levelled):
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
        return gait.do == "open" or (unlocked and not (self.strict and gait.do == "sneak"))

    def unsafe(self, round: Round) -> Array:
        """Where a hider is found even in passing."""
        return round.hazard.fatal if self.gaits.crosses_open else round.hazard.fatal | round.hazard.exposed

    def barred(self, round: Round, gait: Gait, starting: bool) -> Array:
        """The squares that a gait must not pass through."""
        by_its_end = starting or not self.forecast.rules.total_stands
        barred = round.foes_squares if by_its_end else round.foes_squares | self.unsafe(round)
        return barred if gait.on_noisy_ground else barred | self.noisy

    def each_square(self, gait: Gait, starting: bool) -> bool:
        """Whether foes get their check, or their comparison, on every square of a gait."""
        arrives = starting and self.forecast.rules.game.splits_movement
        return not (self.last_only or arrives) and (gait.roll is not None or self.levelled)

    def in_pieces(self, mode: Mode) -> bool:
        """Where movement is a budget, a long move is as good as its squares taken one at a time."""
        return self.forecast.rules.game.splits_movement and not mode.starting

    def after(self, round: int, gait: Gait, unlocked: bool, at: Array | slice = slice(None)) -> Array:
        """The hope once a gait has ended on a square, for each level that passes there."""
        now = self.forecast.rounds[round]
        later: Array = self.value(round, gait.then, self.unlocked_after(gait, unlocked))[:, at].copy()
        if gait.do != "sneak" or not self.in_pieces(gait.then):
            later *= STEP
        if not gait.then.starting:
            later *= self.passes(now.hazard.need[at] + gait.then.drag) & (now.room[at] & ~self.unsafe(now)[at])
        return later

    def ending(self, round: int, gait: Gait, unlocked: bool, at: Array | slice = slice(None)) -> Array:
        """The hope in a gait that ends on a square, its check included. A new check leaves one row for all levels."""
        after = self.after(round, gait, unlocked, at)
        if gait.roll is None or gait.check is None:
            return after
        if not self.levelled:
            return np.asarray(after * self.chance(self.forecast.rounds[round].hazard, gait.check)[at])
        return np.asarray((after * gait.roll.reaches(self.levels)[:, None]).max(axis=0, keepdims=True))

    def _moving(self, round: int, mode: Mode, gait: Gait, unlocked: bool) -> Array:
        runs = gait.pace == "run" and self.forecast.rules.game.straight_runs
        key = (round, mode.starting, runs, replace(gait, pace="walk", reroll=False), unlocked and not self.strict)
        if key not in self._spreads:
            self._spreads[key] = self._spread(round, mode.starting, runs, gait, unlocked and not self.strict)
        return self._spreads[key][unlocked and self.strict]

    def _spread(self, round: int, starting: bool, runs: bool, gait: Gait, all_open: bool) -> tuple[Array, Array]:
        """The hope in a move from each square, and in one that may begin by going through a closed door."""
        now, rules, creature = self.forecast.rounds[round], self.forecast.rules, self.forecast.hider.creature
        enterable = (~self.barred(now, gait, starting)).astype(float)
        ends, on_the_way = self.ending(round, gait, all_open), None
        if self.each_square(gait, starting) and gait.check is None:
            enterable = enterable * self.passes(now.hazard.need + gait.then.drag)
        elif self.each_square(gait, starting) and gait.check is not None:
            ends = np.concatenate([ends, self.after(round, gait, all_open)[-1:]])
            on_the_way = self.chance(now.hazard, gait.check)
        diagonals: Counting = None if gait.squares < gait.cost else rules.game.diagonals
        if runs and self._rough and diagonals == "alternating":
            # A bound may only flatter, and a scout should not promise a run that cannot be made.
            diagonals, runs = "double" if self.strict else "equal", self.strict
        budget = (gait.cost + 1) * scale_of(diagonals) - 1 if diagonals else gait.squares
        strides = partial(strides_of, now.world.board, creature.span, "flying" in creature.traits, diagonals=diagonals)
        plain, through = strides("open" if all_open else "closed"), strides("through") if self.strict else []
        best = np.zeros((2, *ends.shape))
        # A straight run keeps to two neighbouring directions.
        for first in range(len(DIRECTIONS)) if runs else [0]:
            own, doors = (
                [s for s in some if not runs or (s.direction - first) % len(DIRECTIONS) < 2]
                for some in (plain, through)
            )
            entered = spread(ends, enterable, on_the_way, own, budget)
            np.maximum(best, [setting_out(entered, some, budget) for some in (own, doors)], out=best)
        best[1][:, self._shunned] = 0
        rows = slice(None if on_the_way is None else 1)
        return best[0, rows], best.max(axis=0)[rows]
