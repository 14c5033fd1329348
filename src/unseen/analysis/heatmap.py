"""The chance of going unnoticed on every square.

The procedure is run once for each kind of view, on a sketch of the world that holds only the hider and one foe. A foe's
skill and the way to a square both just shift the Stealth die, so one run over a long row of faces serves for all.
Where the face itself matters, as a natural 20 or against a fixed DC, there is one such run for each kind of face.
"""

from fractions import Fraction
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from unseen.analysis.case import Case, guarded_pairs
from unseen.analysis.fields import Array, Sample, banded, field_of, sample_at
from unseen.analysis.odds import counted, unnoticed
from unseen.analysis.traces import Trace
from unseen.board import Ground
from unseen.engine import procedure
from unseen.engine.courses import blocks
from unseen.engine.lighting import lighting
from unseen.engine.play import State, play, start
from unseen.engine.world import World
from unseen.geometry.steps import over_span
from unseen.model.creature import NO_RANGE, Creature, Senses
from unseen.model.errors import BadInput
from unseen.model.house import Rules
from unseen.model.scene import Scene
from unseen.model.step import Step
from unseen.rules.contest import FACES, weights_of
from unseen.rules.dice import STEALTH
from unseen.rules.memory import Memory
from unseen.rules.ruleset import Ruleset
from unseen.rules.senses import Sighting, Spot, view_of
from unseen.rules.token import Standing, Token
from unseen.rules.view import Sound
from unseen.rulesets import ruleset_for

# Stands for the other foes, when one of them has the hider in plain view. No creature can have this name.
ONLOOKER = ""
LAST_ROUND = 1000


def heatmap(scene: Scene, who: str, *, sneaking: bool = False, round: int = 1, rules: Rules | None = None) -> Array:
    """For each square [y, x], the chance that `who` starts to hide there and ends its turn unnoticed; NaN where it
    cannot stand. With `sneaking`, that it arrives there already hidden, with a fresh roll.

    It is of the scene before its script, with the patrols as they stand in that `round`.
    """
    ruleset = ruleset_for(scene, rules)
    return heatmap_from(ruleset, in_round(ruleset, scene, round), who, sneaking)


def in_round(rules: Ruleset, scene: Scene, round: int) -> State:
    """The scene once the patrols have walked undisturbed up to a round."""
    if not 1 <= round <= LAST_ROUND:
        raise BadInput(f"the round must be from 1 to {LAST_ROUND:,}, not {round}.")
    state = start(rules, scene, 0)
    patrolling = {creature.side for creature in scene.creatures if creature.patrol}
    aside = {name: token for name, token in state.world.tokens.items() if token.creature.side not in patrolling}
    if round == 1 or not patrolling:
        return state
    walkers = {name: token for name, token in state.world.tokens.items() if name not in aside}
    alone = replace(state, world=replace(state.world, tokens=walkers))
    for _ in range(round - 1):
        alone = play(rules, alone, Step("end_round")).after
    return replace(state, world=replace(alone.world, tokens=state.world.tokens | alone.world.tokens))


def heatmap_from(rules: Ruleset, state: State, who: str, sneaking: bool = False) -> Array:
    """The same in a game under way. Every foe is taken to be unaware beforehand."""
    if state.world.setting.map is None:
        raise BadInput("a heat map needs a map, and this scene has none.")
    name = Case(rules, state, (), [who]).one_name()
    creature = state.world.tokens[name].creature
    ready = replace(creature, offstage=False, at=creature.at or (0, 0), traits=creature.traits - {"asleep", "down"})
    hider = Token(ready, ready.at or (0, 0), Standing(0, rolled=False, until=rules.found_at) if sneaking else None)
    world = state.world.with_token(hider)
    memories = {foe: Memory(distracted_by=state.memory(foe, name).distracted_by) for foe in world.foes(name)}
    room = free_squares(rules, world, ready)
    noisy = over_span(world.board.ground & Ground.NOISY.value, ready.span, np.maximum, 0).ravel() > 0
    noisy &= sneaking and "flying" not in ready.traits
    chances = _chances(rules, world, hider, memories, noisy, room)
    return np.where(room, chances.reshape(room.shape), np.nan)


def free_squares(rules: Ruleset, world: World, creature: Creature) -> Array:
    room = world.board.standable(creature.span).copy()
    for token in world.in_play():
        other = token.creature
        if other.name != creature.name and "down" not in other.traits and blocks(rules, creature, other):
            x, y, span = other.space
            room[max(y - creature.span + 1, 0) : y + span, max(x - creature.span + 1, 0) : x + span] = False
    return room


