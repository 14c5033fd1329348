"""Creatures between an attacker and its target, in the games that count cover by corners."""

import pytest

from tests.duels import fourth_edition, pathfinder, rule
from unseen import Game


def shot(rules, between, kind="ranged"):
    creatures = {
        "archer": {"side": "party", "at": [0, 0], "reach": "20 ft"},
        "sentry": {"side": "keep", "at": [4, 0]},
        "body": {"at": [2, 0]} | between,
    }
    game = Game.build({"rules": rules, "map": ".....\n.....", "creatures": creatures})
    return game.act("archer", "attack", target="sentry", kind=kind).attack.modifier


@rule("4e.attacks")
@fourth_edition
@pytest.mark.parametrize(("side", "modifier"), [("keep", -2), ("party", 0)])
def test_only_a_foe_in_the_way_gives_cover_from_a_shot(rules, side, modifier):
    assert shot(rules, {"side": side}) == modifier
    assert shot(rules, {"side": side}, "melee") == 0


@rule("pf.attacks")
@pathfinder
@pytest.mark.parametrize(
    ("body", "modifier"),
    [
        ({"side": "keep"}, -4),
        ({"side": "party"}, -4),
        ({"side": "keep", "traits": ["down"]}, 0),
        ({"side": "keep", "at": [2, 1]}, 0),
    ],
)
def test_anyone_standing_in_the_way_gives_soft_cover_from_a_shot(rules, body, modifier):
    assert shot(rules, body) == modifier
