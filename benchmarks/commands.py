"""Whole commands, start-up included, beside the time that Python takes to import NumPy."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.harness import Options, Row
from benchmarks.maps import dungeon
from benchmarks.scenes import guarded
from unseen.formats.scene import scene_text

PEER = 'python -c "import numpy"'
# Runs a command, and prints the most memory that it held. Linux counts that in kilobytes and macOS in bytes.
GAUGE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def seconds(words: list[str], repeats: int) -> tuple[float, str]:
    times = []
    for _ in range(repeats):
        start = perf_counter()
        printed = subprocess.run([sys.executable, *words], check=True, capture_output=True, text=True).stdout
        times.append(perf_counter() - start)
    return min(times), printed


def peak(words: list[str]) -> int | None:
    return None if sys.platform == "win32" else int(seconds(["-c", GAUGE, sys.executable, *words], 1)[1])


def route_row(folder: Path, rules: str, numpy: float) -> Row:
    """The median of the first three dungeons in which the far corner can be reached unnoticed."""
    runs = []
    for seed in range(1, 20):
        file = folder / f"{rules}-{seed}.yaml"
        file.write_text(scene_text(guarded(dungeon(75, 50, 300, seed), 12, 4, rules, seed)), encoding="utf-8")
        words = ["-m", "unseen", "route", str(file), "--to", "74,49", "--json"]
        took, printed = seconds(words, 1)
        if json.loads(printed)["unnoticed"] != "0":
            runs.append((took, words))
        if len(runs) == 3:
            break
    took, words = median_low(runs)
    job = f"unseen route, {rules}: 20 rounds, 75 x 50, 300 walls, 12 guards, 4 patrols"
    return Row(job, took, numpy, PEER, 1 / 30, peak(words))


def rows(options: Options) -> Iterator[Row]:
    numpy = seconds(["-c", "import numpy"], 10)[0]
    for line, target in (
        ("run storeroom", 1 / 3),
        ("run heist", None),
        ("odds heist --who rogue", None),
        ("heatmap heist --who rogue", None),
        ("compare heist --who rogue", None),
    ):
        words = ["-m", "unseen", *line.split()]
        yield Row(f"unseen {line}", seconds(words, 10 if target else 2)[0], numpy, PEER, target, peak(words))
    with TemporaryDirectory() as folder:
        for rules in ("dnd4e", "dnd4e-house", "quest-of-destiny", "pf1-house", "pf1-playtest"):
            yield route_row(Path(folder), rules, numpy)
