"""Writing a picture to a file."""

from os import PathLike
from pathlib import Path

from PIL.Image import Image

from unseen.model.errors import BadInput


def save(image: Image, path: str | PathLike[str]) -> None:
    """As a PNG. Other endings are refused, so that a slip of the hand cannot overwrite a scene or a map."""
    if Path(path).suffix.lower() != ".png":
        raise BadInput("the picture's name must end in .png.", str(path))
    try:
        # Harder compression takes several times as long and saves a tenth.
        image.save(path, "PNG", compress_level=2)
    except OSError as problem:
        raise BadInput(f"cannot write it: {problem.strerror or problem}.", str(path)) from None
