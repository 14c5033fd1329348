"""Setting up a search for a route, and saying what it found."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from unseen.analysis.beliefs import Belief
from unseen.analysis.case import Case
from unseen.analysis.counting import Count, TooCoupled, Untracked
from unseen.analysis.heatmap import free_squares
from unseen.analysis.odds import Chance, counted, unnoticed
from unseen.analysis.route.doorways import by_doors
from unseen.analysis.route.gaits import Gaits
from unseen.analysis.route.hazards import Forecast
from unseen.analysis.route.nodes import Node
from unseen.analysis.route.outlook import Outlook
from unseen.analysis.route.search import Search
from unseen.board import Ground
from unseen.engine.courses import square_text
from unseen.engine.patrols import on_patrol
from unseen.engine.play import State, play, start
from unseen.engine.world import World
from unseen.model.distance import FEET_PER_SQUARE
from unseen.model.errors import BadInput
from unseen.model.map import Door, Space, Square
from unseen.model.scene import Scene
from unseen.model.step import Step
from unseen.rules.facts import Pair
from unseen.rules.memory import Memory
from unseen.rules.ruleset import Ruleset
from unseen.rulesets import ruleset_for

MOST_ROUNDS = 200
# Squares times rounds.
LARGEST = 2_000_000
# Up to this many squares times foes, a scene is small: it gets the work to prove its route, and tables for each door.
SMALL = 1200
SMALL_WORK, LARGE_WORK = 400_000, 1_000
# A bound this close to the route's chance differs from it only by the discounts for time.
PROVED = 1 + 1e-7


class Route(Struct, frozen=True):
    """`unnoticed` is the chance for everything played so far and the route together."""

    script: tuple[Step, ...]
    unnoticed: Chance
    # Whether no script of sneaks, hides, doors and waits does better. Either way none beats `at_most`.
    optimal: bool
    at_most: float
    # Why there is no route, if there is none.
    unreachable: str | None = None

    @property
    def rounds(self) -> int:
        return 1 + sum(step.do == "end_round" for step in self.script)


class Progress(NamedTuple):
    work: int
    best: float
    at_most: float


Report = Callable[[Progress], None]


def route(
    scene: Scene,
    who: str,
    to: Square,
    *,
    rounds: int = 20,
    rules: str | None = None,
    effort: int = 1,
    progress: Report | None = None,
) -> Route:
    """From the end of the scene's script, within `rounds` rounds counting the one in progress.

    The search stops on a count of work, which `effort` multiplies, so the same scene always gives the same route.
    """
    return _Plan(ruleset_for(scene, rules), scene, scene.script, who, to, rounds).find(effort, progress)


def route_from(rules: Ruleset, state: State, who: str, goal: Square, rounds: int = 20, effort: int = 1) -> Route:
    """The same in a game under way."""
    return _Plan(rules, state, (), who, goal, rounds).find(effort, None)


class _Plan:
    def __init__(
        self, rules: Ruleset, start: Scene | State, script: Sequence[Step], who: str, goal: Square, rounds: int
    ):
        self.rules, self.start, self.script, self.goal, self.rounds = rules, start, tuple(script), goal, rounds
        self.name = Case(rules, start, script, [who]).one_name()
        if not 1 <= rounds <= MOST_ROUNDS:
            raise BadInput(f"the number of rounds must be from 1 to {MOST_ROUNDS}, not {rounds}.")
        # With a step of the hider's to come, its odds count from then if it has taken none so far.
        self.case = Case(rules, start, [*script, Step("end_turn", (self.name,))], [self.name])

    def find(self, effort: int, progress: Report | None) -> Route:
        played = self._played()
        if why := _obstacle(self.rules, played.world, self.name, self.goal, self.rounds):
            return Route((), Chance(Fraction(0)), True, 0, why)
        if played.world.tokens[self.name].creature.at == self.goal:
            return self._scored([], None)
        also: list[Pair] = []
        while True:
            try:
                return self._search(played, also, effort, progress)
            except Untracked as more:
                also += more.pairs

    def _played(self) -> State:
        state = start(self.rules, self.start, 0) if isinstance(self.start, Scene) else self.start
        for step in self.script:
            state = play(self.rules, state, step).after
        return state

    def _search(self, played: State, also: list[Pair], effort: int, progress: Report | None) -> Route:
        world, pairs = played.world, self.case.pairs()
        sleepers = [token.name for token in world.in_play() if "asleep" in token.creature.traits]
        also = [*also, *((sleeper, foe) for sleeper in sleepers for foe in world.foes(sleeper))]
        try:
            counter, history = counted(self.case, pairs, Memory.has_noticed, also)
            beliefs = history[-2]
            certain = (
                len({tuple(token.creature.at for token in belief.world.tokens.values()) for belief in beliefs}) <= 1
            )
        except TooCoupled:
            counter = Count([*pairs, *also], Memory.has_noticed, pairs)
            beliefs, certain = [counter.belief(played)], False
        search = self._best(counter, beliefs, effort, progress) if beliefs and pairs else None
        bound = 1.0 if not certain else search.bound if search else 0 if pairs else 1
        if search is None or search.best is None:
            # No way is safe, or none is in danger: take the quickest.
            counter = Count(also, Memory.has_noticed, ())
            search = self._best(counter, [counter.belief(played)], 1, None)
        if search.best is None:
            return Route(
                (), Chance(Fraction(0)), True, 0, _too_far(self.rules, world, self.name, self.goal, self.rounds)
            )
        return self._scored(search.best.script(), bound)

    def _scored(self, steps: list[Step], bound: float | None) -> Route:
        chance = unnoticed(Case(self.rules, self.start, [*self.script, *steps], [self.name]))
        proved = bound is None or (chance.exact and bound <= float(chance.value) * PROVED)
        return Route(
            tuple(steps), chance, proved, float(chance.value) if proved or bound is None else min(bound * PROVED, 1)
        )

    def _best(self, counter: Count, beliefs: list[Belief], effort: int, progress: Report | None) -> Search:
        rules, name = self.rules, self.name

        def new_root() -> Node:
            root = Node(None, (), beliefs, name)
            root.acted, root.excused = self.case.firsts[name] < len(self.script), excused
            return root

        excused = False
        first = new_root()
        world, creature = first.world, first.token.creature
        memories = _best_memories(beliefs, name) if counter.stake else {}
        gaits = Gaits(rules, world.setting, creature, bool((world.board.ground & Ground.NOISY.value).any()))
        search = Search(
            rules, counter, gaits, name, lambda s: progress and progress(Progress(s.work, s.worth, bound(s)))
        )
        mode = search.mode(first)
        gaits.fresh(True, False), gaits.fresh(mode.hiding, mode.starting)

        @cache
        def forecast(opened: frozenset[Door]) -> Forecast:
            return Forecast(rules, replace(world, swung=world.swung ^ opened), name, memories, self.rounds)

        # A total that was stated, and that a foe counts as having failed against, is safe until something changes.
        needs = forecast(frozenset()).rounds[0].hazard.need
        excused = (
            rules.options["observers"] == "passive"
            and min(first.totals, default=np.inf) < needs[first.square] + mode.drag
        )
        totals = range(min(first.totals, default=0), max(first.totals, default=-1) + 1 + 100 * excused)
        size = world.board.width * world.board.height * max(len(memories), 1)
        small = size <= SMALL

        @cache
        def outlook(opened: frozenset[Door], strict: bool, checked: bool) -> Outlook:
            search.work += size * self.rounds // 10 if opened else 0
            return Outlook(forecast(opened), gaits, self.goal, totals, strict=strict, checked=checked)

        def run(strict: bool, checked: bool, work: int, unlocked: bool = False) -> None:
            root = new_root()
            root.unlocked = unlocked
            search.run(
                root, lambda opened: (outlook(opened if small else frozenset(), strict, checked), not small), work
            )
            outlook.cache_clear()

        work = effort * (SMALL_WORK if small else max(LARGE_WORK, SMALL_WORK * SMALL // size // 16))
        doors, checked = bool(len(by_doors(world.board, creature.span))), not rules.options["exploring"]
        guiding = doors or not checked
        bound: Callable[[Search], float] = lambda s: first.chance if guiding else s.bound  # noqa: E731
        if guiding:
            # Tables that are nearer the truth find a good route sooner, though they prove nothing.
            run(True, True, min(work, LARGE_WORK) if small else work)
            guiding, search.bound = False, first.chance
        if search.worth * PROVED < first.chance or small:
            run(False, checked, work if small or not doors else 0, unlocked=doors and not small)
        return search


def _best_memories(beliefs: list[Belief], name: str) -> dict[str, Memory]:
    """For each foe, what is certain to be against the hider, and whatever may be for it."""
    found = {}
    for foe in beliefs[0].subjects[name].minds:
        possible = [memory for belief in beliefs for memory in belief.subjects[name].minds[foe]]
        distracted = frozenset[str]().union(*(memory.distracted_by for memory in possible))
        found[foe] = Memory(
            "suspects" if all(memory.aware for memory in possible) else "unaware", distracted_by=distracted
        )
    return found


def _obstacle(rules: Ruleset, world: World, name: str, goal: Square, rounds: int) -> str | None:
    """Why no route could reach the goal, however long it took."""
    if world.setting.map is None:
        raise BadInput("a route needs a map, and this scene has none.")
    board, at = world.board, square_text(goal)
    if not (0 <= goal[0] < board.width and 0 <= goal[1] < board.height):
        raise BadInput(f"{at} is off the map, which runs from [0, 0] to [{board.width - 1}, {board.height - 1}].")
    if board.width * board.height * rounds > LARGEST:
        raise BadInput(
            f"on a map of this size a route can take at most {LARGEST // (board.width * board.height)} rounds."
        )
    creature = world.tokens[name].creature if name in world.tokens else None
    if creature is None or creature.offstage or not creature.awake:
        return f"{name} is {'not in play' if creature is None or creature.offstage else 'not awake'}"
    if creature.at == goal:
        return None
    if _way(rules, world, name, goal) is None:
        return (
            f"walls cut {at} off from {name}"
            if board.can_stand(Space(*goal, creature.span))
            else f"{name} cannot stand at {at}"
        )
    staying = {other: token for other, token in world.tokens.items() if not on_patrol(token)}
    if not free_squares(rules, replace(world, tokens=staying), creature)[goal[1], goal[0]] and board.can_stand(
        Space(*goal, creature.span)
    ):
        return f"someone is standing at {at}"
    return None


def _way(
    rules: Ruleset, world: World, name: str, goal: Square, avoid: Sequence[Square] = ()
) -> tuple[Square, ...] | None:
    creature = world.tokens[name].creature
    return world.board.way(
        creature.space, goal, rules.game.diagonals, avoid=avoid, flying="flying" in creature.traits, through_doors=True
    )


def _too_far(rules: Ruleset, world: World, name: str, goal: Square, rounds: int) -> str:
    foes = [
        world.tokens[foe].creature.space for foe in world.foes(name) if "down" not in world.tokens[foe].creature.traits
    ]
    taken = [(x + dx, y + dy) for x, y, span in foes for dx in range(span) for dy in range(span)]
    way = _way(rules, world, name, goal, taken)
    if way is None:
        return f"a foe blocks every way to {square_text(goal)}"
    allowed = f"{rounds} round{'s' * (rounds > 1)}"
    return f"{square_text(goal)} is {len(way) * FEET_PER_SQUARE} ft or more away, too far to sneak in {allowed}"
