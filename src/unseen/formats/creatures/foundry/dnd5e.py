"""Actors of the dnd5e system, which stores how many times proficiency counts and not the totals."""

import math

from unseen.formats.creatures.draft import KEY_ABILITY, Draft, Skill, modifier
from unseen.formats.creatures.foundry.actor import Actor
from unseen.formats.creatures.phrases import size_in
from unseen.formats.creatures.senses import add_sense, read_senses, read_speeds
from unseen.formats.creatures.traits import read_traits
from unseen.formats.creatures.values import dig, number, record, whole, words
from unseen.formats.lengths import UNITS
from unseen.formats.text import quoted
from unseen.model.distance import FEET_PER_SQUARE

_SKILLS: dict[Skill, str] = {"perception": "prc", "stealth": "ste", "bluff": "dec", "sense_motive": "ins"}


def read(actor: Actor, draft: Draft) -> None:
    draft.size = size_in(words(actor.system, "traits.size") or "med")
    proficiency = _proficiency(actor)
    actor.derived |= {"prof": proficiency, "attributes.prof": proficiency}
    for name in ("str", "dex", "con", "int", "wis", "cha"):
        draft.modifiers[name] = modifier(int(actor.value(draft, f"abilities.{name}.value", 10)))
        actor.derived[f"abilities.{name}.mod"] = draft.modifiers[name]
    for skill, key in _SKILLS.items():
        ability = words(actor.system, f"skills.{key}.ability") or KEY_ABILITY[skill]
        times = actor.value(draft, f"skills.{key}.value") or (0.5 if dig(actor.flags, "dnd5e.jackOfAllTrades") else 0)
        paths = (f"skills.{key}.bonuses.check", f"abilities.{ability}.bonuses.check")
        bonus = sum(actor.value(draft, path) for path in (*paths, "bonuses.abilities.check", "bonuses.abilities.skill"))
        parts = [(ability.title(), draft.modifiers.get(ability, 0)), ("proficiency", math.floor(times * proficiency))]
        draft.add_up(skill, [*parts, ("bonuses", int(bonus))])
    passive = actor.value(draft, "skills.prc.bonuses.passive") + 5 * whole(actor.system, "skills.prc.roll.mode")
    if passive := passive + (5 if dig(actor.flags, "dnd5e.observantFeat") else 0):
        draft.passive = 10 + draft.skills["perception"] + int(passive)
    _read_lengths(actor, draft)
    for item in actor.of_kind("equipment"):
        noisy = item.system.get("stealth") is True or "stealthDisadvantage" in str(item.system.get("properties"))[:999]
        if noisy and item.system.get("equipped"):
            draft.traits.add("stealth-disadvantage")
            draft.note("read", f"Its {quoted(item.name)} gives disadvantage on Stealth.")
    features = (f"{item.name}. {_description(item.system)}" for item in actor.of_kind("feat") if not actor.player)
    names = ", ".join(item.name for item in actor.of_kind("feat") if actor.player)
    read_traits(draft, names, " ".join(features))


def _proficiency(actor: Actor) -> int:
    levels = sum(whole(item.system, "levels") for item in actor.of_kind("class"))
    rank = max(levels, whole(actor.system, "details.level" if actor.player else "details.cr"), 1)
    return (rank + 7) // 4


def _description(item: object) -> str:
    text = words(item, "description.value")
    return " ".join(piece.rpartition(">")[2] for piece in text.split("<")).strip()


def _read_lengths(actor: Actor, draft: Draft) -> None:
    """A character's senses and speeds are null unless they override those of its race."""
    race = next((item.system for item in actor.of_kind("race")), {})

    def squares(group: str, key: str) -> float:
        own, racial = record(actor.system, f"attributes.{group}"), record(race, group)
        key = f"ranges.{key}" if "ranges" in own else key
        inherited = number(racial, key, f"ranges.{key}", key.removeprefix("ranges."))
        unit = words(own, "units") or words(racial, "units")
        return max(actor.value(draft, f"attributes.{group}.{key}", inherited), 0) / UNITS.get(unit, FEET_PER_SQUARE)

    for sense in ("darkvision", "blindsight", "tremorsense", "truesight"):
        add_sense(draft, sense, squares("senses", sense))
    read_senses(draft, words(actor.system, "attributes.senses.special", "traits.senses"))
    read_senses(draft, words(race, "senses.special"))
    read_speeds(
        draft,
        f"{words(actor.system, 'attributes.speed.value')}, {words(actor.system, 'attributes.speed.special')}".strip(
            ", "
        ),
    )
    for mode in ("walk", "fly", "swim", "climb", "burrow"):
        if (speed := squares("movement", mode)) or number(actor.system, f"attributes.movement.{mode}") == 0:
            draft.speeds[mode] = speed
