"""A GM's own files: tell maps from creatures by their content, read them, and make a scene of them."""

import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import to_builtins

from unseen.formats import limits
from unseen.formats.maps import Choices, MapFile, NotAMap, parse_map
from unseen.formats.maps.reading import DEFAULTS, MAP_KINDS, read_bytes, with_picture
from unseen.formats.text import create_file, quoted
from unseen.model.distance import FEET_PER_SQUARE
from unseen.model.errors import BadInput, suggestion
from unseen.model.house import Rules

if TYPE_CHECKING:
    from unseen.formats.assembly import Assembly
    from unseen.formats.creatures import Sheet


class Imported(NamedTuple):
    """What one file held: a map or creatures. An Adventure gives a map and the sheets of the tokens on it."""

    path: Path
    choices: Choices
    map: MapFile | None = None
    sheets: Sequence["Sheet"] = ()


def import_file(file: str | os.PathLike[str], choices: Choices = DEFAULTS) -> Imported:
    """Read a file. `FILE#Name` picks one scene or creature of many."""
    parts = os.fspath(file).split("#")
    # A file's own name may have a # in it.
    count = next((n for n in range(len(parts), 0, -1) if os.path.isfile("#".join(parts[:n]))), 1)  # noqa: PTH113
    path, pick = Path("#".join(parts[:count])), "#".join(parts[count:]).strip()
    found = import_bytes(read_bytes(path), str(path), choices._replace(pick=pick or choices.pick))
    return found._replace(map=with_picture(found.map, path)) if found.map else found


def import_bytes(data: bytes, name: str, choices: Choices = DEFAULTS) -> Imported:
    """Read an upload. No file is opened; `name` is for messages, and for a stat block that has none."""
    try:
        map = parse_map(data, choices, name)
    except NotAMap:
        return Imported(Path(name), choices, sheets=_picked(_sheets(data, name), choices.pick, name))
    return Imported(Path(name), choices, map, _sheets_of_tokens(map, data, name))


def _sheets(data: bytes, name: str) -> list["Sheet"]:
    from unseen.formats.creatures import read_creatures

    if len(data) > limits.CREATURE_FILE_BYTES:
        raise BadInput(
            f"it is no map, and the limit for creatures is {limits.CREATURE_FILE_BYTES // limits.MB} MB.", name
        )
    try:
        return read_creatures(io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read(), name)
    except UnicodeDecodeError:
        raise BadInput("this is neither a map nor UTF-8 text. If it is text, save it again as UTF-8.", name) from None
    except BadInput as problem:
        if problem.cause.startswith("found no creature"):
            raise BadInput(f"{problem.cause} Nor is it a map: {MAP_KINDS}.", name) from None
        raise


def _picked(sheets: list["Sheet"], pick: str | None, name: str) -> list["Sheet"]:
    from unseen.formats.creatures.phrases import folded

    if not pick:
        return sheets
    if found := [sheet for sheet in sheets if folded(sheet.creature.name) == folded(pick)]:
        return found
    names = (sheet.creature.name for sheet in sheets)
    raise BadInput(f"there is no creature called {quoted(pick)} in it. {suggestion(pick[:200], names)}", name)


def _sheets_of_tokens(map: MapFile, data: bytes, name: str) -> list["Sheet"]:
    if not map.tokens or b'"actors"' not in data:
        return []
    from unseen.formats.assembly import sheet_for, sheets_by_name

    try:
        sheets = sheets_by_name(_sheets(data, name))
    except BadInput:  # The map is sound without them, and the scene's report names the tokens that have no sheet.
        return []
    used = (sheet_for(token, sheets) for token in map.tokens)
    return list({sheet.creature.name: sheet for sheet in used if sheet}.values())


def import_json(found: Imported) -> dict[str, Any]:
    """What `unseen import --json` prints for one file. Places are in squares, and lengths in feet."""
    data: dict[str, Any] = {}
    if file := found.map:
        kinds = [wall.kind for wall in file.map.walls]
        drawn_doors = sum(len(area.squares) for area in file.map.areas if area.kind == "door")
        data["map"] = {
            "width": file.map.width,
            "height": file.map.height,
            "format": file.format,
            "name": file.name,
            "walls": len(kinds) - kinds.count("door") - kinds.count("window"),
            "doors": kinds.count("door") + drawn_doors,
            "windows": kinds.count("window"),
            "lights": len(file.map.lights),
            "picture": file.map.picture is not None,
            "light": file.light,
            "tokens": [
                to_builtins(token)
                | {key: round(getattr(token, key) * FEET_PER_SQUARE, 2) for key in ("elevation", "darkvision")}
                for token in file.tokens
            ],
            "findings": to_builtins(file.findings),
        }
    if found.sheets:
        from unseen.formats.creatures import sheet_json

        data["creatures"] = [sheet_json(sheet) for sheet in found.sheets]
    return data


def write_scene(imports: Sequence[Imported], path: str | os.PathLike[str], rules: Rules | None = None) -> "Assembly":
    """Write one scene to edit from a map and any number of creature files. No file is ever overwritten."""
    from unseen.formats.assembly import assemble, assembly_text

    path = Path(path)
    assembly = assemble(imports, rules)
    create_file(path, assembly_text(assembly, imports, path.parent).encode())
    return assembly
