"""The life of a standing Stealth total: rolled, looked at again when things change, and lapsed."""

from collections.abc import Collection, Sequence
from functools import partial

from msgspec.structs import replace

from unseen.engine.stage import Stage
from unseen.engine.world import World
from unseen.rules import seeking, watching
from unseen.rules.book import Modifier
from unseen.rules.contest import STANDING, Die, Side
from unseen.rules.facts import Pair, Watch
from unseen.rules.memory import Memory
from unseen.rules.token import Shelter, Standing


def new_standing(stage: Stage, name: str, modifiers: Sequence[Modifier], shelter: Shelter | None = None) -> Standing:
    creature = stage.token(name).creature
    base = creature.stealth if creature.stealth_before_size is None else creature.stealth_before_size
    sums = (*stage.rules.size_modifier(creature), *modifiers, *stage.circumstances.get(name, ()))
    return Standing(base, sums, shelter=shelter)


def roll(stage: Stage, name: str, standing: Standing, takes_10: bool = False) -> None:
    side = Side(name, "Stealth", standing.base, standing.modifiers, STANDING)
    stage.referee.roll(side, Die("stealth", fixed=10 if takes_10 else None))


def roll_in_place(stage: Stage, name: str) -> None:
    """A check that no deed of the hider's called for."""
    token = stage.token(name)
    standing = new_standing(
        stage, name, stage.rules.holding_still(token), token.standing.shelter if token.standing else None
    )
    stage.change(name, standing=standing)
    roll(stage, name, standing)


def declare(stage: Stage, name: str) -> None:
    """Give a creature the standing total that its `hiding` key states."""
    hiding = stage.token(name).creature.hiding
    stage.change(name, standing=Standing(hiding, rolled=False) if isinstance(hiding, int) else None)
    if hiding == "roll":
        roll_in_place(stage, name)


def review(stage: Stage, pairs: Sequence[Pair], frames: Sequence[World] = (), stirred: Collection[Pair] = ()) -> None:
    """Look again at the pairs whose view changed through the frames, and at the `stirred` ones regardless."""
    rules = stage.rules
    by_subject: dict[str, list[Watch]] = {}
    for watch in stage.watches(stage.followed(pairs), frames):
        pair = (watch.observer.name, watch.subject.name)
        if pair in stirred or watch.moved or any(view != watch.before for view in watch.views):
            by_subject.setdefault(pair[1], []).append(watch)
    for subject, watches in by_subject.items():
        unsettled = {}
        if stage.token(subject).hiding:
            unsettled = {(w.observer.name, subject): why for w in watches if (why := rules.unsettles(w))}
        if not unsettled or not stage.referee.anyone(list(unsettled), Memory.has_not_noticed):
            stage.look(watches, partial(watching.review, rules))
            continue
        why = next(iter(unsettled.values()))
        stage.remark(subject, f"{why.why}, and rolls again", why.rule)
        roll_in_place(stage, subject)
        looked = {watch.observer.name for watch in watches}
        others = stage.watches([pair for pair in stage.watchers(subject) if pair[0] not in looked])
        fresh = [replace(watch, subject=stage.token(subject)) for watch in watches]
        stage.look([*fresh, *others], partial(watching.after_new_roll, rules))


def review_hiders(stage: Stage, but: str | None = None) -> None:
    """Something other than the view has changed, which may be all that kept someone hidden."""
    hiders = [token.name for token in stage.world.in_play() if token.hiding and token.name != but]
    pairs = [pair for name in hiders for pair in stage.watchers(name)]
    review(stage, pairs, stirred=set(pairs))


def look_around(stage: Stage, observers: Collection[str], before: World) -> None:
    """These creatures have woken or come to attention."""
    pairs = [pair for name in observers for pair in stage.watched(name)]
    review(stage, pairs, [before, stage.world], set(pairs))


def rouse(stage: Stage, name: str) -> None:
    creature = stage.token(name).creature
    stage.change(name, creature=replace(creature, traits=creature.traits - {"asleep"}))
    stage.remark(name, "wakes", "all.sleep")


def wake_sleepers(stage: Stage) -> None:
    for name, token in stage.world.tokens.items():
        if "asleep" in token.creature.traits:
            pairs = [(name, foe) for foe in stage.world.foes(name)]
            if stage.referee.anyone(pairs, _roused):
                before = stage.world
                rouse(stage, name)
                for pair in pairs:
                    stage.referee.look(*pair, seeking.wake)
                look_around(stage, [name], before)


def _roused(memory: Memory) -> bool:
    return memory.roused


def lapse(stage: Stage) -> None:
    """A standing total ends once every foe has noticed its owner."""
    for name, token in stage.world.tokens.items():
        if token.standing is not None and stage.referee.follows(name):
            pairs = [pair for pair in stage.watchers(name) if "down" not in stage.token(pair[0]).creature.traits]
            if pairs and not stage.referee.anyone(pairs, Memory.has_not_noticed):
                stage.change(name, standing=None)
