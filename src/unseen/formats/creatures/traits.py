"""The special abilities that bear on hiding, where a sheet plainly states them."""

import re

from unseen.formats.creatures.draft import Draft
from unseen.formats.creatures.senses import add_sense
from unseen.formats.creatures.situations import terrains_in
from unseen.model.creature import Trait

_ALWAYS_INVISIBLE = re.compile(
    r"natural invisibility|naturally invisible|\binvisibility\.? the [\w' -]{1,40} (?:is invisible|has the invisible)"
    r"(?! (?:condition )?(?:while|when|until|to|in|if)\b)"
)
_ON_DEMAND = re.compile(r"natural invisibility \((?:ex|su)\)[^.]{0,200}?\b(?:action|at will)\b")
_BLIND = re.compile(r"(?:^|[,;] ?)(?:blind(?: \((?:ex|su)\))?|ooze traits) ?(?:$|[,;])")
_FAVORED = re.compile(r"favou?red terrains?:? ?\(?([^()]{1,120})")
_WITHOUT_COVER = re.compile(r"camouflage[^.]{0,12}\.?([^.]{0,240}?)(?:even (?:if|when|without)|without (?:any )?cover)")
_ADVANTAGE = re.compile(r"\b((?:dis)?advantage) on (?:[a-z ]{0,20}\()?(stealth|perception)\)? checks([^.]{0,100})")
_SENSE_WORDS = re.compile(r" that rely on (?:sight|hearing|smell|or|and|[ ,])+$")
# Features that are known by their names.
_NAMED: dict[str, dict[str, Trait]] = {
    "dnd5e": {
        "cunning action": "cunning-action",
        "nimble escape": "cunning-action",
        "skulker": "skulker",
        "naturally stealthy": "naturally-stealthy",
        "mask of the wild": "mask-of-the-wild",
        "reliable talent": "reliable-talent",
    },
    "pf2e": {"swift sneak": "swift-sneak", "foil senses": "foil-senses", "legendary sneak": "hide-in-plain-sight"},
}


def read_traits(draft: Draft, listed: str, prose: str = "") -> None:
    """`listed` names the creature's abilities, with commas between; `prose` is the text that describes them."""
    listed, prose = listed.lower(), prose.lower().replace("\n", " ")
    described = prose if draft.game in ("dnd5e", "pf2e") else ""
    if "invisib" in listed + described and _ALWAYS_INVISIBLE.search(f"{listed}, {described}"):
        if _ON_DEMAND.search(prose):
            draft.note("unused", "Its natural invisibility takes an action: give it the trait when it uses it.")
        else:
            draft.traits.add("greater-invisibility")
            draft.note("read", "It is naturally invisible, even when it attacks.")
    if _BLIND.search(listed) and ("blindsight" in draft.senses or "ooze traits" not in listed):
        add_sense(draft, "blind", None)
    if draft.game == "dnd4e":
        return
    for favored in _FAVORED.finditer(listed):
        draft.favored_terrain += terrains_in(favored[1])
    if "camouflage" in listed or "camouflage" in described:
        _camouflage(draft, prose)
    if "hide in plain sight" in listed and draft.game in ("pf1", None):
        _plain_sight(draft, f"{listed} {prose}")
    for name, trait in _NAMED.get(draft.game or "", {}).items():
        # A creature may be called after one, as a skulker is.
        if name in listed.split(", ") or (name not in draft.name.lower() and re.search(rf"\b{name}\b", described)):
            draft.traits.add(trait)
            draft.note("read", f"{name.title()}: the trait {trait}.")
    if draft.game == "dnd5e":
        for found in _ADVANTAGE.finditer(described):
            _advantage(draft, found[1], found[2], found[3], described[: found.start()].rpartition(".")[2][-200:])


def _advantage(draft: Draft, edge: str, skill: str, when: str, before: str) -> None:
    """It becomes a trait if it always holds. `before` is the start of its sentence."""
    always = not when.strip() or when.startswith(" and on ")
    limited = re.search(r"\b(?:while|when|if|until|in)\b", before)
    trait: Trait | None = None
    if skill == "stealth" and always:
        trait = "stealth-advantage" if edge == "advantage" else "stealth-disadvantage"
    elif skill == "perception" and edge == "advantage" and (always or _SENSE_WORDS.match(when)):
        trait = "keen-sight" if when.endswith("on sight") else "keen-senses"
    if trait is None or limited:
        draft.note(
            "unused", f"It has {edge} on {skill.title()} checks{when}: give it `{edge}` in a step where it applies."
        )
        return
    draft.traits.add(trait)
    draft.note("read", f"It has {edge} on {skill.title()} checks: the trait {trait}.")
    if skill == "perception" and draft.passive == 15 + draft.skills.get("perception", draft.modifiers.get("wis", 0)):
        draft.passive -= 5
        draft.note("derived", "Its passive Perception already counted that advantage, which the rules now add.")


def _camouflage(draft: Draft, prose: str) -> None:
    """Many monsters' "camouflage" is a disguise or a bonus. The trait is the ranger's: hiding without cover."""
    if rule := _WITHOUT_COVER.search(prose):
        draft.favored_terrain = draft.favored_terrain or terrains_in(rule[1])
    if draft.favored_terrain:
        draft.traits.add("camouflage")
        draft.note("read", f"Camouflage: it can hide without cover in {' or '.join(draft.favored_terrain)}.")
    elif draft.game != "dnd5e":
        draft.note("unused", "Its camouflage names no terrain in which it can hide without cover.")


def _plain_sight(draft: Draft, text: str) -> None:
    draft.traits.add("hide-in-plain-sight")
    rule = text[text.rindex("hide in plain sight") :][:400]
    if re.search(r"within 10 f[a-z.]{1,3} of|shadow (?:jump|illusion)|summon shadow", rule) or "shadowdancer" in text:
        draft.plain_sight = "near-dim-light"
        draft.note("read", "Hide in plain sight, near dim light.")
    elif terrain := draft.favored_terrain or terrains_in(rule.partition(".")[0].partition(",")[0]):
        draft.plain_sight, draft.favored_terrain = "favored-terrain", terrain
        draft.note("read", f"Hide in plain sight, in {' or '.join(terrain)}.")
    else:
        draft.note("guessed", "Hide in plain sight: taken to work anywhere.")
