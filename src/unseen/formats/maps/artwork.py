"""Pictures: one given as a map, one that a map names, and opening either."""

import base64
import binascii
import io
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from unseen.formats import limits
from unseen.formats.maps.draft import Draft
from unseen.formats.maps.source import MapFile
from unseen.formats.text import check_file
from unseen.model.errors import BadInput
from unseen.model.map import Picture

if TYPE_CHECKING:
    from PIL.Image import Image

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".avif")
# A PNG named like the map may well be our own drawing of it. Dungeon Alchemist writes a JPEG.
TWIN_SUFFIXES = (".jpg", ".jpeg", ".webp")
_SIGNATURES = re.compile(
    rb"(?P<PNG>\x89PNG)|(?P<JPEG>\xff\xd8\xff)|(?P<WEBP>RIFF....WEBP)|(?P<GIF>GIF8[79]a)|(?P<AVIF>....ftypavif)", re.S
)
# How many folders above a map's own may be Foundry's data folder.
FOLDERS_UP = 5


def picture_format(data: bytes) -> str | None:
    """PNG, JPEG, WEBP, GIF or AVIF, told from the first bytes."""
    found = _SIGNATURES.match(data)
    return found.lastgroup if found else None


def picture_bytes(picture: Picture) -> bytes:
    try:
        if picture.base64 is not None:
            return base64.b64decode(picture.base64)
        path = Path(picture.path or "")
        check_file(path, limits.MAP_BYTES)
        return path.read_bytes()
    except binascii.Error:
        raise BadInput("the picture is damaged: it is not whole base64") from None
    except OSError as problem:
        raise BadInput(f"the picture cannot be read: {problem.strerror}") from None


def open_picture(data: bytes) -> "Image":
    """The picture with its size known and its pixels not yet decoded."""
    from PIL import Image

    Image.init()
    format = picture_format(data)
    if format not in Image.OPEN:
        raise BadInput("the picture is not a PNG, JPEG, WebP, GIF or AVIF")
    try:
        # `Image.open` would apply Pillow's own limit, which the largest real maps exceed.
        image = Image.OPEN[format][0](io.BytesIO(data), "")
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as problem:
        raise BadInput(f"the picture is damaged: {problem}") from None
    if image.width * image.height > limits.PICTURE_PIXELS:
        raise BadInput(
            f"the picture is {image.width:,} × {image.height:,} pixels; the limit is {limits.PICTURE_PIXELS:,} in all"
        )
    return image


def read_plain_picture(data: bytes, grid: float | None, name: str) -> MapFile:
    width, height = open_picture(data).size
    size = grid or _grid_in_name(name, width, height)
    if not size:
        raise BadInput(
            f"a picture does not say how large its squares are. It is {width} × {height} pixels: give the pixels to "
            "a square, as in `--grid 70` (in a scene, `grid: 70`)"
        )
    draft = Draft(width / size, height / size)
    if grid:
        draft.say("derived", f"a grid of {size:g} pixels on a picture of {width} × {height}")
    else:
        draft.say("guessed", f"a grid of {size:g} pixels, from the file's name; `--grid` gives another")
    map = draft.finish(picture=Picture(base64.b64encode(data), box=(0, 0, width / size, height / size)))
    return MapFile(map, "picture", tuple(draft.findings))


def _grid_in_name(name: str, width: int, height: int) -> float | None:
    """Map makers put the squares in the name, as in "Crypt [30x20].jpg". It counts if it fits the picture."""
    for across, down in re.findall(r"(?<!\d)([1-9]\d{0,2}) ?[x×] ?([1-9]\d{0,2})(?!\d)", name.lower()):
        size = width / int(across)
        if size >= 10 and abs(height / size - int(down)) < 0.05:
            return size
    return None


def find_picture(named: str | None, map_path: Path) -> Path | None:
    """Look for the picture that a map names, and failing that for one named like the map.

    Foundry names it from its data folder, which may be some way above the map. A web address is never fetched.
    """
    places = []
    wanted = unquote((named or "").partition("?")[0]).replace("\\", "/")
    if wanted.lower().endswith(SUFFIXES):
        parts = [part for part in wanted.split("/")[-8:] if part not in ("", "..") and ":" not in part]
        folders = [str(folder) for folder in map_path.resolve().parents[: FOLDERS_UP + 1]]
        places += ["/".join([folder, *parts[start:]]) for start in range(len(parts) - 1) for folder in folders]
        places += [f"{folders[0]}/{part}" for part in parts[-1:]]
    twin = str(map_path).removesuffix(map_path.suffix)
    places += [twin + suffix for suffix in TWIN_SUFFIXES]
    # Unlike Path.is_file, isfile takes any name, however long or odd.
    return next((Path(place).resolve() for place in places if os.path.isfile(place)), None)  # noqa: PTH113
