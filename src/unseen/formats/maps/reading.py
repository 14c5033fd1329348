"""Telling which kind of map a file is, and reading it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import get_args
from urllib.parse import unquote

from msgspec.structs import replace

from unseen.formats import limits
from unseen.formats.findings import Finding
from unseen.formats.maps.artwork import find_picture, picture_format, read_plain_picture
from unseen.formats.maps.document import as_utf8, documents, is_json
from unseen.formats.maps.source import Choices, MapFile, Objects, Portals
from unseen.formats.text import check_file, quoted
from unseen.model.errors import BadInput, suggestion
from unseen.model.map import Map

MAP_KINDS = "a Universal VTT file, a Foundry scene, pack or Adventure, a One Page Dungeon, or a picture"
# Files that people take for maps, by their first bytes, and what to use instead.
NEAR_MISSES = {
    b"PK\x03\x04": "this is a zip archive. Unpack it, and import the map inside.",
    b"%PDF": "this is a PDF. Save the map's page as a PNG or JPEG, and import that with `--grid`.",
}
NO_MEMORY = "there is not enough free memory to read it."
DEFAULTS = Choices()
LEVELDB_END = bytes.fromhex("57fb808b247547db")


class NotAMap(BadInput):
    """The file is none of the kinds of map, as opposed to a map with something wrong in it."""


def read_map(
    path: str | PathLike[str],
    *,
    pick: str | None = None,
    grid: float | None = None,
    objects: Objects = "wall",
    portals: Portals = "window",
) -> Map:
    """The map in a file. See `Choices` for the options, and `load_map` for its tokens and report."""
    return load_map(path, Choices(pick, grid, objects, portals)).map


def load_map(path: str | PathLike[str], choices: Choices = DEFAULTS) -> MapFile:
    """The map in a file, with its picture if that is in a file nearby."""
    path = Path(path)
    return with_picture(parse_map(read_bytes(path), choices, str(path)), path)


def read_bytes(path: Path) -> bytes:
    check_file(path, limits.MAP_BYTES)
    try:
        return path.read_bytes()
    except OSError as problem:
        raise BadInput(f"cannot read it: {problem.strerror}.", str(path)) from None
    except MemoryError:
        raise BadInput(NO_MEMORY, str(path)) from None


def parse_map(data: bytes, choices: Choices = DEFAULTS, name: str | None = None) -> MapFile:
    """The map in an upload. No file is opened, and the map names none. `name` is for messages."""
    with _in_file(name):
        _check(choices)
        if len(data) > limits.MAP_BYTES:
            raise BadInput(f"it is larger than {limits.MAP_BYTES // limits.MB} MB, which is the limit.")
        return _parse(data, choices, name or "")


def _parse(data: bytes, choices: Choices, name: str) -> MapFile:
    if not data or data.isspace():
        raise BadInput("it is empty.")
    if picture_format(data):
        return read_plain_picture(data, choices.grid, Path(name).stem)
    if advice := NEAR_MISSES.get(data[:4]):
        raise BadInput(advice)
    if data.endswith(LEVELDB_END):
        raise BadInput("this is part of a LevelDB pack. In Foundry, right-click the scene and choose Export Data.")
    data = as_utf8(data)
    files = documents(data) if is_json(data) else iter(())
    first = next(files, None)
    if first is None:
        raise NotAMap(f"this is not a map. A map is {MAP_KINDS}.")

    # Each reader is loaded only for its own files, to start quickly.
    if len(first.resolution) or len(first.line_of_sight):
        from unseen.formats.maps.uvtt import read_uvtt

        return _noting(read_uvtt(first, choices), choices)
    if len(first.rects):
        from unseen.formats.maps.watabou import read_watabou

        return _noting(read_watabou(first), choices)
    from unseen.formats.maps.foundry import pick_scene, read_scene, scenes_in

    if scenes := scenes_in(chain([first], files)):
        scene, level, findings = pick_scene(scenes, choices.pick)
        found = read_scene(scene, level, choices.grid)
        return replace(found, findings=(*found.findings, *findings))
    raise NotAMap(f"this is not a map. A map is {MAP_KINDS}.")


def _noting(found: MapFile, choices: Choices) -> MapFile:
    """These kinds hold one map and count in squares."""
    idle = {f"#{choices.pick}: it holds one map": choices.pick, "the grid size: it counts in squares": choices.grid}
    return replace(found, findings=(*found.findings, *(Finding("unused", text) for text in idle if idle[text])))


def with_picture(found: MapFile, path: Path) -> MapFile:
    """Attach the picture that lies near the map's file, if it holds none itself."""
    if found.map.picture:
        return found
    named = found.named_picture
    if named and (place := find_picture(named.path, path)):
        map = replace(found.map, picture=replace(named, path=str(place)))
        return replace(found, map=map, findings=(*found.findings, Finding("read", f"the picture {place.name}")))
    if named and named.path:
        missing = quoted(unquote(named.path).replace("\\", "/").rpartition("/")[2])
        text = f"its picture {missing}, which is not at hand: put it beside the file"
        return replace(found, findings=(*found.findings, Finding("unused", text)))
    return found


def _check(choices: Choices) -> None:
    if choices.grid is not None and not (math.isfinite(choices.grid) and choices.grid >= 1):
        raise BadInput(f"a square is at least 1 pixel wide, and `grid` is {choices.grid:g}.")
    for key, value, words in (("objects", choices.objects, Objects), ("portals", choices.portals, Portals)):
        if value not in get_args(words):
            raise BadInput(f"`{key}` cannot be {quoted(value)}. {suggestion(value, get_args(words))}")


@contextmanager
def _in_file(name: str | None) -> Iterator[None]:
    try:
        yield
    except BadInput as problem:
        sentence = problem.cause if problem.cause.endswith((".", "?")) else problem.cause + "."
        raise type(problem)(sentence, name) from None
    except MemoryError:
        raise BadInput(NO_MEMORY, name) from None
