"""The map's artwork for a player: a tile at a time, with every unexplored square cut out."""

import io
import math
from functools import lru_cache
from threading import Lock

import numpy as np
from PIL import Image

from unseen.formats.maps.artwork import open_picture, picture_bytes
from unseen.geometry.plane import Array
from unseen.model.errors import BadInput
from unseen.model.map import Picture
from unseen.table.players.ground import TILE

# Pixels to a square, and in the whole of a scaled picture.
FINEST = 70
MOST_PIXELS = 50_000_000

_DECODING = Lock()


def tile_image(picture: Picture, width: int, height: int, x: int, y: int, explored: Array) -> bytes:
    """A WebP. Squares are blanked before it is compressed, so nothing of them bleeds into the rest."""
    with _DECODING:
        art = _scaled(picture, width, height)
    square = art.width // width
    size = TILE * square
    pixels = np.asarray(art.crop((x * size, y * size, (x + 1) * size, (y + 1) * size)).convert("RGBA"))
    shown = explored.repeat(square, axis=0).repeat(square, axis=1)
    file = io.BytesIO()
    Image.fromarray(pixels * shown[..., None]).save(file, "WEBP", quality=85, method=2)
    return file.getvalue()


@lru_cache(maxsize=1)
def _scaled(picture: Picture, width: int, height: int) -> Image.Image:
    """The whole map, at a whole number of pixels to a square. A box filter keeps each square's colours to itself."""
    image = open_picture(picture_bytes(picture))
    left, top, right, bottom = picture.box or (0, 0, width, height)
    across, down = image.width / (right - left), image.height / (bottom - top)
    square = max(min(FINEST, round(across), math.isqrt(MOST_PIXELS // (width * height))), 1)
    art = Image.new("RGB", (width * square, height * square))
    x0, y0 = math.ceil(max(left, 0) * square), math.ceil(max(top, 0) * square)
    x1, y1 = math.floor(min(right, width) * square), math.floor(min(bottom, height) * square)
    if x0 < x1 and y0 < y1:
        source = (
            max((x0 / square - left) * across, 0),
            max((y0 / square - top) * down, 0),
            min((x1 / square - left) * across, image.width),
            min((y1 / square - top) * down, image.height),
        )
        try:
            art.paste(image.convert("RGB").resize((x1 - x0, y1 - y0), Image.Resampling.BOX, source), (x0, y0))
        except OSError:
            raise BadInput("the map's picture is damaged.") from None
    return art
