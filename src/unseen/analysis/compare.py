"""One scene under several rulesets: the odds under each, and where and why their rulings part."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from unseen.analysis.case import Case, as_words
from unseen.analysis.odds import Chance, Odds, odds, unnoticed
from unseen.engine.events import Check, Finding
from unseen.engine.play import Ruling, play, start
from unseen.model.creature import Creature
from unseen.model.scene import Scene
from unseen.rules.book import Modifier, Reason
from unseen.rules.contest import Die
from unseen.rules.ruleset import Ruleset
from unseen.rulesets import NAMES, ruleset_for

# How far either side of the sheet's Stealth bonus a curve goes.
CURVE = 10


class Parting(Struct, frozen=True):
    """The first step that another ruleset rules differently from the scene's own."""

    index: int
    reason: Reason


class Comparison(Struct, frozen=True):
    odds: Odds
    parting: Parting | None


def compare(
    scene: Scene, who: str | Sequence[str], *, rulesets: Iterable[str] = NAMES, seed: int = 0
) -> dict[str, Comparison]:
    own = ruleset_for(scene)
    names = Case(own, scene, scene.script, as_words(who)).names
    usual = _lucky_game(own, scene, names)
    found = {}
    for name in rulesets:
        rules = ruleset_for(scene, name)
        partings = (
            Parting(index, reason)
            for index, rulings in enumerate(zip(usual, _lucky_game(rules, scene, names), strict=True))
            for reason in _differences(own, rules, *rulings, names)
        )
        found[name] = Comparison(odds(scene, who, rules=name, seed=seed), next(partings, None))
    return found


def curves(
    scene: Scene, who: str | Sequence[str], rulesets: Iterable[str] = NAMES, seed: int = 0
) -> dict[str, dict[int, Chance]]:
    """The chance of going unnoticed by the first hider's Stealth bonus. The others' bonuses move with it."""
    case = Case(ruleset_for(scene), scene, scene.script, as_words(who))
    first = case.cast[case.names[0]]
    bonus = first.stealth if first.stealth_before_size is None else first.stealth_before_size
    scenes = {
        bonus + more: replace(
            scene, creatures=tuple(_stealthier(c, more) if c.name in case.names else c for c in scene.creatures)
        )
        for more in range(-CURVE, CURVE + 1)
    }
    return {
        rules.name: {at: unnoticed(Case(rules, other, other.script, case.names), seed) for at, other in scenes.items()}
        for rules in (ruleset_for(scene, name) for name in rulesets)
    }


def _stealthier(creature: Creature, more: int) -> Creature:
    before_size = creature.stealth_before_size
    return replace(
        creature,
        stealth=creature.stealth + more,
        stealth_before_size=None if before_size is None else before_size + more,
        situations=tuple(replace(s, total=s.total + more) if s.skill == "stealth" else s for s in creature.situations),
    )


class _Luck:
    """Dice that favour the hiders, so that two games part over a rule and never over a throw."""

    def __init__(self, hiders: Sequence[str]) -> None:
        self._hiders = hiders

    def throw(self, who: str, die: Die, sides: int) -> int:
        return sides if who in self._hiders else 1


def _lucky_game(rules: Ruleset, scene: Scene, hiders: Sequence[str]) -> list[Ruling]:
    dice, rulings = _Luck(hiders), list[Ruling]()
    state = start(rules, scene, 0, dice)
    for step in scene.script:
        rulings.append(play(rules, state, step, dice))
        state = rulings[-1].after
    return rulings


def _differences(own: Ruleset, rules: Ruleset, usual: Ruling, other: Ruling, hiders: Sequence[str]) -> Iterator[Reason]:
    """How the other ruling differs from the usual one, the weightiest difference first."""
    if other.refused and not usual.refused:
        yield Reason(f"it is refused: {other.refused.why}", other.refused.rule)
    if usual.refused and not other.refused:
        yield Reason(f"it is allowed, where {own.name} says that {usual.refused.why}", usual.refused.rule)
    theirs, ours = (
        {(f.observer, f.subject): f for f in ruling.findings if f.subject in hiders} for ruling in (usual, other)
    )
    pairs = [(pair, theirs.get(pair), ours.get(pair)) for pair in {**ours, **theirs}]
    for pair, there, here in pairs:
        if usual.after.memory(*pair).awareness != other.after.memory(*pair).awareness:
            yield from _settled(own, pair, there, here)
    for pair, there, here in pairs:
        yield from _checked(
            own,
            rules,
            pair[0],
            there.checks[-1] if there and there.checks else None,
            here.checks[-1] if here and here.checks else None,
        )
    a, b = usual.attack, other.attack
    if a and b and (a.edge, a.modifier, a.miss_chance) != (b.edge, b.modifier, b.miss_chance):
        cause = (
            b.reason or next(iter(b.modifiers), None) or b.miss or a.reason or next(iter(a.modifiers), None) or a.miss
        )
        edge = rules.game.edge_name if b.edge else "no benefit from being unseen"
        yield Reason(
            f"the attack has {edge}, {b.modifier:+} to hit and {b.miss_chance}% to miss",
            cause.rule if cause else "all.attacking",
        )


def _settled(own: Ruleset, pair: tuple[str, str], there: Finding | None, here: Finding | None) -> Iterator[Reason]:
    """One of the two games settles the pair with no check."""
    observer, subject = pair
    if here and here.reason and not here.checks:
        yield Reason(f'{observer} has {subject} as "{here.now}" with no check: {here.reason.why}', here.reason.rule)
    if there and there.reason and not there.checks:
        yield Reason(
            f'only {own.name} gives {observer} "{there.now}" with no check: {there.reason.why}', there.reason.rule
        )


def _checked(own: Ruleset, rules: Ruleset, observer: str, there: Check | None, here: Check | None) -> Iterator[Reason]:
    if here and not there:
        yield Reason(f"{observer} gets a check, and none under {own.name}", here.rule)
    if there and not here:
        yield Reason(f"{observer} gets no check, and one under {own.name}", there.rule)
    if not (here and there):
        return
    rolls = here.observer.face is not None
    if rolls != (there.observer.face is not None):
        how = (
            "rolls Perception instead of using a passive score" if rolls else "uses a passive score instead of rolling"
        )
        yield Reason(f"{observer} {how}", rules.book.options["observers"].rule)
    ours, theirs = _leads(here), _leads(there)
    if sum(lead for lead, _ in ours) != sum(lead for lead, _ in theirs):
        for mine, others, text in ((ours, theirs, "it counts"), (theirs, ours, "it does not count")):
            # A term that both games have, under whatever name, is not the cause.
            spare = Counter(lead for lead, _ in mine) - Counter(lead for lead, _ in others)
            reasons = {m.why for _, m in others}
            odd = sorted((m for lead, m in mine if spare[lead]), key=lambda m: m.why in reasons)
            yield from (Reason(f"{text} {m.value:+} {m.why}", m.rule) for m in odd)
        yield Reason(f"the modifiers against {observer} add up differently", here.rule)
    if here.needed != there.needed:
        tie = rules.book.options["search-tie" if here.kind == "search" else "reactive-tie"].rule
        yield Reason(f"a tie goes to the {'observer' if here.needed == 0 else 'hider'}", tie)


def _leads(check: Check) -> list[tuple[int, Modifier]]:
    """Each modifier, with what it adds to the observer's lead."""
    return [(-m.value, m) for m in check.subject.side.modifiers] + [(m.value, m) for m in check.observer.side.modifiers]
