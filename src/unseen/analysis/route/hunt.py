"""Which tables a search goes by, and for how much work."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from unseen.analysis.beliefs import Belief
from unseen.analysis.counting import Count
from unseen.analysis.route.doorways import by_doors
from unseen.analysis.route.gaits import Gaits
from unseen.analysis.route.hazards import Forecast
from unseen.analysis.route.nodes import Node
from unseen.analysis.route.outlook import Outlook
from unseen.analysis.route.search import Search
from unseen.board import Ground
from unseen.model.map import Door, Square
from unseen.rules.memory import Memory
from unseen.rules.ruleset import Ruleset

# Up to this many squares times foes, a scene is small: it gets the work to prove its route, and tables for each door.
SMALL = 1200
SMALL_WORK, LEAST_WORK = 400_000, 400
# More work for finding a first route, and how many doors may be given up on.
PATIENCE, RETRIES = 15_000, 8
# A bound this close to a route's chance differs from it only by the discounts for time.
PROVED = 1 + 1e-7


class Progress(NamedTuple):
    work: int
    best: float
    at_most: float


Report = Callable[[Progress], None]


class Hunt:
    """`acted` says whether the hider has taken a step already, so that being noticed counts from now."""

    def __init__(
        self, rules: Ruleset, counter: Count, beliefs: list[Belief], name: str, acted: bool, goal: Square, rounds: int
    ) -> None:
        self._rules, self._name, self._goal, self._rounds = rules, name, goal, rounds
        self._root = partial(Node, None, (), beliefs, name, acted)
        root = self._root()
        self._world, self._chance, creature = root.world, root.chance, root.token.creature
        board = root.world.board
        self._memories = _best_memories(beliefs, name) if name in beliefs[0].subjects else {}
        self._gaits = Gaits(rules, root.world.setting, creature, bool((board.ground & Ground.NOISY.value).any()))
        self._search = Search(rules, counter, self._gaits, name)
        self._size = board.width * board.height * max(len(self._memories), 1)
        self._doors = len(by_doors(board, creature.span)) > 0
        self._forecasts: dict[frozenset[Door], Forecast] = {}
        self._outlooks: dict[frozenset[Door], Outlook] = {}

        # Every mode has to be known before an outlook picks its levels.
        mode = self._search.mode(root)
        self._gaits.fresh(mode.hiding, mode.starting)
        self._gaits.fresh(hiding=True, starting=False)
        # A stated total that a foe only counts as having failed against is safe until something changes.
        need = self._forecast(frozenset()).rounds[0].hazard.need[root.square] + mode.drag
        self._excused = (
            rules.total_stands
            and rules.options["observers"] == "passive"
            and any(total < need for total in root.totals)
        )
        self._totals = range(min(root.totals, default=0), max(root.totals, default=-1) + 1 + 100 * self._excused)

    def run(self, effort: int, report: Report | None) -> tuple[Node | None, float]:
        """The best route found, and the most that any route can be worth."""
        search, small = self._search, self._size <= SMALL
        work = effort * (SMALL_WORK if small else max(LEAST_WORK, SMALL_WORK * SMALL // self._size // 20))
        checked, bound = not self._rules.options["exploring"], self._chance
        if self._doors or not checked:
            self._scout(LEAST_WORK if small else work, effort, report)
            if search.worth * PROVED >= bound and not small:
                return search.best, bound
        glance = self._doors and not small
        self._pass(False, checked, 0 if glance else work, LEAST_WORK if glance else effort * PATIENCE, report)
        return search.best, search.bound

    def _scout(self, work: int, effort: int, report: Report | None) -> None:
        """Tables that are nearer the truth find a good route sooner, though they prove nothing.

        They do not foresee the light and eyes behind a door. When that spoils their route, try again without the door.
        """
        search, shunned = self._search, list[Door]()
        for retry in range(effort * RETRIES):
            hope = self._pass(True, True, work, effort * PATIENCE, report, shunned)
            doors = {door: letdown for door, letdown in search.letdowns.items() if door and letdown >= 0.5}
            if not doors or search.worth >= hope / 2 or (search.best and retry + 1 >= effort):
                return
            shunned.append(max(doors, key=doors.__getitem__))

    def _pass(
        self, strict: bool, checked: bool, work: int, patience: int, report: Report | None, shunned: Sequence[Door] = ()
    ) -> float:
        """Returns what its tables hoped for."""
        search, small, root = self._search, self._size <= SMALL, self._root()
        root.excused = self._excused
        # On a large map, one set of tables with every door taken as open gives the bound.
        root.unlocked = self._doors and not small and not strict
        self._outlooks.clear()

        def outlooks(opened: frozenset[Door]) -> tuple[Outlook, bool]:
            opened = opened if small else frozenset()
            if opened not in self._outlooks:
                search.work += self._size * self._rounds // 10 if opened else 0
                forecast = self._forecast(opened)
                self._outlooks[opened] = Outlook(
                    forecast,
                    self._gaits,
                    self._goal,
                    self._totals,
                    strict=strict,
                    checked=checked,
                    rough=not small,
                    shunned=shunned,
                )
            return self._outlooks[opened], not small

        for _ in search.run(root, outlooks, work, patience):
            if report:
                report(Progress(search.work, search.worth, self._chance if strict else search.bound))
        return root.first_hope

    def _forecast(self, opened: frozenset[Door]) -> Forecast:
        if opened not in self._forecasts:
            world = replace(self._world, swung=self._world.swung ^ opened)
            self._forecasts[opened] = Forecast(self._rules, world, self._name, self._memories, self._rounds)
        return self._forecasts[opened]


def _best_memories(beliefs: list[Belief], name: str) -> dict[str, Memory]:
    """For each foe, what is certain to be against the hider, and whatever may be for it."""
    found = {}
    for foe in beliefs[0].subjects[name].minds:
        possible = [memory for belief in beliefs for memory in belief.subjects[name].minds[foe]]
        distracted = frozenset[str]().union(*(memory.distracted_by for memory in possible))
        aware = all(memory.aware for memory in possible)
        found[foe] = Memory("suspects" if aware else "unaware", distracted_by=distracted)
    return found
