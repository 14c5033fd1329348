"""One creature's deed: finding room for it in a turn, doing it, and having everyone look."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from msgspec.structs import replace

from unseen.engine import attacks, hiding, turns
from unseen.engine.courses import STILL, Course, frames_of
from unseen.engine.events import Moved
from unseen.engine.referee import Refusal
from unseen.engine.stage import Stage
from unseen.engine.survey import overlap, views, views_through
from unseen.engine.world import World
from unseen.model.distance import FEET_PER_SQUARE
from unseen.model.step import Between, Step, Verb
from unseen.rules import watching
from unseen.rules.book import Slot
from unseen.rules.facts import Deed, Effort, Pair
from unseen.rules.token import Cost


def deed_of(stage: Stage, name: str, do: Verb, step: Step, course: Course = STILL) -> Deed:
    world, token = stage.world, stage.token(name)
    foes = world.foes(name)
    host = stage.token(host_name) if (host_name := step.under or step.behind) else None
    deed = Deed(
        do,
        step,
        token,
        foes,
        stage.rules.action(do, step),
        course.entered,
        course.cost,
        course.net_distance,
        course.noisy_ground,
        takes_10=step.take_10 and _can_take_10(stage, name),
        round=world.round,
        combat=world.setting.combat,
    )
    arriving = do == "sneak" and stage.rules.hides_on_arrival and (step.reroll or not token.hiding)
    if arriving or do in ("hide", "divert") or (not course.entered and (do == "sneak" or step.reroll)):
        seen = views(stage.rules, _at_the_check(stage, name, do, step, course), [(foe, name) for foe in foes])
        deed = replace(
            deed,
            watched=any(map(stage.rules.watches, map(stage.token, foes), seen)),
            in_sight=any(view.sight for view in seen),
            plain_sight=any(view.plain_sight for view in seen),
        )
    if host is not None and not host.creature.offstage:
        there = frames_of(world, name, course, step)[-1].tokens[name].creature
        deed = replace(deed, host=host, host_in_place=world.setting.map is None or overlap(there, host.creature))
    if do in ("attack", "snipe", "cast"):
        there_ = frames_of(world, name, course, step)[-1]
        deed = attacks.aimed(stage, deed, there_.overruled(step.between) if course.entered else there_)
    return deed


def _can_take_10(stage: Stage, name: str) -> bool:
    at_ease = not stage.world.setting.combat and "distracted" not in stage.token(name).creature.traits
    return at_ease and stage.rules.game.takes_10


def _at_the_check(stage: Stage, name: str, do: Verb, step: Step, course: Course) -> World:
    """The world in which it matters who watches a creature that tries to hide."""
    if not stage.rules.hides_on_arrival:
        return stage.world
    world = frames_of(stage.world, name, course, step)[-1].overruled(step.between)
    token = world.tokens[name]
    return world.with_token(replace(token, ducking=do == "hide" or (token.ducking and not course.entered)))


def begin(stage: Stage, name: str, do: Verb, step: Step, course: Course = STILL) -> Deed:
    """Find the deed a turn and pay for it, or refuse it."""
    rules = stage.rules
    in_turn = not turns.out_of_turn(rules, do, rules.action(do, step), step)
    if in_turn and not stage.token(name).turn.open:
        turns.begin(stage, name)
    deed = deed_of(stage, name, do, step, course)
    if course.meant > (farthest := rules.farthest(deed)):
        meant, most = course.meant * FEET_PER_SQUARE, farthest * FEET_PER_SQUARE
        raise Refusal(f"{meant} ft is too far: {name} can go {most} ft in this action", "all.movement")
    cost = turns.cost_of(rules, deed)
    left = turns.pay(rules, deed.actor.turn, cost, course.entered > 0)
    if in_turn and (left is None or not rules.has_room(deed) or not _room_to_hide(stage, deed, left)):
        if step.again and deed.actor.turn.attacked:
            raise Refusal("a full attack takes the whole round, and the move action is spent", "all.turns")
        turns.end(stage, name)
        turns.begin(stage, name)
        deed = deed_of(stage, name, do, step, course)
        cost = turns.cost_of(rules, deed)
        left = turns.pay(rules, deed.actor.turn, cost, course.entered > 0)
    if reason := rules.forbids(deed, stage.referee.anyone):
        raise Refusal(reason.why, reason.rule)
    if step.take_10 and not deed.takes_10:
        when = "in combat or while distracted" if rules.game.takes_10 else "in this game"
        stage.remark(name, f"cannot take 10 {when}", "all.take-10")
    _spend(stage, deed, cost, in_turn)
    if left is not None and not step.reaction:
        stage.change(name, turn=replace(stage.token(name).turn, left=left))
    stage.apply(step.modifiers)
    return deed


def _room_to_hide(stage: Stage, deed: Deed, left: frozenset[Slot]) -> bool:
    """Where a snipe is an attack and then a hide, one turn must hold both."""
    if deed.do != "attack" or deed.step.do != "snipe":
        return True
    rules, actor = stage.rules, replace(deed.actor, turn=replace(deed.actor.turn, left=left))
    hide = Deed("hide", deed.step, actor, deed.foes, rules.action("hide", deed.step))
    return turns.pay(rules, actor.turn, rules.cost(hide), moves=False) is not None


def _spend(stage: Stage, deed: Deed, cost: Cost, in_turn: bool) -> None:
    token, done = deed.actor, {(deed.do, cost)}
    turn = token.turn
    if in_turn:
        turn = replace(
            turn, done=turn.done | done, moved=turn.moved or deed.entered > 0, after_diversion=deed.do == "divert"
        )
        if stage.rules.game.splits_movement:
            turn = replace(turn, walked=turn.walked + deed.cost)
    stage.change(
        token.name,
        turn=turn,
        this_round=token.this_round | done,
        has_diverted=token.has_diverted or deed.do == "divert",
    )


def perform(
    stage: Stage,
    deed: Deed,
    course: Course = STILL,
    later: Collection[str] = (),
    change: Callable[[World], World] | None = None,
) -> None:
    """Carry a deed out. `later` is the rest of its group, and `change` whatever else it does to the world."""
    rules, name, before = stage.rules, deed.actor.name, stage.world
    effort = _effort(stage, deed)
    standing = hiding.standing_after(stage, deed, effort)
    ducking = deed.do == "hide" or (deed.actor.ducking and not deed.entered and not deed.attack)
    stage.change(name, standing=standing, ducking=ducking)
    if deed.actor.taking_cover and (deed.entered or deed.attack):
        stage.change(name, taking_cover=False)
    riders = _unshelter(stage, deed) if deed.entered else []
    frames = [before, *_frames(stage, deed, effort, course, later, change)]

    pairs = [(foe, name) for foe in deed.foes]
    seen = views_through(rules, frames, pairs, rules.number("loud-carry") if watching.is_loud(deed) else 1)
    stage.world = frames[-1]
    _note(
        stage,
        deed,
        effort,
        frozenset([pair[0] for views_ in seen for pair, v in zip(pairs, views_, strict=True) if not v.covered]),
    )
    if effort.reason and (deed.do in ("hide", "sneak") or (deed.actor.hiding and effort.kind != "roll")):
        stage.remark(name, effort.reason.why, effort.reason.rule)

    def judge() -> None:
        if stage.referee.follows(name):
            stage.look(stage.assemble(pairs, frames, seen, deed), partial(watching.after_deed, rules, deed, effort))

    def review() -> None:
        others = _also_changed(stage, deed, frames, change is not None)
        moved = {(name, foe) for foe in deed.foes} if deed.entered else set()
        skipped = (name, *riders)
        hiding.review(stage, [pair for pair in others if pair[1] not in skipped], frames, moved)

    # Stealth dice come first, whoever rolls them, so that a step's given dice go to the rolls that matter most.
    if effort.kind == "roll" and standing is not None:
        if standing.rolled and not effort.same_die:
            hiding.roll(stage, name, standing, deed.takes_10)
        judge()
        review()
    else:
        review()
        judge()
    if course.stopped_by is not None:
        stage.look(stage.watches(stage.followed([(name, course.stopped_by)])), watching.bumped)
    for rider in riders:
        _ride(stage, rider, deed, course)
    if stage.world.setting.combat and not before.setting.combat:
        hiding.review_hiders(stage, but=name)
    hiding.wake_sleepers(stage)


def _effort(stage: Stage, deed: Deed) -> Effort:
    effort, standing = stage.rules.effort(deed), deed.actor.standing
    if effort.kind != "roll" or not stage.rules.options["exploring"] or standing is None or not standing.rolled:
        return effort
    fresh = deed.do == "hide" or deed.step.reroll or deed.attack or stage.world.setting.combat
    return effort if fresh else replace(effort, same_die=True, starts=False)


def _frames(
    stage: Stage,
    deed: Deed,
    effort: Effort,
    course: Course,
    later: Collection[str],
    change: Callable[[World], World] | None,
) -> list[World]:
    """The world at each square of the deed. The last is as the deed leaves it."""
    name, step, world = deed.actor.name, deed.step, stage.world
    if deed.entered or course.stopped_by:
        origin = deed.actor.creature.at
        stage.referee.record(Moved(name, origin, course.path, deed.entered, deed.do == "sneak", course.stopped_by))
    if effort.shelter and effort.shelter.how == "under" and world.setting.map is None:
        world = world.overruled([Between((name,), (effort.shelter.host,), distance=0)])
    frames = frames_of(world, name, course, step)
    if world.setting.map is None:
        # Where the GM's word changes on the way is anyone's guess, so the destination's cover stands for all of it.
        sight_only = [replace(entry, distance=None) for entry in step.between]
        frames[:-1] = [frame.overruled(sight_only, later) for frame in frames[:-1]]
    last = frames[-1]
    if deed.attack:
        attacks.strike(stage, deed, last.overruled(step.between, later) if deed.entered else last)
        last = _after_attack(stage, last, name)
    frames[-1] = (change(last) if change else last).overruled(step.between, later)
    return frames


def _after_attack(stage: Stage, world: World, name: str) -> World:
    token = world.tokens[name]
    if "invisible" in token.creature.traits and not stage.rules.stays_invisible(token.creature):
        stage.remark(name, "is no longer invisible", stage.rules.invisibility_rule)
        world = world.with_token(
            replace(token, creature=replace(token.creature, traits=token.creature.traits - {"invisible"}))
        )
    return replace(world, setting=replace(world.setting, combat=True))


def _note(stage: Stage, deed: Deed, effort: Effort, watchers: frozenset[str]) -> None:
    """Add the deed to what the turn remembers."""
    token = stage.token(deed.actor.name)
    turn, standing = token.turn, token.standing
    watchers = watchers | turn.watched_by if turn.open else watchers
    turn = replace(
        turn,
        attacked=turn.attacked or (turn.open and deed.attack is not None),
        rolled=turn.rolled or (turn.open and effort.kind == "roll"),
        watched_by=watchers,
        longest_move=max(turn.longest_move, deed.entered),
        ran=turn.ran or deed.runs,
    )
    if effort.kind == "roll" and standing is not None:
        standing = replace(standing, watched_by=watchers)
    stage.change(token.name, turn=turn, standing=standing)


def _also_changed(stage: Stage, deed: Deed, frames: Sequence[World], everything: bool) -> list[Pair]:
    """The pairs, besides those watching the doer, whose view the deed may have changed."""
    name, world = deed.actor.name, stage.world
    if everything or deed.step.between or (deed.actor.creature.carries and world.setting.map is None):
        return world.pairs()
    if not deed.entered:
        return []
    subjects = [
        other
        for other, token in frames[0].tokens.items()
        if token.standing and token.standing.shelter and token.standing.shelter.host == name
    ]
    if deed.actor.creature.carries:
        from unseen.engine.lighting import lighting

        lights = [lighting(stage.rules, frame) for frame in frames]
        for token in world.in_play():
            space, shy = token.creature.space, token.creature.plain_sight == "near-dim-light"
            if token.name != name and len({light.spot(space, world.setting.terrain, shy) for light in lights}) > 1:
                subjects.append(token.name)
    pairs = [(name, foe) for foe in deed.foes] + [pair for other in subjects for pair in stage.watchers(other)]
    return list(dict.fromkeys(pairs))


def _unshelter(stage: Stage, deed: Deed) -> list[str]:
    """A mover leaves behind whoever hid by it, but for those ready to go along."""
    riders = []
    for name, token in stage.world.tokens.items():
        standing = token.standing
        if standing is None or standing.shelter is None or standing.shelter.host != deed.actor.name:
            continue
        if token.follows == deed.actor.name and deed.cost <= token.creature.speed:
            riders.append(name)
        elif standing.shelter.how == "under":
            stage.remark(name, f"is revealed as {deed.actor.name} moves off", "pf1-house.under")
            stage.change(name, standing=None)
            hiding.review(stage, stage.watchers(name), stirred=set(stage.watchers(name)))
        elif stage.world.setting.map is None:
            stage.change(name, standing=replace(standing, shelter=None))
    return riders


def _ride(stage: Stage, name: str, host: Deed, course: Course) -> None:
    """A readied move, made in step with the host and so judged only where they stop."""
    token = stage.token(name)
    assert token.standing is not None and token.standing.shelter is not None
    shelter = token.standing.shelter
    step = Step("sneak", (name,), reaction=True, unwilling=shelter.unwilling, **{shelter.how: shelter.host})  # type: ignore[arg-type]
    stage.change(name, follows=None)
    if course.path:
        (x, y, _), (from_x, from_y, _) = token.creature.space, host.actor.creature.space
        goal = (x + course.path[-1][0] - from_x, y + course.path[-1][1] - from_y)
        if not stage.world.board.can_stand(token.creature.space._replace(x=goal[0], y=goal[1])):
            goal = course.path[-1]
        course = replace(course, path=(goal,))
    course = replace(course, stopped_by=None)
    perform(stage, deed_of(stage, name, "sneak", step, course), course)
