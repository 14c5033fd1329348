"""Actors of the pf2e system. A monster's totals are stored; a character's follow from its build."""

from unseen.formats.creatures.draft import KEY_ABILITY, Draft, Skill, modifier
from unseen.formats.creatures.foundry.actor import Actor
from unseen.formats.creatures.phrases import size_in
from unseen.formats.creatures.senses import add_sense, read_senses
from unseen.formats.creatures.situations import add_situation
from unseen.formats.creatures.skills import read_skills
from unseen.formats.creatures.traits import read_traits
from unseen.formats.creatures.values import Record, dig, members, number, record, records, whole, words
from unseen.formats.text import quoted
from unseen.model.distance import FEET_PER_SQUARE

_SKILLS: dict[Skill, str] = {"perception": "perception", "stealth": "stealth", "bluff": "deception"}
_ABILITIES = ("str", "dex", "wis", "cha")


def read(actor: Actor, draft: Draft) -> None:
    draft.level = whole(actor.system, "details.level.value")
    actor.derived["actor.level"] = draft.level
    if actor.player:
        _read_character(actor, draft)
    else:
        _read_monster(actor, draft)
    _read_senses(actor, draft)
    _read_rules(actor, draft)
    read_traits(draft, actor.item_names())


def _read_monster(actor: Actor, draft: Draft) -> None:
    system = actor.system
    draft.size = size_in(words(system, "traits.size.value", "traits.size"))
    for name in _ABILITIES:
        if (value := number(system, f"abilities.{name}.mod")) is not None:
            draft.modifiers[name] = int(value)
    # Older versions keep each skill as an item.
    lores = {item.name.lower(): item.system for item in actor.of_kind("lore")}
    adjustment = words(system, "attributes.adjustment")
    for skill, key in _SKILLS.items():
        total = number(system, f"skills.{key}.base", f"{key}.mod", f"attributes.{key}.value")
        total = number(lores.get(key), "mod.value") if total is None else total
        if total is None:
            continue
        draft.skills[skill] = int(total)
        if change := {"elite": 2, "weak": -2}.get(adjustment, 0):
            draft.add_up(skill, [("base", int(total)), (adjustment, change)])
        for special in records(system, f"skills.{key}.special"):
            if skill == "stealth" and (base := number(special, "base")) is not None:
                add_situation(draft, skill, int(base) + change, words(special, "label"))
        for variant in records(lores.get(key), "variants"):
            read_skills(draft, f"{key} {draft.skills[skill]:+} ({words(variant, 'label')})")
    speeds = {words(other, "type"): number(other, "value") for other in records(system, "attributes.speed.otherSpeeds")}
    speeds["walk"] = number(system, "attributes.speed.value") or _feet_in(words(system, "attributes.speed.value"))
    draft.speeds = {mode: max(feet, 0) / FEET_PER_SQUARE for mode, feet in speeds.items() if feet is not None}


def _feet_in(text: str) -> float | None:
    return number(text.partition(" ")[0])


def _read_character(actor: Actor, draft: Draft) -> None:
    ancestry = next((item.system for item in actor.of_kind("ancestry")), {})
    draft.size = size_in(words(ancestry, "size") or words(actor.system, "traits.size.value"))
    if feet := whole(ancestry, "speed"):
        draft.speeds["walk"] = max(feet, 0) / FEET_PER_SQUARE
    read_senses(draft, words(ancestry, "vision"))
    draft.modifiers = _attributes(actor, draft.level or 1)
    for skill, key in _SKILLS.items():
        rank, ability = _rank(actor, draft, key), KEY_ABILITY[skill]
        parts = [(ability.title(), draft.modifiers[ability]), ("proficiency", rank and 2 * rank + (draft.level or 0))]
        for armour in actor.of_kind("armor") if skill == "stealth" else ():
            needed = whole(armour.system, "strength", "strength.value")
            strong = draft.modifiers["str"] >= (modifier(needed) if needed >= 10 else needed)
            noisy = "noisy" in members(armour.system, "traits.value")
            if dig(armour.system, "equipped.inSlot") and (noisy or not strong):
                parts.append((armour.name, -abs(whole(armour.system, "checkPenalty", "checkPenalty.value"))))
        draft.add_up(skill, parts)
    draft.note("guessed", "A character's totals are not stored, and some feats change them: compare with the sheet.")


