"""Odds beside icepool, and heat maps beside shapely."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import icepool
from msgspec.structs import replace

from benchmarks.geometry import describe, prepared_walls, shapely_field
from benchmarks.harness import Options, Row, timed
from benchmarks.maps import dungeon, open_field
from benchmarks.scenes import gauntlet, guarded
from unseen import heatmap, odds
from unseen.model.map import Map
from unseen.model.scene import Scene


def by_icepool(scene: Scene) -> Fraction:
    """Each move conditioned on its Stealth die, which all the guards face. It gives `unnoticed` alone."""
    rogue, *guards = scene.creatures

    def past_all(face: int) -> icepool.Die[bool]:
        past = icepool.Die([True])
        for guard in guards:
            past &= icepool.d20 + guard.perception <= face + rogue.stealth
        return past

    unnoticed = icepool.Die([True])
    for _ in scene.script:
        unnoticed &= icepool.d20.map(past_all)
    return Fraction(unnoticed.quantity(True), unnoticed.denominator())


def heat_row(name: str, map: Map, rules: str, target: float | None) -> Row:
    """On a copy of the map each time, so that its set-up is timed too."""
    scene = guarded(map, 20, 0, rules)
    walls, setting = prepared_walls(map), scene.setting
    assert setting.map is not None
    ours = timed(lambda: heatmap(replace(scene, setting=replace(setting, map=replace(setting.map))), "rogue"))
    peer = timed(lambda: [shapely_field(walls, map, guard.space) for guard in scene.creatures[1:]], repeats=2)
    return Row(f"heat map, 20 guards, {rules}: {describe(name, map)}", ours, peer, "shapely, the lines alone", target)


def rows(options: Options) -> Iterator[Row]:
    scene = gauntlet(20, 10)
    if odds(scene, "rogue").unnoticed.value != by_icepool(scene):
        raise AssertionError("the odds are not icepool's")
    usual = timed(partial(odds, scene, "rogue"), repeats=15)
    yield Row("odds: 20 guards, 10 moves", usual, timed(partial(by_icepool, scene)), "icepool", 10)
    for guards, moves in ((200, 10), (20, 100)):
        more = timed(partial(odds, gauntlet(guards, moves), "rogue"))
        yield Row(f"odds: {guards} guards, {moves} moves", more, 10 * usual, "ten times the row of 20 and 10", 0.8)
    for rules in ("pf1-house", "dnd4e"):
        yield heat_row("dungeon", dungeon(100, 100, 1000), rules, 10)
    yield heat_row("open field", open_field(100, 100, 100), "pf1-house", None)
