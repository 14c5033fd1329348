"""Every key reads into the model's own types."""

from pathlib import Path

import pytest

from unseen.formats.lengths import read_length
from unseen.formats.scene import example_names, load_scene, read_scene, scene_from, step_from
from unseen.model.creature import NO_RANGE, Creature, Senses, Situation, Waypoint
from unseen.model.errors import BadInput
from unseen.model.map import Area, Barrier, Light, Map, Wall
from unseen.model.scene import Setting
from unseen.model.step import Between, Circumstance, Step

PAIR = "rules: dnd4e\ncreatures:\n  rogue: {side: party}\n  guard: {side: watch}\n"
ROOM = """\
rules: dnd4e
map: |
  ######
  #....+
  #....#
  ######
creatures:
  rogue: {side: party, at: [1, 1]}
  guard: {side: watch, at: [4, 2]}
  reserve: {side: watch, at: [4, 1], offstage: true}
"""
GOBLIN = """\
Tunnel Goblin CR 1/3
NE Small humanoid (goblinoid)
Init +2; Senses darkvision 60 ft.; Perception +3
Speed 30 ft.
Skills Stealth +10
"""


@pytest.mark.parametrize(
    ("text", "squares"),
    [
        ("30 ft", 6), ("30ft.", 6), ("30 Feet", 6), ("30'", 6), ("30-foot", 6), ("6 sq", 6), ("6 squares", 6),
        ("9 m", 6), ("4.5 metres", 3), ("7.5 ft", 1.5), ("30\u00a0ft", 6), ("0", 0),
    ],
)  # fmt: skip
def test_lengths(text, squares):
    assert read_length(text) == squares


def test_every_key_of_a_creature():
    scene = read_scene("""
rules: pf1-house
map: {width: 9, height: 9}
creatures:
  ogre:
    side: watch
    label: Something big
    at: [1, 2]
    elevation: -12.5 ft
    size: large
    speed: 34 ft
    reach: 3 m
    perception: -1
    passive: 12
    bluff: 2
    sense_motive: 3
    stealth: 4
    stealth_before_size: 8
    situations: [{skill: stealth, total: 12, when: in the woods at dusk, light: dim, terrain: [Forest]}]
    senses: {low-light: true, darkvision: true, scent: 30 ft, see-invisibility: 2 sq, blindsight: false}
    smell: strong
    traits: [sniper, hide-in-plain-sight]
    plain_sight: favored-terrain
    favored_terrain: forest, hills
    powers: {whisper: -2, attack: -20}
    unlock_ranks: 10
    carries: torch
    hiding: roll
    offstage: true
    patrol: [[1, 2], {at: [5, 2], wait: 2}]
    patrol_pace: 15 ft
""")
    assert scene.creatures == (
        Creature(
            "ogre", "watch", "Something big", (1, 2), -2.5, "large", speed=6, reach=2, perception=-1, passive=12,
            bluff=2, sense_motive=3, stealth=4, stealth_before_size=8,
            situations=(Situation("stealth", 12, "in the woods at dusk", ("dim",), ("forest",)),),
            senses=Senses(low_light=True, darkvision=NO_RANGE, scent=6, see_invisibility=2), smell="strong",
            traits=frozenset({"sniper", "hide-in-plain-sight"}), plain_sight="favored-terrain",
            favored_terrain=("forest", "hills"), powers=(("whisper", -2), ("attack", -20)), unlock_ranks=10,
            carries="torch", hiding="roll", offstage=True, patrol=(Waypoint((1, 2)), Waypoint((5, 2), 2)),
            patrol_pace=3,
        ),
    )  # fmt: skip


def test_keys_of_the_scene():
    scene = read_scene(
        PAIR + "title: 1:30\nseed: 7\nlight: dim\nnoise: loud\nearshot: 50 ft\nwind: north-east\nterrain: Swamp\n"
        "turns: open\ncombat: yes\nbetween: {observer: watch, subject: [rogue], cover: improved, distance: auto}"
    )
    assert (scene.title, scene.seed) == ("1:30", 7)
    assert scene.setting == Setting(None, "dim", "loud", 10, "NE", "swamp", "open", True)
    assert scene.between == (Between(("watch",), ("rogue",), cover="superior", distance="auto"),)


def test_a_drawing_paints_each_symbol_and_fills_short_rows_with_wall():
    map = scene_from({"rules": "dnd4e", "map": "\n\n#.+'=\n:\"~,%\n. .\n\n"}).setting.map
    assert (map.width, map.height) == (5, 3)
    assert {area.kind: area.squares for area in map.areas} == {
        "wall": ((0, 0), (1, 2), (3, 2), (4, 2)), "door": ((2, 0),), "open-door": ((3, 0),), "low": ((4, 0),),
        "dim": ((0, 1),), "foliage": ((1, 1),), "fog": ((2, 1),), "noisy": ((3, 1),), "difficult": ((4, 1),),
    }  # fmt: skip


