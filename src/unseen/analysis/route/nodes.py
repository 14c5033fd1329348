"""A route so far, scored by the real procedure, and the steps that could follow it with a bound on each."""

import heapq
import math
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from unseen.analysis.beliefs import Belief
from unseen.analysis.fields import Array
from unseen.analysis.route.doorways import doors_by
from unseen.analysis.route.gaits import Gait, Mode
from unseen.analysis.route.outlook import ROUND, STEP, Outlook
from unseen.analysis.route.paths import Path, paths_from, within
from unseen.analysis.route.rolls import Roll
from unseen.board import Board
from unseen.engine.world import World
from unseen.model.map import Door, Point, Square
from unseen.model.step import Step
from unseen.rules.contest import FACES

END_ROUND = Step("end_round")


class Option(NamedTuple):
    """A gait whose paths are yet to be found, one of those paths, a door to open, or with no gait a wait."""

    gait: Gait | None
    path: tuple[int, ...] | None = ()
    door: Door | None = None
    # The most of the route's chance that can survive this step.
    share: float = 1
    bound: float = 1


class Node:
    def __init__(
        self, parent: "Node | None", steps: Sequence[Step], beliefs: list[Belief], name: str, acted: bool
    ) -> None:
        self.parent, self.steps, self.beliefs, self.name = parent, steps, beliefs, name
        self.acted = acted
        waits = sum(step.do == "end_round" for step in steps)
        self.round: int = waits + (parent.round if parent else 0)
        self.depth: int = len(steps) + (parent.depth if parent else 0)
        self.discount: float = ROUND**waits * STEP ** (len(steps) - waits) * (parent.discount if parent else 1)
        shares = [belief.count() / belief.scale for belief in beliefs]
        self.chance = sum(shares)
        self.world: World = beliefs[shares.index(max(shares))].world
        self.token = self.world.tokens[name]
        x, y, _ = self.token.creature.space
        self.square = y * self.world.board.width + x
        # The chance of being unnoticed with each standing total.
        self.totals: dict[int, float] = {}
        for belief, share in zip(beliefs, shares, strict=True):
            standing, subject = belief.world.tokens[name].standing, belief.subjects.get(name)
            if standing and subject:
                bonus, weights = standing.base + sum(m.value for m in standing.modifiers), subject.by_face()
                whole = sum(weights)
                for face, weight in zip(FACES, weights, strict=True):
                    if weight:
                        total = bonus + face * standing.rolled
                        self.totals[total] = self.totals.get(total, 0) + share * (weight / whole)
        # Filled in by the search.
        self.unlocked = self.excused = False
        self.opened: tuple[Door, ...] = ()
        self.hope = 0.0
        self._options: list[tuple[float, float, int, Option]] | None = None
        self._order = count()

    def face(self, outlook: Outlook, mode: Mode) -> None:
        """Take up an outlook, which sets the most that any route through this node can be worth."""
        self.outlook, self.mode = outlook, mode
        self.tail = self.at_least(outlook.levels)
        self.first_hope = self.hope = float(
            self._worth(outlook.value(self.round, mode, self.unlocked)[:, [self.square]])[0]
        )

    def at_least(self, levels: Array) -> Array:
        """The chance of being unnoticed with a total at each level or above. The first level takes in everything."""
        if self.excused or not self.totals:
            return np.full(len(levels), self.chance)
        totals, chances = np.array(list(self.totals.items())).T
        tail: Array = (totals >= levels[:, None]) @ chances
        tail[0] = self.chance
        return tail

    def _worth(self, hopes: Array) -> Array:
        return np.asarray((hopes * self.tail[: len(hopes), None]).max(axis=0) * self.discount)

    def script(self) -> list[Step]:
        chain, node = [], self
        while node.parent is not None:
            chain.append(node.steps)
            node = node.parent
        return [step for steps in reversed(chain) for step in steps]

    def pop(self, above: float) -> tuple[Option | None, int]:
        """The most hopeful step not yet tried, if its bound is above this. Also the number of paths weighed for it."""
        if self._options is None:
            self._options = []
            for bound, option in self._first_options():
                self._push(bound, option)
        weighed = 0
        while self._options and -self._options[0][0] > above:
            option = heapq.heappop(self._options)[-1]
            if option.gait is None or option.path is not None:
                self.hope = min(self.hope, -self._options[0][0]) if self._options else 0
                return option, weighed
            weighed += self._add_paths(option.gait)
        self.hope = min(self.hope, -self._options[0][0]) if self._options else 0
        return None, weighed

    def _push(self, bound: float, option: Option) -> None:
        if bound > 0 and self._options is not None:
            # Of equal steps the shortest comes first, and waiting last.
            length = len(option.path or ()) if option.gait else math.inf
            if option.gait and self.outlook.in_pieces(self.mode):
                # The tables cannot tell one long move from many short ones.
                length = -(length or option.gait.squares)
            entry = (-rounded(min(bound, self.hope)), length, next(self._order), option._replace(bound=bound))
            heapq.heappush(self._options, entry)

    def _first_options(self) -> Iterator[tuple[float, Option]]:
        outlook, here, board = self.outlook, np.array([self.square]), self.world.board
        yield self._worth(outlook.waiting(self.round, self.mode, self.unlocked, here))[0], Option(None)
        for gait in self.mode.gaits:
            if gait.do == "hide" and outlook.strict and not outlook.levelled and not self.mode.starting:
                # One more roll can pay only against a patrol, which a scout does not weigh.
                continue
            doors = doors_by(board, self.token.creature.space) if gait.do == "open" else [None]
            if doors:
                near = within(board, self.square, gait.squares)
                bound = self._worth(outlook.ending(self.round, gait, self.unlocked, near)).max()
                yield from ((bound, Option(gait, None if gait.squares else (), door)) for door in doors)

    def _add_paths(self, gait: Gait) -> int:
        outlook, now = self.outlook, self.outlook.forecast.rounds[self.round]
        paths, needs = paths_from(outlook, now, self.world.board, self.square, gait, self.mode.starting)
        if not paths:
            return 0
        ends = np.array([path.squares[-1] for path in paths])
        bounds, shares = self._worth(outlook.ending(self.round, gait, self.unlocked, ends)), np.ones(len(paths))
        if gait.check is None and needs:
            passed = outlook.passes(np.array([path.dangers[0] for path in paths]) + gait.then.drag)
            bounds = self._worth(outlook.after(self.round, gait, self.unlocked, ends) * passed)
        if (check := gait.check) is not None:
            shares = _shares(outlook, paths, needs, check) if needs else outlook.chance(now.hazard, check)[ends]
            rest = outlook.after(self.round, gait, self.unlocked, ends)[-1]
            bounds = np.minimum(bounds, shares * rest * self.chance * self.discount)
        for path, bound, share in zip(paths, bounds.tolist(), shares.tolist(), strict=True):
            self._push(bound, Option(gait, path.squares, None, share))
        return len(paths)

    def steps_for(self, option: Option) -> list[Step]:
        gait, who, board = option.gait, (self.name,), self.world.board
        if gait is None:
            # Haste wears off only when a turn starts, so a hider that waits takes an empty one.
            turn = self.token.turn
            idle = not turn.open and turn.round != self.world.round and self.outlook.gaits.spent(turn, True, False).drag
            return [Step("end_turn", who), END_ROUND] if idle else [END_ROUND]
        if option.door is not None:
            return [Step("open", who, at=_handle(board, option.door), reroll=gait.reroll)]
        if not option.path:
            return [Step("hide", who)]
        path = tuple((square % board.width, square // board.width) for square in option.path)
        return [Step("sneak", who, path=path, pace=gait.pace, reroll=gait.reroll)]


def rounded(worth: float) -> float:
    """Without the noise of floating point, so that equal hopes compare equal."""
    return float(f"{worth:.13e}")


def _shares(outlook: Outlook, paths: Sequence[Path], needs: int, check: Roll) -> Array:
    """The chance of a check made for a whole path, each foe judging it at its own best square."""
    worst = np.array([path.dangers[:needs] for path in paths])
    if not outlook.checked:
        return np.ones(len(paths))
    if outlook.rolling:
        return check.mean(check.beats_rolls(worst).prod(axis=1))
    return check.reaches(worst[:, 0])


def _handle(board: Board, door: Door) -> Square | Point:
    """How a step names a door: by a square if no other door touches that, and otherwise by its middle."""
    for square in board.squares_of(door):
        if board.doors_at(square) == [door]:
            return square
    start, end = door
    if isinstance(start, int) or isinstance(end, int):
        return board.squares_of(door)[0]
    return (start[0] + end[0]) / 2 + 0.001, (start[1] + end[1]) / 2 + 0.001
