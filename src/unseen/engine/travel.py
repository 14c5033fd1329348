"""Overland travel, and the start of an encounter."""

from functools import partial

from msgspec.structs import replace

from unseen.engine import deeds, turns
from unseen.engine.events import Event, Remark
from unseen.engine.referee import Witness
from unseen.engine.stage import Stage
from unseen.engine.world import World
from unseen.model.step import Step
from unseen.rules.book import Reason


def _rule(stage: Stage) -> str:
    return f"{stage.rules.name}.travel" if stage.rules.travels_hidden else "all.travel"


def travel(stage: Stage, names: list[str], step: Step) -> None:
    """A group goes at the pace of its slowest."""
    slowest = min(stage.token(name).creature.speed for name in names)
    miles = slowest * stage.rules.number("miles-a-square") if step.miles is None else step.miles
    pace = f"stealthily, {miles / 2:g} miles a day instead of {miles:g}" if step.stealthy else f"{miles:g} miles a day"
    for name in names:
        stage.change(name, travels_stealthily=step.stealthy)
        stage.remark(name, f"travels {pace}", _rule(stage))


def encounter(stage: Stage, step: Step) -> None:
    turns.end_all(stage)
    turns.new_round(stage)
    stage.world = replace(stage.world, setting=replace(stage.world.setting, combat=False))
    travellers = [token.name for token in stage.world.in_play() if token.travels_stealthily and token.creature.awake]
    for name in stage.world.tokens:
        stage.change(name, has_diverted=False, travels_stealthily=False)
    stage.apply(step.modifiers)
    for name in travellers if stage.rules.travels_hidden else ():
        stage.remark(name, "hides as a free action", _rule(stage))
        deeds.perform(stage, deeds.deed_of(stage, name, "hide", Step("hide", (name,), take_10=step.take_10)))
    stage.referee.describe(partial(_surprised, stage.world, _rule(stage)))


def _surprised(world: World, rule: str, witness: Witness) -> list[Event]:
    return [
        Remark(token.name, Reason("is surprised", rule))
        for token in world.in_play()
        if (foes := world.foes(token.name)) and not any(witness.memory(token.name, foe).aware for foe in foes)
    ]
