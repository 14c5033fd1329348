"""Branch and bound over whole actions: plunge along the most hopeful steps, then try whatever could still do better."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

import numpy as np

from unseen.analysis.beliefs import Belief
from unseen.analysis.case import guarded_pairs
from unseen.analysis.counting import Count, TooCoupled
from unseen.analysis.fields import Array
from unseen.analysis.route.gaits import Gaits, Mode
from unseen.analysis.route.nodes import Node, Option, rounded
from unseen.analysis.route.outlook import STEP, Outlook
from unseen.analysis.traces import Recordings
from unseen.model.map import Door
from unseen.rules.memory import Memory
from unseen.rules.ruleset import Ruleset

# How many living steps a plunge tries at each node before it settles for the best of them.
BREADTH = 4
# Worths closer than this are equal: it is less than one step's discount, and more than the noise in the sums.
CLOSE = 1 + 3e-13
# A unit of work is about one foe's look at one step. Paths and beliefs are cheaper.
PATHS_TO_A_UNIT, BELIEFS_TO_A_WORLD = 5, 10
STEP_WORK = 3
LETDOWN = 40
STEPS_TO_A_ROUND, POLISH = 60, 2_000

# The outlook once the hider has opened these doors, and whether it leaves them for `unlocked` to stand for.
Outlooks = Callable[[frozenset[Door]], tuple[Outlook, bool]]
Label = tuple[int, float, Array]


class Search:
    def __init__(self, rules: Ruleset, counter: Count, gaits: Gaits, name: str) -> None:
        self._rules, self._counter, self._gaits, self._name = rules, counter, gaits, name
        self._follows = {name, *(subject for _, subject in counter.pairs)}
        self.best: Node | None = None
        self.work = 0
        # How far steps fell short of their bounds in the last run, by the door opened most recently before them.
        self.letdowns: defaultdict[Door | None, float] = defaultdict(float)
        # The most that a route not yet ruled out can be worth, as of the last run.
        self.bound = 1.0

    @property
    def worth(self) -> float:
        return self.best.chance * self.best.discount if self.best else 0

    def run(self, root: Node, outlooks: Outlooks, work: int, patience: int) -> Iterator[None]:
        """Go on until nothing can beat the best route, or for this much `work`. A first route gets `patience` more.

        It yields after each plunge.
        """
        self._outlooks, self._labels = outlooks, dict[object, list[Label]]()
        self._open: list[tuple[float, int, int, Node]] = []
        self._order, self._abandoned = count(), 0.0
        self.letdowns.clear()
        self._face(root)
        self._scouting = root.outlook.strict
        self._keep(root)
        forecast = root.outlook.forecast
        keeps = any(gait.roll is None for mode in self._gaits.modes if mode.hiding for gait in mode.gaits)
        # With no patrols and a new check for every action, a standing total never matters again.
        self._timed = forecast.patrolled
        self._carries = self._rules.total_stands and (self._timed or keeps or not root.outlook.checked)
        stop = self.work + work + (0 if self.best else patience)
        while self._open and -self._open[0][0] > self.worth * CLOSE and self.work < stop:
            found = self.best is not None
            self._plunge(heapq.heappop(self._open)[-1], stop)
            if self.best is None and self._let_down():
                stop = self.work
            if self._open and -self._open[0][0] * STEP**STEPS_TO_A_ROUND < self.worth:
                # Nothing is left to gain but a step or two.
                stop = min(stop, self.work + POLISH)
            if self.best and not found:
                stop = min(stop, self.work + work)
            self.bound = max(-self._open[0][0] if self._open else 0, self.worth, self._abandoned)
            yield
        self.bound = max(-self._open[0][0] if self._open else 0, self.worth, self._abandoned)

    def _plunge(self, node: Node | None, stop: int) -> None:
        while node is not None:
            children: list[Node] = []
            while len(children) < BREADTH and self.work < stop and not self._let_down():
                above = max([self.worth, *(child.hope for child in children)]) * CLOSE
                option, weighed = node.pop(above)
                self.work += weighed // PATHS_TO_A_UNIT
                if option is None:
                    break
                try:
                    if child := self._take(node, option):
                        children.append(child)
                except TooCoupled:
                    self._abandoned = max(self._abandoned, option.bound)
            following = max(children, key=lambda child: child.hope, default=None)
            for waiting in (node, *children):
                if waiting is not following:
                    self._keep(waiting)
            node = following

    def _let_down(self) -> bool:
        """A scout with no route yet has met a door that it had better do without."""
        scouting = self._scouting and self.best is None
        return scouting and any(door and letdown > LETDOWN for door, letdown in self.letdowns.items())

    def _keep(self, node: Node) -> None:
        if node.hope > self.worth * CLOSE:
            heapq.heappush(self._open, (-rounded(node.hope), -node.depth, next(self._order), node))

    def _take(self, node: Node, option: Option) -> Node | None:
        """The node that a step really leads to, unless that is lost, no better than a known one, or the goal."""
        if self._foregone(node, option):
            return None
        steps, beliefs, acted = node.steps_for(option), node.beliefs, node.acted
        for step in steps:
            acted = acted or bool(step.who)
            guarded = partial(guarded_pairs, [self._name] if acted else [])
            worlds = len({id(belief.world) for belief in beliefs})
            self.work += (STEP_WORK + len(self._counter.pairs)) * (worlds + len(beliefs) // BELIEFS_TO_A_WORLD)
            beliefs = self._counter.step(beliefs, Recordings(self._rules, step, self._follows), guarded)
        door = option.door or next(reversed(node.opened), None)
        if not beliefs:
            self.letdowns[door] += 1
            return None
        child = Node(node, steps, beliefs, self._name, acted)
        before, after = node.token.turn, child.token.turn
        if option.gait and (child.world == node.world or (before.open and after.number != before.number)):
            return None
        child.opened = (*node.opened, option.door) if option.door else node.opened
        child.excused = node.excused and child.token.standing == node.token.standing
        if child.square == node.outlook.goal:
            if child.chance * child.discount > self.worth * CLOSE:
                self.best = child
            return None
        self._face(child, node.outlook.unlocked_after(option.gait, node.unlocked) if option.gait else node.unlocked)
        self.letdowns[door] += max(1 - child.hope / min(option.bound, node.first_hope), 0)
        if child.hope <= self.worth * CLOSE or self._dominated(child):
            return None
        return child

    def _face(self, node: Node, unlocked: bool = False) -> None:
        outlook, stands_in = self._outlooks(frozenset(node.opened))
        node.unlocked = stands_in and (unlocked or node.unlocked)
        node.face(outlook, self.mode(node))

    def mode(self, node: Node) -> Mode:
        turn, hiding = node.token.turn, node.token.hiding
        starting = not hiding or (not node.acted and any(map(self._rules.noticed, _memories(node.beliefs, self._name))))
        if not turn.open and turn.round == node.world.round:
            return self._gaits.spent(turn, hiding, starting)
        return self._gaits.mode(turn, hiding, starting)

    # A node is dominated by another in the same situation that is no later and no worse off at any total.

    def _situation(self, node: Node) -> object | None:
        """All that matters to the future but the square, the mode and the totals. None if it is not certain."""
        minds = [mind for subject in node.beliefs[0].subjects.values() for mind in subject.minds.values()]
        memories: object
        if not self._rules.total_stands and all(belief.world is node.world for belief in node.beliefs):
            # Each check starts afresh, whatever a foe suspects.
            memories = tuple(frozenset((m.distracted_by, m.diverted) for m in mind) for mind in minds)
        elif len(node.beliefs) > 1 or any(len(mind) > 1 for mind in minds):
            return None
        else:
            unchecked = self._timed and node.outlook.rolling
            memories = tuple(
                (m.awareness, m.distracted_by, m.just_hid, m.diverted, m.kept_face, unchecked and m.compared is None)
                for mind in minds
                for m in mind
            )
        others = tuple(token.creature for token in node.world.tokens.values() if token.name != self._name)
        standing, turn = node.token.standing, node.token.turn
        # A hider that began its turn hidden and may cross the open is no worse off for having been watched.
        spared = not self._rules.total_stands or (self._gaits.crosses_open and (turn.began_hiding or not turn.open))
        watchers = (
            None if spared else (standing.watched_by if standing else None, turn.watched_at_start, turn.watched_by)
        )
        round = node.round if self._timed else None
        return round, node.world.swung, others, memories, watchers, node.acted, node.excused

    def _label(self, node: Node) -> Label:
        return node.round, node.discount, node.at_least(self._totals(node))

    def _totals(self, node: Node) -> Array:
        return node.outlook.totals if self._carries else node.outlook.levels[:1]

    def _dominated(self, node: Node) -> bool:
        if (situation := self._situation(node)) is None:
            return False
        label, known = self._label(node), self._labels.setdefault((node.square, node.mode, situation), [])
        if _beaten(label, known):
            return True
        known.append(label)
        return False

    def _foregone(self, node: Node, option: Option) -> bool:
        """Whether a move would be dominated even at its best, which saves playing it."""
        gait = option.gait
        if gait is None or not option.path or (self._timed and node.outlook.rolling):
            return False
        known = self._labels.get((option.path[-1], gait.then, self._situation(node)))
        if not known:
            return False
        totals = self._totals(node)
        if gait.roll is None:
            tail = node.at_least(totals)
        else:
            tail = node.chance * np.minimum(gait.roll.reaches(totals), option.share)
        return _beaten((node.round, node.discount * STEP, tail), known)


def _beaten(label: Label, known: list[Label]) -> bool:
    round, discount, tail = label
    worth = tail * discount
    return any(other[0] <= round and bool((other[2] * (other[1] * CLOSE) >= worth).all()) for other in known)


def _memories(beliefs: list[Belief], name: str) -> list[Memory]:
    subjects = [belief.subjects[name] for belief in beliefs if name in belief.subjects]
    return [memory for subject in subjects for mind in subject.minds.values() for memory in mind]
