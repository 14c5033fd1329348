"""Stat blocks as people paste them: plain, wrapped, Markdown or a saved web page."""

from collections.abc import Callable, Iterator

from unseen.formats.creatures.blocks import dnd4e, dnd5e, pf1, pf2e
from unseen.formats.creatures.blocks.block import Block
from unseen.formats.creatures.blocks.finding import find_blocks
from unseen.formats.creatures.blocks.markup import without_markup
from unseen.formats.creatures.draft import Draft
from unseen.formats.creatures.sheet import Game

_READERS: dict[Game, Callable[[Block, Draft], None]] = {
    "pf1": pf1.read,
    "dnd4e": dnd4e.read,
    "dnd5e": dnd5e.read,
    "pf2e": pf2e.read,
}


def read_blocks(text: str) -> Iterator[Draft]:
    """Every stat block in the text. One with no name has the name ""."""
    for block in find_blocks(without_markup(text)):
        draft = Draft("", block.game)
        _READERS[block.game](block, draft)
        if block.runs_on():
            draft.note("unused", "More of a stat block follows this one, without the opening lines that it needs.")
        yield draft