def _attributes(actor: Actor, level: int) -> dict[str, int]:
    """The modifiers as typed in, or else from the boosts and flaws."""
    typed = record(actor.system, "abilities")
    if any(number(typed, f"{name}.mod") for name in _ABILITIES):
        return {name: whole(typed, f"{name}.mod") for name in _ABILITIES}
    if any(number(typed, f"{name}.value") not in (None, 10) for name in _ABILITIES):
        return {name: modifier(whole(typed, f"{name}.value") or 10) for name in _ABILITIES}
    boosts, flaws = [], []
    for item in actor.of_kind("ancestry", "background", "class"):
        alternative = members(item.system, "alternateAncestryBoosts")
        boosts += alternative or [_chosen(slot) for slot in records(item.system, "boosts")]
        flaws += [] if alternative else [_chosen(slot) for slot in records(item.system, "flaws")]
        boosts += [dig(item.system, "voluntary.boost")]
        flaws += members(item.system, "voluntary.flaws")
        if item.kind == "class":
            boosts.append(_chosen(record(item.system, "keyAbility")) or dig(actor.system, "details.keyability.value"))
    for gained in (1, 5, 10, 15, 20):
        if gained <= level:
            boosts += members(actor.system, f"build.attributes.boosts.{gained}", f"build.abilities.boosts.{gained}")
    counts = {name: boosts.count(name) - flaws.count(name) for name in _ABILITIES}
    # Past +4 it takes two boosts to gain a point.
    return {name: min(count, 4) + max(count - 4, 0) // 2 for name, count in counts.items()}


def _chosen(slot: Record) -> object:
    choices = members(slot, "value")
    return choices[0] if len(choices) == 1 else slot.get("selected")


def _rank(actor: Actor, draft: Draft, key: str) -> int:
    paths = (f"skills.{key}.rank", f"skills.{key[:3]}.rank", f"{key}.rank", f"attributes.{key}.rank")
    ranks = [whole(actor.system, path) for path in paths]
    for item in actor.items:
        ranks.append(whole(item.system, f"subfeatures.proficiencies.{key}.rank"))
        if item.kind in ("class", "background"):
            trained = members(item.system, "trainedSkills.value")
            ranks += [whole(item.system, key), int(key in trained or key[:3] in trained)]
        for rule in records(item.system, "rules"):
            if words(rule, "path").removeprefix("system.") in paths and not rule.get("predicate"):
                ranks.append(actor.bonus(draft, rule.get("value"), quoted(item.name)))
    return min(max(ranks), 4)


def _read_senses(actor: Actor, draft: Draft) -> None:
    rules = [rule for item in actor.items for rule in records(item.system, "rules") if rule.get("key") == "Sense"]
    for sense in records(actor.system, "perception.senses", "traits.senses") + rules:
        if not sense.get("predicate"):
            acuity = f" ({words(sense, 'acuity')})" if "precise" in words(sense, "acuity") else ""
            read_senses(draft, f"{words(sense, 'type', 'selector')}{acuity} {whole(sense, 'range', 'value') or ''}")
    read_senses(draft, words(actor.system, "traits.senses.value"))
    details = words(actor.system, "perception.details")
    if "+" in details and "perception" in draft.skills:
        read_skills(draft, f"perception {draft.skills['perception']:+} ({details.strip('()')})")
    else:
        read_senses(draft, details)
    if dig(actor.system, "perception.vision") is False:
        add_sense(draft, "blind", None)


def _read_rules(actor: Actor, draft: Draft) -> None:
    """Items' modifiers. Of each type the best bonus and the worst penalty count; one with a condition is offered."""
    for skill, key in _SKILLS.items():
        best: dict[object, tuple[str, int]] = {}
        for item in actor.items:
            carried = record(item.system, "equipped")
            if carried.get("invested") is False or carried.get("carryType") in ("stowed", "dropped"):
                continue
            for rule in records(item.system, "rules"):
                if rule.get("key") != "FlatModifier" or key not in (rule.get("selector"), *members(rule, "selector")):
                    continue
                value = actor.bonus(draft, rule.get("value"), quoted(item.name))
                kind = (words(rule, "type").replace("untyped", "") or len(best), value > 0)
                if rule.get("predicate"):
                    draft.note("unused", f"{quoted(item.name)} sometimes adds {value:+} to {draft.skill_name(skill)}.")
                elif abs(value) > abs(best.get(kind, ("", 0))[1]):
                    best[kind] = item.name, value
        if best and skill in draft.skills:
            draft.add_up(skill, [("base", draft.skills[skill]), *best.values()], ", with its items")
