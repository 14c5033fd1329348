"""What a sneak can do next in its turn, found by trying each step on the real procedure with nobody about."""

from collections.abc import Iterator
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from unseen.analysis.route.rolls import Roll, roll_of
from unseen.analysis.traces import Trace
from unseen.engine import procedure
from unseen.engine.courses import Course
from unseen.engine.deeds import deed_of
from unseen.engine.referee import Refusal
from unseen.engine.stage import Stage
from unseen.engine.world import World
from unseen.model.creature import Creature
from unseen.model.scene import Setting
from unseen.model.step import Pace, Step
from unseen.rules.contest import total
from unseen.rules.facts import Effort, Moment, Watch
from unseen.rules.memory import STRANGER
from unseen.rules.ruleset import Ruleset
from unseen.rules.token import Standing, Token, Turn
from unseen.rules.view import View

PACES: tuple[Pace, ...] = ("walk", "step", "run")
# Stands for any standing total, so that a new one can be told from it.
ANY_TOTAL = Standing(-(10**6))


class Gait(Struct, frozen=True):
    """All the moves that the rules treat alike, or else a hide or the opening of a door."""

    do: str
    pace: Pace
    reroll: bool
    # The most squares that it enters, and the most that they cost.
    squares: int
    cost: int
    on_noisy_ground: bool
    # None if the standing total stays.
    roll: Roll | None
    then: "Mode"

    @property
    def check(self) -> Roll | None:
        """The roll as foes meet it, with the haste that the gait leaves."""
        return self.roll and self.roll.lowered(self.then.drag)


class Mode(Struct, frozen=True, eq=False):
    """A point in a turn. Those with the same gaits ahead of them are one object."""

    gaits: tuple[Gait, ...]
    # What the hider's haste so far adds to every observer's lead.
    drag: int
    hiding: bool
    # It has yet to lose some foe, so what it shows of itself on the way does not matter.
    starting: bool


def _nobody() -> Trace:
    """A referee that follows no one."""
    return Trace((), (), lambda *_: False)


class Gaits:
    def __init__(self, rules: Ruleset, setting: Setting, creature: Creature, noisy_ground: bool) -> None:
        self._rules, self._setting = rules, replace(setting, map=None, turns="open")
        self._creature = replace(creature, at=None, carries=None)
        self._grounds = (False, True) if noisy_ground else (False,)
        self._by_turn: dict[tuple[object, ...], Mode] = {}
        self._by_future: dict[tuple[object, ...], Mode] = {}
        self._rested = self._lead(Turn())
        self.crosses_open = rules.spares(self._watch(Turn(open=True, began_hiding=True)), STRANGER)

    @property
    def modes(self) -> list[Mode]:
        return list(self._by_future.values())

    def fresh(self, hiding: bool, starting: bool) -> Mode:
        return self.mode(Turn(), hiding, starting)

    def spent(self, turn: Turn, hiding: bool, starting: bool) -> Mode:
        """For a creature that has had its turn this round."""
        return self._one(Mode((), self._lead(turn) - self._rested, hiding, starting))

    def mode(self, turn: Turn, hiding: bool, starting: bool) -> Mode:
        drag = self._lead(turn) - self._rested if turn.open else 0
        free = frozenset(deed for deed in turn.done if deed[1] in ("free", "step"))
        # Where movement is a budget, any action spent on it adds to that.
        spent = (turn.walked, turn.done - free) if self._rules.game.splits_movement else free
        key = (turn.open, turn.left, spent, turn.moved, turn.after_diversion, drag, hiding, starting)
        if key not in self._by_turn:
            token = Token(self._creature, 0, ANY_TOTAL if hiding else None, turn if turn.open else Turn())
            self._by_turn[key] = self._one(Mode(tuple(self._gaits(token, starting)), drag, hiding, starting))
        return self._by_turn[key]

    def _one(self, mode: Mode) -> Mode:
        return self._by_future.setdefault((mode.gaits, mode.drag, mode.hiding, mode.starting), mode)

    def _gaits(self, token: Token, starting: bool) -> Iterator[Gait]:
        who = (token.name,)
        # In some games only a check of its own keeps a door from ending the hiding.
        for steps in ([Step("hide", who)], [Step("open", who), Step("open", who, reroll=True)]):
            for step in steps:
                if result := self._try(token, step, starting):
                    yield Gait(step.do, "walk", step.reroll, 0, 0, False, *result)
                    break
        found: dict[tuple[object, ...], Gait] = {}
        for pace in PACES:
            for noisy in self._grounds:
                for gait in self._moves(token, pace, False, noisy, starting):
                    # Where noisy ground changes nothing, the gait that may cross it replaces the other.
                    found[pace, gait.squares, gait.roll, gait.then] = gait
                if any(gait.roll is None and gait.pace == pace for gait in found.values()):
                    for gait in self._moves(token, pace, True, noisy, starting):
                        if (
                            known := found.get(key := (pace, gait.squares, gait.roll, gait.then))
                        ) is None or known.reroll:
                            found[key] = gait
        yield from found.values()

    def _moves(self, token: Token, pace: Pace, reroll: bool, noisy: bool, starting: bool) -> Iterator[Gait]:
        step = Step("sneak", (token.name,), pace=pace, reroll=reroll, ground="noisy" if noisy else None)
        longest: dict[tuple[Roll | None, Mode], int] = {}
        for squares in count(1):
            if not (result := self._try(token, replace(step, squares=squares), starting)):
                break
            longest[result] = squares
        farthest = max(longest.values(), default=0)
        for result, squares in longest.items():
            # Some games go by the squares entered and others by what they cost, which difficult ground tells apart.
            by_squares = self._effort(token, step, squares, squares) == self._effort(token, step, squares, farthest)
            yield Gait("sneak", pace, reroll, squares, farthest if by_squares else squares, noisy, *result)

    def _effort(self, token: Token, step: Step, squares: int, cost: int) -> Effort:
        stage = Stage(self._rules, World(self._setting, {token.name: token}), _nobody())
        return self._rules.effort(deed_of(stage, token.name, "sneak", step, Course((), squares, cost, squares)))

    def _try(self, token: Token, step: Step, starting: bool) -> tuple[Roll | None, Mode] | None:
        """The check and the mode after it, unless the step is refused, reveals, or takes another turn."""
        world = World(self._setting, {token.name: token})
        try:
            after = procedure.resolve(self._rules, world, step, _nobody()).tokens[token.name]
        except Refusal:
            return None
        standing = after.standing
        if (token.turn.open and after.turn.number != token.turn.number) or (
            standing is None and (token.hiding or step.do != "open")
        ):
            return None
        roll = None if standing is None or standing.base == ANY_TOTAL.base else roll_of(self._rules, standing)
        if roll is None and step.do == "hide":
            return None
        return roll, self.mode(after.turn, standing is not None, starting and roll is None)

    def _watch(self, turn: Turn) -> Watch:
        view = View("normal")
        hider = Token(self._creature, 0, ANY_TOTAL, turn)
        return Watch(Token(Creature("", "")), hider, Moment(self._setting, 1, {}), view, 0, (view,), (0,))

    def _lead(self, turn: Turn) -> int:
        watch = self._watch(turn)
        stealth, perception = self._rules.modifiers(watch, watch.now, STRANGER, "reactive")
        return total(perception) - total(stealth)
