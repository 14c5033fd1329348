"""Where each stat block begins and which game it is from, told by the fields that only that game prints together."""

import re
from collections.abc import Iterator

from unseen.formats.creatures.blocks.block import Block
from unseen.formats.creatures.sheet import Game

# How far above its first field a block's name may stand.
_HEAD = 1_500

_FLAGS = re.IGNORECASE | re.ASCII
_CANDIDATE = re.compile(
    r"\b(?=[iahps])(?:(?P<init>init(?:iative)?)|(?P<armor>armou?r\sclass|ac)|(?P<perception>perception)|(?P<hp>hp))"
    r"\.?\s?:?\s{0,3}[+-]? ?[0-9]",
    _FLAGS,
)
_THEN_SENSES = re.compile(r"[^.]{0,140}?\b(?:senses|perception)\b", _FLAGS)
_RESTATED = re.compile(r"base\sstatistics|statistics\sare", _FLAGS)
_DEFENCES_4E = re.compile(r"\bfort(?:itude)?:?\s?[0-9]{1,2}\b[^+]{0,40}?\bref(?:lex)?:?\s?[0-9]", _FLAGS)
_DEFENCES_PF = re.compile(r"\btouch\s?[0-9]|\bflat-?footed\s?[0-9]|\bfort(?:itude)?\s?:?\s?[+-]", _FLAGS)
_HIT_POINTS = re.compile(r"\b(?:hit\spoints|hp)\b", _FLAGS)
_SPEED = re.compile(r"\bspeed\s?:?\s{0,3}(?:[a-z]{3,6}\s)?[0-9]", _FLAGS)
_ABILITIES = re.compile(r"\bdex(?:terity)?\b|passive\sperception", _FLAGS)
_SIGNS_OF_PF2E = re.compile(
    r"(?P<pf2e>\bstr\s?:?\s?[+-] ?[0-9]{1,2}\s?[,;]?\s{0,3}dex\s?:?\s?[+-]|\bac\s?:?\s?[0-9]{1,2}[^\n]{0,60}?\bfort\b)"
    r"|\btouch\s?[0-9]|\binit(?:iative)?\s?[+-]|\barmor class\b",
    _FLAGS,
)
_LEVEL_PF2E = re.compile(r"\b(?:creature|npc)\s?-?[0-9]{1,2}\b(?! ?f)", _FLAGS)


def find_blocks(text: str) -> Iterator[Block]:
    starts = _starts(text)
    current, previous_at = next(starts, None), 0
    while current:
        game, at = current
        following = next(starts, None)
        head_at = max(previous_at, at - _HEAD)
        yield Block(game, text[head_at:at], text[at : following[1] if following else None], first=head_at == 0)
        current, previous_at = following, at + 1


def _starts(text: str) -> Iterator[tuple[Game, int]]:
    """The game and the place of each block's first field."""
    taken = 0
    for candidate in _CANDIDATE.finditer(text):
        at = candidate.start()
        if at >= taken and (found := _recognise(text, at, str(candidate.lastgroup))):
            game, taken = found
            yield game, at


def _recognise(text: str, at: int, field: str) -> tuple[Game, int] | None:
    """The game of a block that opens with this field, and the end of the fields that show it."""
    before = text[max(at - 160, 0) : at]
    opens_line = not before or before.endswith("\n")
    if field == "perception":
        if opens_line or _LEVEL_PF2E.search(text, max(at - 400, 0), at):
            sign = _SIGNS_OF_PF2E.search(text, at, at + 1_200)
            if sign and sign["pf2e"] and "touch" not in sign[0].lower() and not _RESTATED.search(before):
                return "pf2e", sign.end()
        return None
    pathfinder = _DEFENCES_PF.search(text, at, at + 300)
    senses = field == "init" and _THEN_SENSES.match(text, at)
    # The early layout prints auras, which can be long, before the defences.
    fourth = _DEFENCES_4E.search(text, at, at + (1_500 if senses else 250))
    if fourth and not pathfinder and (senses or "\n\n\n\n" not in text[at : fourth.start()]):
        if field == "init" or not re.search(r"\blevel\s[0-9]", text[at : fourth.start()], _FLAGS):
            later = re.compile(r"\bspeed\b", _FLAGS).search(text, fourth.end(), fourth.end() + 400)
            return "dnd4e", (later or fourth).end()
    elif senses:
        if not _RESTATED.search(before):
            return "pf1", max(senses.end(), pathfinder.end() if pathfinder else 0)
    elif field == "armor" and not pathfinder and _HIT_POINTS.search(text, max(at - 120, 0), at + 250):
        speed = _SPEED.search(text, max(at - 120, 0), at + 350)
        if speed and (opens_line or not before.rstrip().endswith(("has", "(", "have"))):
            abilities = _ABILITIES.search(text, at, at + 900)
            return ("dnd5e", max(speed.end(), abilities.end())) if abilities else None
    return None
