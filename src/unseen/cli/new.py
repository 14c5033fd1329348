"""`unseen new`: write a starter scene."""

import argparse
from pathlib import Path

from unseen.cli.console import say, say_json
from unseen.formats.scene import scene_from
from unseen.formats.scene.starter import starter_text
from unseen.formats.text import create_file, seen_from
from unseen.model.errors import BadInput

EXAMPLE = """
unseen new
unseen new maps/crypt.dd2vtt -o crypt.yaml --rules dnd4e
"""


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("map", nargs="?", metavar="MAP", help="a map file, or FILE#NAME for one scene of a pack")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: scene.yaml, or named for the map")
    parser.add_argument(
        "--rules", default="pf1", metavar="RULES", help="a ruleset or a house-rule file (default: %(default)s)"
    )
    parser.add_argument("--grid", type=int, metavar="PIXELS", help="the size of a square, if MAP is a plain picture")


def run(args: argparse.Namespace) -> int:
    output: Path = args.output or Path(f"{Path(args.map.partition('#')[0]).stem}.yaml" if args.map else "scene.yaml")
    if output.suffix.lower() == ".json":
        raise BadInput("a starter scene is YAML, for the sake of its notes. End the name in .yaml.", str(output))
    if args.grid is not None and not args.map:
        raise BadInput("--grid goes with a picture to use as the map.")
    scene = scene_from({"rules": args.rules, "map": _source(args.map, args.grid) if args.map else None}, Path())
    source = _source(seen_from(output.parent, Path(args.map)), args.grid) if args.map else None
    rules = seen_from(output.parent, Path(args.rules)) if scene.house else scene.rules
    create_file(output, starter_text(rules, scene.setting.map, source).encode())
    if args.json:
        say_json({"file": str(output)})
    else:
        typed = f'"{output}"' if " " in str(output) else output
        say(f"Wrote {output}. Edit it in any text editor, and play it with:\n  unseen run {typed}")
    return 0


def _source(file: str, grid: int | None) -> str | dict[str, object]:
    return file if grid is None else {"file": file, "grid": grid}