def test_walls_lights_and_areas_go_after_the_maps_own():
    map = read_scene("""
rules: dnd4e
map: {width: 5, height: 5, traced: 1, walls: [{from: [0, 0], to: [1, 1]}]}
walls: [{from: [2, 0.5], to: [2, 3], kind: door, secret: true, sight: second, sound: {stops: near, within: 10 ft}}]
lights: [{at: [4.0, 2]}, {point: [1, 1], bright: 10 ft, angle: 90, lit: no}]
areas:
  - {kind: shadow, from: [2, 1], to: [1, 2]}
  - {kind: "~", at: [0, 0]}
  - {cover: superior, terrain: Urban, squares: [[3, 3], [0, 4]]}
""").setting.map
    door = Wall((2, 0.5), (2, 3), "door", secret=True, sight=Barrier("second"), sound=Barrier("near", 2))
    assert (map.traced, map.walls) == (1, (Wall((0, 0), (1, 1)), door))
    assert map.lights == (Light((4.5, 2.5)), Light((1, 1), bright=2, angle=90, lit=False))
    assert map.areas == (
        Area(((1, 1), (2, 1), (1, 2), (2, 2)), "dim"),
        Area(((0, 0),), "fog"),
        Area(((3, 3), (0, 4)), "arrow-slit", "urban"),
    )


ROGUE, GUARD = ("rogue",), ("guard",)
CAPTAIN = {"creatures": (Creature("captain", "watch", at=(2, 2)),)}


@pytest.mark.parametrize(
    ("scene", "text", "step"),
    [
        (PAIR, "{who: rogue, do: sneak, pace: step}", Step("sneak", ROGUE, pace="step", squares=1)),
        (PAIR, "{who: party, do: move, squares: 2, toward: guard}",
         Step("move", ("party",), squares=2, toward="guard")),
        (PAIR, "{who: rogue, do: open}", Step("open", ROGUE)),
        (PAIR, "end_round", Step("end_round")),
        (PAIR, "{who: rogue, do: hide, dice: {rogue: 3, guard: [1, 20]}}",
         Step("hide", ROGUE, dice={"rogue": (3,), "guard": (1, 20)})),
        (PAIR, "{who: rogue, do: save, modifiers: {who: watch, value: -2, why: rain}}",
         Step("save", ROGUE, modifiers=(Circumstance("watch", -2, "rain"),))),
        (PAIR, "{who: rogue, do: attack, target: guard, reach: 15 ft, burst: 2, obvious: 10, hit: no}",
         Step("attack", ROGUE, target="guard", reach=3, burst=2, obvious=10, hit=False)),
        (PAIR, "{who: rogue, do: cast, reach: true, burst: 20 ft, obvious: false, slight: 5}",
         Step("cast", ROGUE, reach=True, burst=4, obvious=False, slight=5)),
        (ROOM, "{who: rogue, do: sneak, path: [[2, 1], [3, 1]]}", Step("sneak", ROGUE, path=((2, 1), (3, 1)))),
        (ROOM, "{who: rogue, do: move, to: [0, 0]}", Step("move", ROGUE, to=(0, 0))),
        (ROOM, "{who: rogue, do: attack, guess: [3, 1]}", Step("attack", ROGUE, guess=(3, 1))),
        (ROOM, "{do: open, at: [5, 1.5]}", Step("open", at=(5.0, 1.5))),
        (ROOM, "{who: guard, do: set, traits: [asleep]}", Step("set", GUARD, creature_keys={"traits": {"asleep"}})),
        (ROOM, "{who: guard, do: remove, traits: asleep}", Step("remove", GUARD, creature_keys={"traits": {"asleep"}})),
        (ROOM, "{who: guard, do: set, carries: null}", Step("set", GUARD, creature_keys={"carries": None})),
        (ROOM, "{who: guard, do: set, carries: none}", Step("set", GUARD, creature_keys={"carries": None})),
        (ROOM, "{who: guard, do: remove, carries: torch}", Step("remove", GUARD, creature_keys={"carries": "torch"})),
        (ROOM, "{who: guard, do: set, at: [5, 1]}", Step("set", GUARD, creature_keys={"at": (5, 1)})),
        (ROOM, "{who: rogue, do: set, hiding: 18}", Step("set", ROGUE, creature_keys={"hiding": 18})),
        (ROOM, "{who: guard, do: add, senses: scent}",
         Step("add", GUARD, creature_keys={"senses": Senses(scent=NO_RANGE)})),
        (ROOM, "{do: set, light: dark, wind: none}", Step("set", scene_keys={"light": "dark", "wind": None})),
        (ROOM, "{do: remove, lights: {at: [1, 1]}}", Step("remove", scene_keys={"lights": (Light((1.5, 1.5)),)})),
        (ROOM, "{do: set, walls: []}", Step("set", scene_keys={"walls": ()})),
        (ROOM, "{do: set, between: [{observer: guard, subject: rogue, cover: auto}]}",
         Step("set", between=(Between(GUARD, ROGUE, cover="auto"),))),
        (ROOM, "{who: guard, do: remove}", Step("remove", GUARD)),
        (ROOM, "{do: remove, creatures: [guard]}", Step("remove", scene_keys={"creatures": GUARD})),
        (ROOM, "{do: add, creatures: {captain: {side: watch, at: [2, 2]}}}", Step("add", scene_keys=CAPTAIN)),
        (ROOM, "{who: captain, do: add, side: Watch, at: [2, 2]}", Step("add", scene_keys=CAPTAIN)),
        (ROOM, "{who: reserve, do: add}", Step("add", ("reserve",))),
        (ROOM, "{who: reserve, do: set, offstage: false}",
         Step("set", ("reserve",), creature_keys={"offstage": False})),
    ],
)  # fmt: skip
def test_steps(scene, text, step):
    assert read_scene(f"{scene}script:\n  - {text}").script == (step,)


