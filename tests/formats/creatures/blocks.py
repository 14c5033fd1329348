"""Stat blocks of invented monsters, in each game's layouts."""

from unseen.formats.creatures import read_creatures, sheet_json

PF1 = """\
Fen Skulker CR 3
XP 800
NE Small monstrous humanoid (aquatic)
Init +3; Senses darkvision 90 ft., low-light vision, scent, tremorsense 20 ft.; Perception +7 (+11 in water)
DEFENSE
AC 16, touch 14, flat-footed 13 (+3 Dex, +2 natural, +1 size)
hp 30 (4d10+8)
Fort +3, Ref +7, Will +5
OFFENSE
Speed 20 ft., swim 40 ft.
Melee 2 claws +6 (1d4+1)
STATISTICS
Str 12, Dex 17, Con 14, Int 9, Wis 13, Cha 7
Base Atk +4; CMB +4; CMD 17
Feats Skill Focus (Stealth), Alertness
Skills Bluff –1, Knowledge (nature, planes) +2, Perception +7, Sense Motive +3, Stealth +14 (+18 in dim light, \
+22 when motionless in swamps), Swim +9; Racial Modifiers +4 Stealth in dim light
Languages Aquan
ECOLOGY
Environment cold swamps
A skulker that loses its mud has Stealth +2 and Perception +1.
"""

HERO_LAB = """\
Brannoch Vell      CR –
Male dwarf barbarian 4 (Homebrew Folio 12)
CN Medium Humanoid (Dwarf)
Init +1; Senses Darkvision (60 feet); Perception +8
--------------------
Defense
--------------------
AC 14, touch 9, flat-footed 13. . (+5 armor, +1 Dex, -2 rage)
hp 50 (4d12+20)
Fort +9, Ref +2, Will +4
--------------------
Offense
--------------------
Spd 30 ft.
Space 2½ ft.; Reach 0 ft.
--------------------
Tactics
--------------------
Base Statistics When not raging, his statistics are
Init +1; Senses Perception +6; AC 16, touch 11; Str 16, Dex 8, Con 16, Wis 8;
Skills Climb +5, Stealth -7.
--------------------
Statistics
--------------------
Str 16/20, Dex 13, Con 16/20, Int 10, Wis 12, Cha 6
Base Atk +4; CMB +9; CMD 18
Skills Acrobatics +2 (-2 to jump), Climb +7, Perception +8 (+10 to notice unusual stonework), Stealth -3
--------------------
Special Abilities
--------------------
Darkvision (60 feet) You can see in the dark.
"""

DND4E_EARLY = """\
Cinder Hound Level 7 Elite Lurker
Large elemental beast (fire) XP 600
Initiative +11 Senses Perception +9; low-light vision, tremorsense 5
Blinding Ash (Fire) aura 1; enemies in the aura take a -2 penalty to Perception.
HP 124; Bloodied 62
AC 21; Fortitude 20, Reflex 21, Will 18
Resist 10 fire
Speed 8, climb 4
m Bite (standard; at-will)
+12 vs. AC; 1d8 + 5 damage.
Alignment Unaligned Languages —
Skills Athletics +10, Bluff +8
Str 15 (+5) Dex 19 (+7) Wis 13 (+4)
Con 14 (+5) Int 4 (+0) Cha 10 (+3)
"""

DND4E_LATER = """\
Gutter Wisp
Tiny shadow magical beast
Level 4 Minion Skirmisher XP 44
HP 1; a missed attack never damages a minion. Initiative +8
AC 18, Fortitude 14, Reflex 18, Will 16 Perception+3
Speed 5 (forest walk), fly 7 (hover) Darkvision, blindsight 3
Immune disease, blinded
Standard Actions
m Chill (cold) At-Will
Attack: Melee 0 (one creature); +7 vs. Reflex
Skills Stealth +11
Str 4 (–1) Dex 18 (+6) Wis 12 (+3)
Con 10 (+2) Int 8 (+1) Cha 14 (+4)
Alignment evil Languages Common
"""

