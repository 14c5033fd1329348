"""What threatens a hider on each square, round by round, as the patrols go their way.

These tables steer the search and bound it, so they may err only in a route's favour. The real procedure scores it.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from unseen.analysis.case import guarded_pairs
from unseen.analysis.fields import Array, field_of
from unseen.analysis.heatmap import free_squares
from unseen.analysis.route.rolls import NO_CHECK, Roll
from unseen.engine import doors
from unseen.engine.events import Moved, Swung
from unseen.engine.lighting import Lighting, lighting
from unseen.engine.patrols import on_patrol
from unseen.engine.play import State, play
from unseen.engine.world import World
from unseen.model.awareness import AWARENESS
from unseen.model.creature import Creature, Senses
from unseen.model.map import Space
from unseen.model.step import Step
from unseen.rules import checks
from unseen.rules.contest import FACES, total
from unseen.rules.facts import Moment, Watch
from unseen.rules.memory import STRANGER, Memory
from unseen.rules.ruleset import Ruleset
from unseen.rules.token import Standing, Token, Turn


class Threat(Struct, frozen=True):
    """One foe, for each of the `squares` that it can perceive.

    A passive score is beaten by a total of `need`. A roll is beaten on one face in 20 for each point above it.
    """

    squares: Array
    need: Array
    # What the foe has in its favour there, whether or not it could notice.
    lead: Array
    exposed: Array
    pinpointed: Array
    smelt: Array


class Hazard:
    """Some foes together. Arrays run over the flattened map."""

    def __init__(self, size: int, threats: Sequence[Threat]) -> None:
        self.threats = threats
        self.need = np.full(size, NO_CHECK, np.int16)
        self.exposed, self.fatal = np.zeros(size, bool), np.zeros(size, bool)
        for threat in threats:
            self.need[threat.squares] = np.maximum(self.need[threat.squares], threat.need)
            self.exposed[threat.squares[threat.exposed]] = True
            self.fatal[threat.squares[threat.pinpointed]] = True
        self._chances: dict[Roll, Array] = {}

    def past_rolls(self, roll: Roll) -> Array:
        """The chance that one Stealth check beats every foe's own roll."""
        if roll not in self._chances:
            near = np.flatnonzero(self.need > roll.harmless(rolling=True))
            row = np.empty(len(self.need), np.intp)
            row[near] = np.arange(len(near))
            by_face = np.ones((len(near), len(FACES)))
            for threat in self.threats:
                counts = threat.need > roll.harmless(rolling=True)
                by_face[row[threat.squares[counts]]] *= roll.beats_rolls(threat.need[counts])
            self._chances[roll] = np.ones(len(self.need))
            self._chances[roll][near] = roll.mean(by_face)
        return self._chances[roll]


class Round:
    """The world while the hider takes its turn, and what the patrols bring as the round ends."""

    def __init__(self, forecast: "Forecast", world: World, walk: Sequence[tuple[str, World]], first: bool) -> None:
        self._forecast, self.world, self._walk, self._first = forecast, world, walk, first

    @cached_property
    def hazard(self) -> Hazard:
        return self._forecast.hazard([(foe, self.world) for foe in self._forecast.foes], self._first)

    @cached_property
    def passing(self) -> Hazard:
        """A guard that walks into the hider finds it."""
        forecast = self._forecast
        hazard = forecast.hazard([step for step in self._walk if step[0] in forecast.foes], self._first)
        for name, world in self._walk:
            if name in forecast.foes:
                hazard.fatal |= forecast.touching(world.tokens[name].creature.space)
        return hazard

    @cached_property
    def foes_squares(self) -> Array:
        world, forecast = self.world, self._forecast
        taken = np.zeros(forecast.size, bool)
        for token in world.in_play():
            if token.creature.side != forecast.hider.creature.side and "down" not in token.creature.traits:
                taken |= forecast.touching(token.creature.space)
        return taken

    @cached_property
    def room(self) -> Array:
        """Where the hider can stop, taking closed doors as open."""
        forecast = self._forecast
        free = free_squares(forecast.rules, self.world, forecast.hider.creature)
        return np.asarray((free | ~self.world.board.standable(forecast.hider.creature.span)).ravel())


def _senseless(foe: Creature) -> bool:
    return "down" in foe.traits or (foe.traits >= {"blinded", "deafened"} and foe.senses == Senses())


