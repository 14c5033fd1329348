"""Telling the kind of file from its content, and handing it to its reader."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import PurePath
from typing import Any

from msgspec.structs import replace

from unseen.formats.creatures import foundry, obsidian, srd
from unseen.formats.creatures.blocks import read_blocks
from unseen.formats.creatures.draft import Draft
from unseen.formats.creatures.phrases import folded, printable
from unseen.formats.creatures.roster import read_roster
from unseen.formats.creatures.sheet import Sheet
from unseen.formats.creatures.values import words, yaml_data
from unseen.formats.findings import Finding
from unseen.formats.limits import CREATURE_FILE_BYTES, CREATURES_IN_A_FILE, MB, NAME_CHARACTERS, TEXT_BYTES
from unseen.formats.text import quoted
from unseen.model.errors import BadInput

_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"')
_YAML_ACTOR = re.compile(r"^(?:- |  )?(?:system|data): *+\r?$", re.MULTILINE)
_CHARACTER = re.compile(r"<D20Character\b|<!DOCTYPE\s++D20Character", re.IGNORECASE)
_SPACE = re.compile(r"\s*+")
# Where an adventure, or a service's answer, keeps its creatures.
_CONTAINERS = ("actors", "results", "monsters", "monster", "creatures")
_KINDS = (
    "Unseen reads stat blocks of Pathfinder 1e and 2e and of D&D 4e and 5e (paste the whole "
    "block, from its name to its skills), .dnd4e characters, Foundry actors, the 5e SRD's JSON, and rosters whose "
    'header row has "Name" and "Perception" or "Stealth".'
)


def read_creatures(source: object, name: str) -> list[Sheet]:
    """The creatures in a text or in parsed JSON. `name` is the file's: it names a stat block that has no name."""
    # Documents that were passed over, such as a pack's hazards and vehicles.
    others: list[str] = []
    try:
        found = _from_text(source, others) if isinstance(source, str) else _from_data(source, others)
        drafts = list(islice(found, CREATURES_IN_A_FILE + 1))
        if len(drafts) > CREATURES_IN_A_FILE:
            raise BadInput(f"it holds more than {CREATURES_IN_A_FILE:,} creatures, which is the limit.")
        if not drafts:
            raise BadInput(f"found no creature in it{f': {_passed_over(others)}' if others else '.'} {_KINDS}")
        _name_apart(drafts, PurePath(name).stem or "creature")
        sheets = [draft.finish() for draft in drafts]
    except BadInput as problem:
        raise BadInput(printable(problem.cause), name, problem.line) from None
    if others:
        note = Finding("unused", printable(f"Elsewhere in the file, {_passed_over(others)}"))
        sheets[-1] = replace(sheets[-1], findings=(*sheets[-1].findings, note))
    return sheets


def _passed_over(others: list[str]) -> str:
    listed = ", ".join(map(quoted, others[:5])) + (f" and {len(others) - 5:,} more" if len(others) > 5 else "")
    return f"{listed} {'is not a creature' if len(others) == 1 else 'are not creatures'} of a game that Unseen knows."


def _from_text(text: str, others: list[str]) -> Iterable[Draft]:
    text = text.removeprefix("\ufeff")
    if not text or text.isspace():
        raise BadInput("it is empty.")
    is_json = _JSON.match(text)
    if len(text) > (limit := CREATURE_FILE_BYTES if is_json else TEXT_BYTES):
        raise BadInput(f"it is {len(text) / MB:,.1f} MB, and the limit is {limit / MB:,.0f} MB.")
    if is_json:
        return _from_data(_json_documents(text), others)
    if _CHARACTER.search(text, 0, 5_000):
        from unseen.formats.creatures.character_builder import read_character

        return [read_character(text)]
    if notes := list(islice(obsidian.read_notes(text), CREATURES_IN_A_FILE + 1)):
        return notes
    if _YAML_ACTOR.search(text):
        return _from_data(yaml_data(text), others)
    return read_roster(text) or read_blocks(text)


def _json_documents(text: str) -> list[Any]:
    """One document, or one to a line as in Foundry's .db packs."""
    decoder, documents, at = json.JSONDecoder(), [], 0
    try:
        while (space := _SPACE.match(text, at)) and space.end() < len(text):
            document, at = decoder.raw_decode(text, space.end())
            documents.append(document)
    except json.JSONDecodeError as problem:
        raise BadInput(
            f"its JSON is damaged: {problem.msg.lower().removesuffix(' at')}.", line=problem.lineno
        ) from None
    except RecursionError:
        raise BadInput("its JSON is nested far deeper than any creature's.") from None
    except ValueError:
        raise BadInput("its JSON holds a number that is far too long.") from None
    return documents[0] if len(documents) == 1 else documents


def _from_data(data: object, others: list[str], depth: int = 2) -> Iterator[Draft]:
    for document in foundry.latest(data) if isinstance(data, list) else [data]:
        if not isinstance(document, dict):
            continue
        if draft := foundry.read_actor(document):
            yield draft
        elif srd.is_monster(document):
            yield srd.read_monster(document)
        elif depth and (inside := [document[key] for key in _CONTAINERS if isinstance(document.get(key), list)]):
            yield from _from_data(inside[0], others, depth - 1)
        elif (name := words(document, "name")) and not name.startswith("#[CF_"):
            others.append(name)


def _name_apart(drafts: list[Draft], file_name: str) -> None:
    """Give every creature a name of its own, so that each can be picked."""
    for draft in drafts:
        draft.name = " ".join(printable(draft.name).split())[: NAME_CHARACTERS - 10].strip()
        if not draft.name:
            draft.name = file_name
            draft.note("guessed", f"It has no name, so it takes the file's: {quoted(file_name)}.")
    keys = [folded(draft.name) for draft in drafts]
    taken, counts = set(keys), dict[str, int]()
    for draft, key in zip(drafts, keys, strict=True):
        counts[key] = counts.get(key, 0) + 1
        if counts[key] > 1:
            while f"{key} {counts[key]}" in taken:
                counts[key] += 1
            draft.name = f"{draft.name} {counts[key]}"
            draft.note("derived", f"Another creature here has the same name, so this one is {quoted(draft.name)}.")
