"""Invented creatures as Foundry, the SRD, the Character Builder and spreadsheets save them."""


def item(kind, name, **system):
    return {"_id": name, "name": name, "type": kind, "system": system}


def actor(name, system, *items, kind="npc", **others):
    return {"_id": name, "name": name, "type": kind, "system": system, "items": list(items), **others}


def scores(**values):
    return {name: {"value": value} for name, value in values.items()}


def change(target, formula, kind="untyped"):
    return {"target": target, "formula": formula, "type": kind}


PF1_ACTOR = actor(
    "Tunnel Scout",
    {
        "abilities": scores(dex=16, wis=13, cha=8),
        "attributes": {"speed": {"land": {"base": 30}}},
        "skills": {"ste": {"ability": "dex", "acp": True, "rank": 4}, "per": {"ability": "wis", "rank": 2}},
        "traits": {"size": "sm", "senses": {"dv": {"value": 60}, "bse": {"value": 15}, "ll": {"enabled": True}}},
    },
    item("class", "Scout", level=4, classSkills={"ste": True}),
    item("feat", "Focus", changes=[change("skill.ste", "ifelse(gte(@skills.ste.rank,10),6,3)")]),
    item("equipment", "Mail", subType="armor", equipmentSubtype="mediumArmor", equipped=True, masterwork=True,
         armor={"acp": 4}),
    item("equipment", "Cloak", equipped=True, changes=[change("skill.ste", "5", "competence")]),
    item("equipment", "Boots", equipped=True, changes=[change("skill.ste", "2", "competence")]),
    item("equipment", "Lenses", equipped=False, changes=[change("skill.per", "5")]),
    item("buff", "Grace", active=True, changes=[change("dex", "4", "enh")]),
    item("buff", "Fade", active=False, changes=[change("skill.ste", "20")]),
    item("feat", "Hunch", changes=[change("skill.per", "1d4")],
         contextNotes=[{"target": "skill.ste", "text": "+[[2]] Stealth in caves"}]),
)  # fmt: skip

DND5E_ACTOR = actor(
    "Marsh Knife",
    {
        "abilities": scores(dex=17, wis=12, cha=14),
        "attributes": {"senses": {"darkvision": None, "units": None}, "movement": {"walk": None}},
        "skills": {"ste": {"value": 2}, "prc": {"value": 0.5, "bonuses": {"check": "@abilities.cha.mod"}}},
        "traits": {"size": "sm"},
    },
    item("class", "Rogue", levels=3),
    item("class", "Bard", levels=2),
    item("race", "Bog Folk", senses={"darkvision": 18, "units": "m"}, movement={"walk": 25, "units": "ft"}),
    {
        **item("equipment", "Luck Stone", equipped=True),
        "effects": [
            {"transfer": True, "changes": [{"key": "system.bonuses.abilities.check", "mode": 2, "value": "+1"}]}
        ],
    },
    kind="character",
)

DND4E_ACTOR = actor(
    "Ash Toad",
    {
        "advancedCals": False,
        "abilities": scores(dex="16", wis="12", cha="6"),
        "details": {"level": 5, "size": "lg"},
        "skills": {"stl": {"base": 0, "value": 0}, "prc": {"base": 8, "value": 8}, "ins": {"base": 4, "feat": 2}},
        "senses": {"special": {"value": [["dv", ""], ["ts", "10"]]}},
        "movement": {"base": {"base": 4}},
    },
    kind="NPC",
)

PF2E_ACTOR = actor(
    "Lamp Moth",
    {
        "abilities": {"dex": {"mod": 4}, "wis": {"mod": 1}, "cha": {"mod": -2}},
        "attributes": {"speed": {"value": 10, "otherSpeeds": [{"type": "fly", "value": 40}]}},
        "perception": {"mod": 6, "senses": [{"type": "greater-darkvision"}, {"type": "scent", "range": 60}]},
        "skills": {"stealth": {"base": 9, "special": [{"base": 12, "label": "in fog"}]}},
        "traits": {"size": {"value": "tiny"}},
    },
)

PF2E_CHARACTER = actor(
    "Wren",
    {
        "build": {"attributes": {"boosts": {"1": ["dex", "wis", "cha", "con"], "5": ["dex", "wis", "int", "con"]}}},
        "details": {"level": {"value": 3}, "keyability": {"value": "dex"}},
        "skills": {"deception": {"rank": 2}},
    },
    item("ancestry", "Reedling", size="sm", speed=25, vision="low-light-vision",
         boosts={"0": {"value": ["dex"]}, "1": {"value": ["str", "wis"], "selected": "wis"}},
         flaws={"0": {"value": ["str"]}}),
    item("class", "Rogue", perception=2, trainedSkills={"value": ["stealth"]}, keyAbility={"value": ["dex"]}),
    item("armor", "Hide", strength=2, checkPenalty=-2, equipped={"inSlot": True}),
    item("equipment", "Cloak", rules=[{"key": "FlatModifier", "selector": "stealth", "type": "item", "value": 1}]),
    kind="character",
)  # fmt: skip

SRD_MONSTER = {
    "name": "Cellar Eel",
    "size": "Large",
    "speed": {"swim": "40 ft.", "hover": False},
    "dexterity": 15,
    "wisdom": 9,
    "charisma": 4,
    "proficiencies": [
        {"value": 4, "proficiency": {"index": "saving-throw-dex", "name": "Saving Throw: DEX"}},
        {"value": 3, "proficiency": {"index": "skill-perception", "name": "Skill: Perception"}},
    ],
    "senses": {"blindsight": "30 ft. or 10 ft. while deafened (blind beyond this radius)", "passive_perception": 13},
}

CHARACTER = """\
\ufeff<?xml version="1.0" encoding="UTF-8"?>
<D20Character game-system="D&amp;D4E">
  <CharacterSheet>
    <Details><name> Tam &amp; Co </name><Level> 6 </Level></Details>
    <StatBlock>
      <Stat value="14"><alias name="Charisma"/><alias name="CHA"/></Stat>
      <Stat value="6"><alias name="Level"/></Stat>
      <Stat value="5"><alias name="Stealth Trained"/></Stat>
      <Stat value="13"><alias name="Stealth"/><statadd value="2" conditional="while in a crowd"/></Stat>
      <Stat name="Perception" value="9"/>
      <Stat value="21"><alias name="Passive Perception"/></Stat>
      <Stat value="4"><alias name="Insight"/></Stat>
      <Stat value="7"><alias name="Speed"/></Stat>
    </StatBlock>
    <RulesElementTally>
      <RulesElement name="Small" type="Size"/><RulesElement name="Low-light" type="Vision"/>
    </RulesElementTally>
  </CharacterSheet>
</D20Character>
"""

ROSTER = """\
Name,Side,Size,Speed,Perception,Stealth,Bluff,Sense Motive,Senses
Zoé,party,Small,20 ft,4,9,2,1,"darkvision 60 ft, low-light vision"
Gate Guard,watch,Medium,6 sq,-1,-3,0,2,
"""