class Forecast:
    """The rounds to come if the hider disturbs nothing. `rounds[0]` is the one in progress."""

    def __init__(self, rules: Ruleset, world: World, name: str, memories: dict[str, Memory], count: int) -> None:
        """`memories` are the best that each foe's can be. Foes without one are ignored."""
        self.rules, self._memories = rules, memories
        self.foes = [foe for foe in world.foes(name) if foe in memories and (foe, name) in guarded_pairs([name], world)]
        creature = world.tokens[name].creature
        self.hider = Token(creature, 0, Standing(0), Turn(open=True))
        self.width, self.size = world.board.width, world.board.width * world.board.height
        self.patrolled = any(on_patrol(token) for token in world.in_play() if token.name != name)
        self._threats: dict[tuple[object, ...], list[tuple[Threat, bytes]]] = {}
        # Only where the others walk matters here, and not who is hiding from whom.
        open_tokens = {other: replace(token, standing=None) for other, token in world.tokens.items()}
        away = replace(world, tokens=open_tokens).with_token(Token(replace(creature, offstage=True)))
        self.rounds = list(self._rounds(away, count))

    def _rounds(self, world: World, count: int) -> Iterator[Round]:
        still = None
        for index in range(count):
            if index and not self.patrolled:
                yield (still := still or Round(self, world, (), False))
                continue
            ruling = play(self.rules, State(world, 0), Step("end_round"))
            walk, passing = [], world
            for event in ruling.events:
                if isinstance(event, Moved):
                    walk += [(event.who, passing := passing.moving(event.who, square)) for square in event.path]
                elif isinstance(event, Swung):
                    passing = doors.swung(passing, event.door)
            yield Round(self, world, walk, index == 0)
            world = ruling.after.world

    def touching(self, space: Space) -> Array:
        """The squares on which the hider would overlap a space."""
        span, found = self.hider.creature.span, np.zeros((self.size // self.width, self.width), bool)
        found[max(space.y - span + 1, 0) : space.y + space.span, max(space.x - span + 1, 0) : space.x + space.span] = (
            True
        )
        return found.ravel()

    def hazard(self, foes: Sequence[tuple[str, World]], first: bool) -> Hazard:
        alert = [(name, world) for name, world in foes if not _senseless(world.tokens[name].creature)]
        return Hazard(self.size, [self._threat(name, world, first) for name, world in alert])

    def _threat(self, name: str, world: World, first: bool) -> Threat:
        # A pebble distracts only until the round ends.
        memory = self._memories[name] if first else replace(STRANGER, awareness=self._memories[name].awareness)
        lights = lighting(self.rules, world, roaming=self.hider.name)
        foe = world.tokens[name]
        # A light that moves where this foe perceives nothing changes nothing for it.
        known = self._threats.setdefault((foe.creature, world.swung, memory), [])
        for threat, light in known:
            if light == self._light_on(lights, threat.squares):
                return threat
        threat = self._survey(world, lights, foe, memory)
        known.append((threat, self._light_on(lights, threat.squares)))
        return threat

    def _light_on(self, lights: Lighting, squares: Array) -> bytes:
        creature = self.hider.creature
        shows = [lights.levels(), lights.levels(low_light=True)]
        if creature.span > 1 or creature.plain_sight == "near-dim-light":
            return b"".join(levels.tobytes() for levels in shows)
        return b"".join(levels.take(squares).tobytes() for levels in shows)

    def _survey(self, world: World, lights: Lighting, foe: Token, memory: Memory) -> Threat:
        rules, rows = self.rules, []
        field = field_of(rules, world, lights, foe, self.hider)
        for sample in field.samples:
            view = sample.view
            watch = Watch(foe, self.hider, Moment(world.setting, world.round, {}), view, 0, (view,), (0,))
            stealth, perception = checks.modifiers(rules, watch, view, memory, "reactive")
            side = checks.perception_side(rules, watch, perception, checks.reactive_die(rules, watch))
            # The worse of two dice is never worse than 5 off one.
            score = side.bonus - 5 * bool(side.die and side.die.edge and not side.die.edge.better)
            bands = rules.bands(view, "reactive", None)
            margins = [margin for margin, awareness in bands if AWARENESS[awareness] >= AWARENESS[rules.noticing]]
            lead = score - total(stealth) - sample.way
            sensed = AWARENESS[view.sensed] >= AWARENESS[rules.noticing]
            flags = (
                view.perceivable and bool(margins),
                not rules.shelters(watch, view, memory),
                sensed,
                view.sensed == "suspects",
            )
            rows.append((lead, min(margins, default=0), *flags))
        leads, needed, *columns = np.array(rows, np.int16).reshape(-1, 6)[field.kinds].T
        checked, *rest = (column.astype(bool) for column in columns)
        leads = (leads + field.ways).astype(np.int16)
        return Threat(field.squares, np.where(checked, leads - needed + 1, NO_CHECK).astype(np.int16), leads, *rest)
