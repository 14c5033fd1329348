"""`unseen compare`: one scene under each ruleset."""

import argparse
from pathlib import Path

from unseen.analysis.compare import compare, curves
from unseen.cli.console import say, say_json
from unseen.cli.scenes import about, hiders, rules_argument, scene_arguments, who_arguments
from unseen.formats.scene import load_scene
from unseen.formats.text import replace_file
from unseen.report.chances import comparison_data, comparison_lines, curves_csv

EXAMPLE = """
unseen compare heist --who rogue
unseen compare heist --who rogue --rules my-table.yaml
unseen compare heist --who rogue --png curves.png --csv curves.csv
"""


def arguments(parser: argparse.ArgumentParser) -> None:
    scene_arguments(parser, several=False)
    who_arguments(parser)
    rules_argument(parser, "to compare with the scene's own in place of all; may be repeated", default=[])
    parser.add_argument("--png", type=Path, metavar="FILE", help="plot the chance against the Stealth bonus")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write the plot's numbers")


def run(args: argparse.Namespace) -> int:
    with about(args.scene):
        scene = load_scene(args.scene)
        who, own = hiders(scene, args.who), scene.house.name if scene.house else scene.rules
        rulesets = [scene.house or scene.rules, *args.rules] if args.rules else None
        found = compare(scene, who, rulesets=rulesets, seed=args.seed)
        plotted = curves(scene, who, rulesets, args.seed) if args.png or args.csv else {}
    if args.csv:
        replace_file(args.csv, curves_csv(plotted).encode())
    if args.png:
        from unseen.report.picture import chart, save

        series = {
            name + " (estimated)" * any(not chance.exact for chance in curve.values()): [
                (bonus, float(chance.value)) for bonus, chance in curve.items()
            ]
            for name, curve in plotted.items()
        }
        first = found[own].odds.who[0]
        save(chart(series, f"Stealth bonus of {first}", "Chance of going unnoticed", scene.title), args.png)
    if args.json:
        say_json(comparison_data(found))
    else:
        wrote = [f"Wrote {file}." for file in (args.png, args.csv) if file]
        say("\n".join([*comparison_lines(own, scene.script, found), *wrote]).rstrip())
    return 0