DND4E_PAGE = """\
<!DOCTYPE html><html><head><title>Gutter Wisp</title><style>h1 { color: red }</style></head><body><div id="detail">
<h1 class="monster">Gutter Wisp<br/><span class="type">Tiny shadow magical beast</span><br/>\
<span class="level">Level 4 Minion Skirmisher<span class="xp"> XP 44</span></span></h1>\
<table class=bodytable><tr><td><b>HP</b> 1; a missed attack never damages a minion.<td><b>Initiative</b> +8\
<tr><td><b>AC</b> 18, <b>Fortitude</b> 14, <b>Reflex</b> 18, <b>Will</b> 16<td><b>Perception</b>+3\
<tr><td><b>Speed</b> 5 (forest walk), fly 7 (hover)<td>Darkvision, blindsight 3</table><h2>Standard Actions</h2>\
<p class="flavor alt"><b>Skills</b> Stealth&nbsp;+11<br> <b>Str</b> 4 (-1) &nbsp; <b>Dex</b> 18 (+6) <b>Wis</b> 12 (+3)\
<br><b>Con</b> 10 (+2) <b>Int</b> 8 (+1) <b>Cha</b> 14 (+4)</p></div></body></html>
"""

DND5E_2014 = """\
Rafter Cat
Small monstrosity, neutral evil
Armor Class 14 (natural armor)
Hit Points 27 (6d6 + 6)
Speed 40 ft., climb 30 ft.
STR DEX CON INT WIS CHA
8 (−1) 17 (+3) 12 (+1) 6 (−2) 14 (+2) 9 (−1)
Saving Throws Dex +5
Skills Perception +4, Stealth +7
Senses blindsight 10 ft., darkvision 60 ft., passive Perception 14
Languages —
Challenge 1 (200 XP)
Soft Paws. The cat has advantage on Dexterity (Stealth) checks made on timber.
Actions
Yarn. The target is restrained. The yarn can be attacked (AC 10; hp 5), and its speed is 0.
"""

DND5E_2024 = """\
Lantern Warden
Large Construct, Lawful Neutral
AC 17 Initiative +1 (11)
HP 68 (8d10 + 24)
Speed 25 ft., Fly 10 ft. (hover)
MOD SAVE MOD SAVE MOD SAVE
Str 18 +4 +4 Dex 8 −1 +1 Con 16 +3 +3
Int 10 +0 +0 Wis 16 +3 +5 Cha 5 −3 −3
Skills Insight +5, Perception +7
Immunities Poison; Blinded, Charmed
Senses Truesight 30 ft.; Passive Perception 22
Languages None
CR 4 (XP 1,100; PB +2)
"""

PF2E = """\
Moss Creeper Creature 3
Uncommon N Small Fey Plant
Source Homebrew Folio pg. 4
Perception +9; low-light vision, scent (imprecise) 60 feet, wavesense (imprecise) 30 feet
Languages Sylvan
Skills Acrobatics +8, Deception +6, Stealth +11 (+13 in forests or undergrowth)
Str +1, Dex +4, Con +1, Int –1, Wis +2, Cha +0
AC 19; Fort +6, Ref +11, Will +9
HP 40; Weaknesses fire 5
Speed 25 feet, climb 15 feet
Melee vine +11 (reach 10 feet), Damage 1d8+3 bludgeoning. Each creature 10 feet away is pulled.
"""

# Name, size, speed, Perception, Stealth, Bluff, Sense Motive and senses, worked out by the games' rules.
WISP = ("Gutter Wisp", "tiny", 25, 3, 11, 4, 3, {"darkvision": True, "blindsight": 15})
EXPECTED = {
    PF1: ("Fen Skulker", "small", 20, 7, 14, -1, 3,
          {"low-light": True, "darkvision": 90, "scent": 30, "tremorsense": 20}),
    HERO_LAB: ("Brannoch Vell", "medium", 30, 8, -3, -2, 1, {"darkvision": 60}),
    DND4E_EARLY: ("Cinder Hound", "large", 40, 9, 7, 8, 4, {"low-light": True, "tremorsense": 25}),
    DND4E_LATER: WISP,
    DND5E_2014: ("Rafter Cat", "small", 40, 4, 7, -1, 2, {"darkvision": 60, "blindsight": 10}),
    DND5E_2024: ("Lantern Warden", "large", 25, 7, -1, -3, 5, {"truesight": 30}),
    PF2E: ("Moss Creeper", "small", 25, 9, 11, 6, 9, {"low-light": True, "scent": 60}),
}  # fmt: skip


def figures(sheet):
    shown = sheet_json(sheet)
    keys = ("name", "size", "speed", "perception", "stealth", "bluff", "sense_motive", "senses")
    return tuple(shown[key] for key in keys)


def only(source, name="paste.txt"):
    (sheet,) = read_creatures(source, name)
    return sheet


def said(sheet, kind):
    return " ".join(finding.text for finding in sheet.findings if finding.kind == kind)