def test_later_steps_know_what_earlier_ones_added():
    script = read_scene(
        ROOM + "script:\n- {do: add, areas: {kind: floor, at: [0, 0]}}\n"
        "- {who: cook, do: add, side: staff, at: [0, 0]}\n- {who: [Staff, COOK], do: search}"
    ).script
    assert script[2].who == ("staff", "cook")


def test_an_exact_name_wins_and_creatures_may_share_a_square():
    scene = read_scene(
        "rules: dnd4e\nmap: ...\ncreatures: {Rat: {side: a, at: [0, 0]}, rat: {side: b, at: [0, 0]}}\n"
        "script: [{who: Rat, do: hide, under: rat}]"
    )
    assert scene.script == (Step("hide", ("Rat",), under="rat"),)


def test_one_step_gets_the_same_checks():
    cast = {"rogue": Creature("rogue", "party", at=(0, 0))}
    assert step_from({"who": "Rogue", "do": "sneak", "to": (1, 0)}, cast, Map(3, 1)) == Step("sneak", ROGUE, to=(1, 0))
    with pytest.raises(BadInput, match=r'^step \(rogue\): "to" needs a map'):
        step_from({"who": "rogue", "do": "sneak", "to": (1, 0)}, cast, None)


def test_a_sheet_is_read_beside_the_scene_and_overridden(tmp_path):
    (tmp_path / "foes").mkdir()
    (tmp_path / "foes" / "goblin.txt").write_text(GOBLIN)
    (tmp_path / "a.yaml").write_text(
        "rules: pf1-house\ncreatures:\n  snik: {side: x, from: foes/goblin.txt#Tunnel Goblin}\n"
        "  snak: {side: x, from: foes\\goblin.txt, stealth: 1, senses: {scent: 30 ft}}"
    )
    snik, snak = load_scene(tmp_path / "a.yaml").creatures
    assert (snik.name, snik.side, snik.size, snik.stealth, snik.perception) == ("snik", "x", "small", 10, 3)
    assert (snak.stealth, snak.perception, snak.senses) == (1, 3, Senses(darkvision=12, scent=6))


def test_a_map_file_takes_options(tmp_path):
    from PIL import Image

    Image.new("RGB", (140, 70)).save(tmp_path / "yard #2.png")
    map = scene_from({"rules": "dnd4e", "map": {"file": "yard #2.png", "grid": 35}}, tmp_path).setting.map
    assert (map.width, map.height) == (4, 2)


@pytest.mark.parametrize(
    "keys",
    [
        {"map": __file__},
        {"map": {"file": __file__}},
        {"creatures": {"a": {"side": "x", "from": __file__}}},
        {"script": [{"do": "set", "map": __file__}]},
        {"script": [{"do": "add", "who": "a", "side": "x", "from": __file__}]},
    ],
)
def test_with_no_folder_no_file_is_read(keys):
    with pytest.raises(BadInput, match="may read none"):
        scene_from({"rules": "dnd4e", **keys}, None)


def test_examples_are_found_from_any_folder_unless_a_file_has_the_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert {"storeroom", "heist"} <= set(example_names())
    assert all(load_scene(name.upper()).creatures for name in example_names())
    with pytest.raises(BadInput, match='Did you mean "storeroom"'):
        load_scene("storerom")
    Path("storeroom").write_text("rules: dnd4e\ntitle: mine")
    assert load_scene("storeroom").title == "mine"
