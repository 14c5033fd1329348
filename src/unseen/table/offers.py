"""What a page should offer under a ruleset: the steps, keys and traits that mean something in its game."""

from typing import get_args

from unseen.model.creature import Creature, Trait
from unseen.model.step import EVERY_STEP, KEYS, Action
from unseen.rules.dice import Edge
from unseen.rules.ruleset import Ruleset
from unseen.rules.token import Token
from unseen.table.position import Data

# These count in every game. Any other trait belongs to the games whose rules name it.
COMMON_TRAITS: tuple[Trait, ...] = (
    "invisible", "greater-invisibility", "blinded", "deafened", "distracted", "asleep", "down", "flying",
    "hide-in-plain-sight", "camouflage",
)  # fmt: skip


def has_advantage(rules: Ruleset) -> bool:
    """Whether advantage is a second die in this game."""
    return rules.stealth_die(Token(Creature("", "")), None, [Edge(True, "", "all.gm")]).count > 1


def offers(rules: Ruleset) -> Data:
    game, book = rules.game, rules.book
    has_verb = {"divert": rules.diversion_rule is not None, "take_cover": "take_cover" in game.costs}
    has_key = {
        "take_10": game.takes_10,
        "group_check": rules.group_rule is not None,
        "advantage": has_advantage(rules),
        "disadvantage": has_advantage(rules),
        "under": rules.shares_space,
        "unwilling": "behind-unwilling" in rules.numbers,
        "slight": book.id_of("small-actions") in book.rules,
        "obvious": book.id_of("invisible-attacker") in book.rules,
    }
    steps = {
        verb: [key for key in (*keys, *EVERY_STEP) if has_key.get(key, True)]
        for verb, keys in KEYS.items()
        if has_verb.get(verb, True)
    }
    if "seek-burst" not in rules.numbers:
        steps["search"].remove("at")
    text = " ".join(rule.says for rule in book.rules.values())
    named = game.words.get("action")
    return {
        "steps": steps,
        "actions": ("free", *named) if named else get_args(Action),
        "traits": [trait for trait in get_args(Trait) if trait in COMMON_TRAITS or f"`{trait}`" in text],
        "noticing": rules.noticing,
        "total_stands": rules.total_stands,
    }