def _chances(
    rules: Ruleset, world: World, hider: Token, memories: dict[str, Memory], noisy: Array, room: Array
) -> Array:
    if _lights_others(world, hider.creature):
        return _one_by_one(rules, world, hider, memories, noisy, room)
    lights = lighting(rules, world, roaming=hider.name)
    fields = {foe: field_of(rules, world, lights, world.tokens[foe], hider) for foe in memories}
    # What the hider has to do can depend on its ground, and on whether anyone at all is watching.
    watched = np.zeros(room.size, bool)
    checks = [_check_made(rules, world, hider, setting) for setting in range(4 if noisy.any() else 2)]
    if checks[0] != checks[1]:
        for foe, field in fields.items():
            plain = np.array([_watches(rules, world, foe, hider, sample) for sample in field.samples], bool)
            watched[field.squares[plain[field.kinds]]] = True
    settings = noisy * 2 + watched
    counted_foes = {foe for foe, _ in guarded_pairs([hider.name], world)}
    shifts = {
        foe: field.ways + _skill(rules, world.tokens[foe]) for foe, field in fields.items() if foe in counted_foes
    }
    most = max((int(shift.max(initial=0)) for shift in shifts.values()), default=0)
    least = min((int(shift.min(initial=0)) for shift in shifts.values()), default=0)
    starts = {group.start for check in checks for group in (rules.face_groups(check) if check else [FACES])}
    parts = []
    for first, stop in pairwise([*sorted(starts), FACES.stop]):
        profiles = _Profiles(rules, world, hider, range(first - most, stop - least), first, checks)
        by_face = np.ones((room.size, stop - first))
        for foe, shift in shifts.items():
            field = fields[foe]
            if len(field.squares):
                cases = field.kinds * 4 + settings[field.squares]
                rows = np.ones((len(field.samples) * 4, len(profiles.faces)))
                for case in np.flatnonzero(np.bincount(cases)).tolist():
                    rows[case] = profiles.of(world.tokens[foe], memories[foe], field.samples[case // 4], case % 4)
                windows = np.lib.stride_tricks.sliding_window_view(rows, stop - first, axis=1)
                by_face[field.squares] *= windows[cases, most - shift]
        parts.append(by_face)
    return _weighed(np.hstack(parts) if len(parts) > 1 else parts[0], checks, settings)


def _weighed(by_face: Array, checks: list[Standing | None], settings: Array) -> Array:
    """Each square's chance over the faces of the die that is rolled there."""
    weights = np.array([weights_of(check.die if check else STEALTH) for check in checks], float)
    if (weights == 1).all():
        return np.asarray(by_face.mean(axis=1))
    return np.asarray((by_face @ weights.T / weights.sum(axis=1))[np.arange(len(settings)), settings])


def _watches(rules: Ruleset, world: World, foe: str, hider: Token, sample: Sample) -> bool:
    eyes, view = world.tokens[foe], sample.view
    if sample.sighting.low:
        view = view_of(rules, eyes, replace(hider, ducking=True), sample.sighting, world.word(foe, hider.name))
    return rules.watches(eyes, view)


def _skill(rules: Ruleset, foe: Token) -> int:
    eyes = foe.creature
    return (
        eyes.passive - 10 if eyes.passive is not None and rules.options["observers"] == "passive" else eyes.perception
    )


class Sketch(World, frozen=True):
    """A world with no map, in which what lies between the hider and each foe is given."""

    sightings: dict[str, tuple[Sighting, Sound | None]] = {}  # noqa: RUF012 (a Struct copies its defaults)

    def sighted(self, observer: str, subject: str) -> tuple[Sighting, Sound | None] | None:
        return self.sightings.get(observer)


def _sketch(world: World, hider: Token, foes: list[tuple[Token, Sighting, Sound | None]], watched: bool) -> Sketch:
    onlooker = Token(Creature(ONLOOKER, ONLOOKER, senses=Senses(see_invisibility=NO_RANGE)))
    foes = [*foes, (onlooker, Sighting(Spot()), None)] if watched else foes
    tokens = {
        token.name: replace(token, creature=replace(token.creature, at=None), place=0)
        for token in (hider, *(foe[0] for foe in foes))
    }
    sightings = {token.name: (seen, way) for token, seen, way in foes}
    return Sketch(replace(world.setting, map=None), tokens, words=world.words, sightings=sightings)


def _script(hider: Token, noisy: bool) -> list[Step]:
    who = (hider.name,)
    arrive = Step("sneak", who, squares=1, reroll=True, ground="noisy" if noisy else None)
    return [arrive if hider.hiding else Step("hide", who), Step("end_turn", who)]


def _check_made(rules: Ruleset, world: World, hider: Token, setting: int) -> Standing | None:
    """The hider's check, if it gets one. A setting is 2 for noisy ground, and 1 more with someone watching."""
    sketch = _sketch(world, hider, [], bool(setting % 2))
    # With no subject followed, the check does not lapse whoever watches.
    after = procedure.resolve(rules, sketch, _script(hider, setting >= 2)[0], Trace((), (), lambda *_: False))
    standing = after.tokens[hider.name].standing
    return replace(standing, watched_by=frozenset()) if standing and standing.rolled else None


class _Profiles:
    """The chance of getting past one foe on each face of the Stealth die, if its skill and the way add nothing."""

    def __init__(
        self, rules: Ruleset, world: World, hider: Token, faces: range, natural: int, checks: list[Standing | None]
    ) -> None:
        """`faces` are shifted ones, which the rules treat as they do the `natural` face."""
        self._natural, self._checks = natural, checks
        self._rules, self._world, self._hider, self.faces = rules, world, hider, faces
        self._ducking = replace(hider, ducking=True)
        self._known: dict[tuple[object, ...], Array] = {}

    def of(self, foe: Token, memory: Memory, sample: Sample, setting: int) -> Array:
        eyes, word = foe.creature, self._world.word(foe.name, self._hider.name)
        # The views that the turn can come to: the hider may duck, and a sleeper may wake.
        watchers = [] if eyes.awake else [replace(foe, creature=replace(eyes, traits=eyes.traits - {"asleep"}))]
        others = [(watcher, self._hider) for watcher in watchers]
        others += [(watcher, self._ducking) for watcher in (foe, *watchers) if sample.sighting.low]
        later = [banded(view_of(self._rules, *pair, sample.sighting, word)) for pair in others]
        sheet = (eyes.traits, eyes.senses.blindsight > 0, eyes.situations and eyes.perception)
        key = (banded(sample.view), *later, sample.waking, sheet, memory, setting)
        if key not in self._known:
            self._known[key] = self._count(foe, memory, sample, setting)
        return self._known[key]

    def _count(self, foe: Token, memory: Memory, sample: Sample, setting: int) -> Array:
        name, shift = self._hider.name, sample.way + _skill(self._rules, foe)
        sketch = _sketch(
            self._world, self._hider, [(Token(foe.creature), sample.sighting, sample.sound)], bool(setting % 2)
        )
        state = State(sketch, 0, {name: {foe.name: memory}})
        case = Case(self._rules, state, _script(self._hider, setting >= 2), [name])
        faces = range(self.faces.start + shift, self.faces.stop + shift)
        by_face = np.zeros(len(faces))
        for belief in counted(case, [(foe.name, name)], self._rules.noticed, (), faces, self._natural)[1][-1]:
            own = belief.subjects[name].by_face() if self._checks[setting] else (1,) * len(faces)
            by_face += np.array(own, float) * float(Fraction(belief.count() * len(faces), belief.scale * sum(own)))
        return by_face


def _lights_others(world: World, creature: Creature) -> bool:
    """Whether the hider's own light matters anywhere but on the square where it stands."""
    foes = [world.tokens[foe].creature for foe in world.foes(creature.name)]
    elsewhere = creature.span > 1 or creature.plain_sight == "near-dim-light" or any(foe.situations for foe in foes)
    return creature.carries is not None and elsewhere


def _one_by_one(
    rules: Ruleset, world: World, hider: Token, memories: dict[str, Memory], noisy: Array, room: Array
) -> Array:
    """Slowly, lighting the map afresh for each square."""
    chances = np.zeros(room.size)
    for at in np.flatnonzero(room).tolist():
        there = world.moving(hider.name, (at % room.shape[1], at // room.shape[1]))
        foes = [(Token(there.tokens[foe].creature), *sample_at(rules, there, foe, hider.name)) for foe in memories]
        state = State(_sketch(there, hider, foes, False), 0, {hider.name: memories})
        chances[at] = unnoticed(Case(rules, state, _script(hider, noisy[at]), [hider.name])).value
    return chances
