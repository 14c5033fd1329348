"""Foundry VTT actors of the pf1, dnd4e, dnd5e and pf2e systems."""

from collections.abc import Callable
from typing import Any

from unseen.formats.creatures.draft import Draft
from unseen.formats.creatures.foundry import dnd4e, dnd5e, pf1, pf2e
from unseen.formats.creatures.foundry.actor import Actor, system_of
from unseen.formats.creatures.sheet import Game
from unseen.formats.creatures.values import Record, dig, words

_READERS: dict[Game, Callable[[Actor, Draft], None]] = {
    "pf1": pf1.read,
    "dnd4e": dnd4e.read,
    "dnd5e": dnd5e.read,
    "pf2e": pf2e.read,
}
# Files often omit every default value, and what system wrote them. Any one of these keys tells, in this order.
_SIGNS: dict[Game, tuple[str, ...]] = {
    "dnd4e": ("defences", "advancedCals", "skills.stl", "passive.pasprc"),
    "pf2e": ("perception", "attributes.perception", "traits.size.value", "saves.fortitude", "details.keyability"),
    "dnd5e": ("skills.prc", "attributes.movement", "attributes.senses", "skills.ste.value"),
    "pf1": ("skills.ste", "skills.per", "attributes.speed.land", "attributes.savingThrows", "details.cr.base"),
}  # fmt: skip
_PLAYERS = ("character", "player character")


def read_actor(document: Record) -> Draft | None:
    """None if the document is not a creature of one of these systems."""
    kind = words(document, "type").lower()
    if kind not in (*_PLAYERS, "npc") or not (game := _game(document)):
        return None
    draft = Draft(words(document, "name"), game)
    draft.set_player(kind in _PLAYERS)
    _READERS[game](Actor(document, player=kind in _PLAYERS), draft)
    return draft


def latest(documents: list[Any]) -> list[Any]:
    """A .db pack is a log: a later line replaces or deletes an earlier one with the same id."""
    kept: dict[str | int, Any] = {}
    for place, document in enumerate(documents):
        key = words(document, "_id") or place
        if dig(document, "$$deleted"):
            kept.pop(key, None)
        else:
            kept[key] = document
    return list(kept.values())


def _game(document: Record) -> Game | None:
    system = system_of(document)
    stated = words(document, "_stats.systemId", "flags.exportSource.system").lower()
    if not system:
        return None
    if stated:
        stated = {"sf2e": "pf2e", "dnd4ebeta": "dnd4e"}.get(stated, stated)
        return next((game for game in _READERS if game == stated), None)
    return next((game for game, keys in _SIGNS.items() if dig(system, *keys) is not None), None)
