"""Loading map files.

The peer is the least that any reader must do: `json.load` on the same file. Both sides then set up the geometry, and
the target allows three times `json.load` on top of that set-up.
"""

import base64
import json
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from benchmarks.harness import Options, Row, peak_bytes, timed
from benchmarks.maps import open_field, real_maps
from unseen.board import board_of
from unseen.formats.maps import read_map
from unseen.model.errors import BadInput
from unseen.model.map import Map


def universal_vtt(map: Map, picture_megabytes: int) -> object:
    return {
        "format": 0.3,
        "resolution": {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": map.width, "y": map.height}},
        "line_of_sight": [[{"x": round(x, 6), "y": round(y, 6)} for x, y in (w.start, w.end)] for w in map.walls],
        "image": base64.b64encode(Random(1).randbytes(750_000)).decode() * picture_megabytes,
    }


def foundry(map: Map) -> object:
    plain = {"move": 20, "sight": 20, "light": 20, "sound": 20, "dir": 0, "door": 0, "ds": 0, "flags": {}}
    walls = [{"c": [round(100 * part) for part in (*wall.start, *wall.end)], **plain} for wall in map.walls]
    return {"width": map.width * 100, "height": map.height * 100, "padding": 0, "grid": {"size": 100}, "walls": walls}


def row(name: str, path: Path) -> Row:
    def parse() -> object:
        with path.open(encoding="utf-8-sig") as file:
            return json.load(file)

    map = read_map(path)
    ours, peer = timed(lambda: read_map(path), repeats=15), timed(parse, repeats=15)
    set_up = timed(lambda: board_of(replace(map)))
    target = (peer + set_up) / (3 * peer + set_up)
    peak = peak_bytes(lambda: read_map(path))
    return Row(f"load {name}", ours + set_up, peer + set_up, "json.load + set-up", target, peak)


def rows(options: Options) -> Iterator[Row]:
    small, large = open_field(50, 50, 500), open_field(400, 400, 50_000)
    files = {
        "Universal VTT, 500 walls, no picture": lambda: universal_vtt(small, 0),
        "Universal VTT, 50,000 walls, no picture": lambda: universal_vtt(large, 0),
        "Universal VTT, 50,000 walls, 200 MB picture": lambda: universal_vtt(large, 200),
        "Foundry, 500 walls": lambda: foundry(small),
        "Foundry, 50,000 walls": lambda: foundry(large),
    }
    with TemporaryDirectory() as folder:
        path = Path(folder) / "map.json"
        for name, make in files.items():
            path.write_text(json.dumps(make()), encoding="utf-8")
            yield row(name, path)
    for path in real_maps(options, (".dd2vtt", ".uvtt", ".df2vtt", ".json")):
        try:
            yield row(path.name, path)
        except BadInput:  # A hex map, or no map at all.
            continue
