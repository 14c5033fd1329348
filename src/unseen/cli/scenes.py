"""What the commands that take scenes have in common."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from unseen.model.errors import BadInput


def scene_arguments(parser: argparse.ArgumentParser, several: bool = True) -> None:
    meaning = "a scene file, or the name of an example: storeroom, heist"
    if several:
        parser.add_argument("scenes", nargs="+", metavar="SCENE", help=meaning)
    else:
        parser.add_argument("scene", metavar="SCENE", help=meaning)
    parser.add_argument("--rules", type=str.lower, metavar="NAME", help="play under this ruleset, not the scene's own")


@contextmanager
def about(file: str) -> Iterator[None]:
    """Name the file in a mistake that is found only as its scene is played."""
    try:
        yield
    except BadInput as problem:
        raise BadInput(problem.cause, problem.file or file, problem.line) from None
