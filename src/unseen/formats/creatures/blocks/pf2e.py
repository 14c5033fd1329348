"""Pathfinder 2e stat blocks, before and after the remaster."""

import re

from unseen.formats.creatures.blocks.block import (
    FLAGS,
    SKILLS_LABEL,
    SPEED_LABEL,
    Block,
    last,
    listed_bonuses,
    read_abilities,
)
from unseen.formats.creatures.draft import Draft
from unseen.formats.creatures.phrases import SIZE, size_in
from unseen.formats.creatures.senses import read_senses, read_speeds
from unseen.formats.creatures.skills import read_skills
from unseen.formats.creatures.traits import read_traits

_LEVEL = re.compile(r"\b(?:creature|npc|level)\s?-?[0-9]{1,2}\b(?! ?f)", FLAGS)
# Traits copied from a web page may have no spaces between them: "CESmallGoblinHumanoid".
_SIZE_TRAIT = re.compile(rf"\b(?i:{SIZE})\b|{SIZE.title()}|{SIZE.upper()}", re.ASCII)
_SIZE_LINE = re.compile(rf"^(?:(?:uncommon|rare|unique|common|[lnc][gne]|n),? ){{0,2}}({SIZE})\b", FLAGS | re.MULTILINE)
_PERCEPTION = re.compile(r"perception\s?:?\s{0,3}[+-]? ?[0-9]{1,3}(?: ?;? ?\([^()]{0,300}\))?", FLAGS)
_SITE_LINKS = re.compile(r"^(?:elite normal weak.*|proficiency without level|legacy content)$", FLAGS | re.MULTILINE)


def read(block: Block, draft: Draft) -> None:
    block = Block(block.game, _SITE_LINKS.sub("", block.head), block.body, block.first)
    level = last(_LEVEL, block.head)
    if level and len(block.head) - level.end() < 600:
        draft.name = block.name_before(level.start(), marked=True)
        size = _SIZE_TRAIT.search(block.head, level.end())
        draft.size = size_in(size[0]) if size else None
    else:
        draft.name = block.name_before(block.read_size(draft, _SIZE_LINE))
    if perception := _PERCEPTION.match(block.body):
        read_skills(draft, perception[0].replace(";", "", 1) if re.search(r"; ?\(", perception[0]) else perception[0])
        senses = block.text_from(perception.end())
        if not senses and (own_line := re.match(r"\s{0,3}senses\b", block.body[perception.end() :][:12], FLAGS)):
            senses = block.text_from(perception.end() + own_line.end())
        read_senses(draft, senses)
    read_abilities(draft, block.body)
    read_skills(draft, listed_bonuses(block.field(SKILLS_LABEL)))
    read_speeds(draft, block.field(SPEED_LABEL))
    read_traits(draft, "", block.body)
