"""The smallest scene: a thief with Stealth +6, and a sentry with Perception +3 (passive 13)."""

import pytest

from unseen import Game
from unseen.rulesets import NAMES

rule = pytest.mark.rule
FOURTH = ("dnd4e", "dnd4e-house")
FIFTH = ("dnd5e-2014", "dnd5e-2024")
PATHFINDER = ("pf1", "pf1-house", "pf1-playtest")
every_ruleset = pytest.mark.parametrize("rules", NAMES)
fourth_edition = pytest.mark.parametrize("rules", FOURTH)
pathfinder = pytest.mark.parametrize("rules", PATHFINDER)


def every_ruleset_but(*names):
    """For a shared ruling that these games' own rules outrank."""
    return pytest.mark.parametrize("rules", [name for name in NAMES if name not in names])


SIZE_TABLE = [
    ("fine", 16), ("diminutive", 12), ("tiny", 8), ("small", 4), ("medium", 0),
    ("large", -4), ("huge", -8), ("gargantuan", -12), ("colossal", -16),
]  # fmt: skip
# More creatures for `others`.
MATE = {"side": "keep", "perception": 3}
FRIEND = {"side": "party", "stealth": 6}
_BETWEEN = ("cover", "concealment", "distance", "awareness")


class Duel(Game):
    def thief(self, do, die=None, against=None, **keys):
        """A step by the thief, with its own die and the sentry's."""
        return self._step("thief", do, {"thief": die, "sentry": against}, keys)

    def sentry(self, do, die=None, against=None, **keys):
        """A step by the sentry, with its own die and the thief's."""
        return self._step("sentry", do, {"sentry": die, "thief": against}, keys)

    def _step(self, who, do, dice, keys):
        """Takes `cover`, `concealment`, `distance` and `awareness` for what then holds from sentry to thief."""
        if do in ("attack", "snipe") and "guess" not in keys:
            keys.setdefault("target", "sentry" if who == "thief" else "thief")
        given = {name: face for name, face in dice.items() if face} | keys.pop("dice", {})
        if between := _between("sentry", keys):
            keys["between"] = between
        return self.act(who, do, dice=given, **keys)

    def gm(self, **keys):
        """The GM sets keys of the scene, or what holds from sentry to thief."""
        if between := _between("sentry", keys):
            keys["between"] = between
        return self.act(None, "set", **keys)

    def end_round(self, **keys):
        return self.act(None, "end_round", **keys)

    @property
    def knows(self):
        """The sentry's awareness of the thief."""
        return self.awareness("sentry", "thief")

    @property
    def round(self):
        return self.state.world.round

    def sheet(self, name):
        return self.state.world.tokens[name].creature

    def at(self, name):
        return self.sheet(name).at

    def in_turn(self, name):
        return self.state.world.tokens[name].turn.open


def _between(observer, keys):
    words = {key: keys.pop(key) for key in _BETWEEN if key in keys}
    return [{"observer": observer, "subject": "thief", **words}] if words else []


def duel(rules, thief=None, sentry=None, others=None, *, hiding=None, plan=None, seed=1, **keys):
    """`cover`, `concealment`, `distance` and `awareness` hold from the sentry's whole side to the thief.

    `plan` is a drawing with its rows parted by spaces, in which T and S stand for the two on open floor. The other
    keys are the scene's.
    """
    creatures = {
        "thief": {"side": "party", "stealth": 6, "hiding": hiding} | (thief or {}),
        "sentry": {"side": "keep", "perception": 3} | (sentry or {}),
    } | (others or {})
    if plan:
        for name, letter in (("thief", "T"), ("sentry", "S")):
            for y, row in enumerate(plan.split()):
                if letter in row:
                    creatures[name]["at"] = [row.index(letter), y]
        keys["map"] = "".join(f"{row}\n" for row in plan.replace("T", ".").replace("S", ".").split())
    keys["between"] = _between("keep", keys) + keys.get("between", [])
    return Duel.build({"rules": rules, "creatures": creatures, **keys}, seed=seed)


def having(*traits):
    return {"traits": list(traits)}


def checks(ruling, observer="sentry", subject="thief"):
    """The totals of each check between the two, as (Stealth or DC, Perception)."""
    assert not ruling.refused, ruling.refused
    return [
        (check.subject.total, check.observer.total)
        for check in ruling.checks
        if (check.observer.side.who, check.subject.side.who) == (observer, subject)
    ]


def stealth(ruling):
    return checks(ruling)[-1][0]


def perception(ruling):
    return checks(ruling)[-1][1]


def attack(ruling):
    """Whether it has the edge, and what it adds to hit."""
    assert not ruling.refused, ruling.refused
    return ruling.attack.edge, ruling.attack.modifier


def refusal(ruling):
    """The id of the rule that refused the step, if one did."""
    return ruling.refused and ruling.refused.rule
