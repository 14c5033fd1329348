"""What a benchmark needs: a row of the table, a clock and a gauge of memory."""

import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter


@dataclass(frozen=True)
class Options:
    # A folder of real map files, searched with its subfolders. Rows that need one are left out without it.
    maps: Path | None = None


@dataclass(frozen=True)
class Row:
    """Times are in seconds. `target` is the least ratio of the peer's time to ours: 1/3 allows three times as long."""

    job: str
    ours: float | None = None
    peer: float | None = None
    peer_name: str = ""
    target: float | None = None
    peak_bytes: int | None = None

    @property
    def ratio(self) -> float | None:
        return self.peer / self.ours if self.peer and self.ours else None


def timed(job: Callable[[], object], before: Callable[[], object] = lambda: None, repeats: int = 5) -> float:
    """The quickest of several runs, as other programs only ever slow one down. `before` runs untimed ahead of each."""
    times: list[float] = []
    while len(times) < repeats and (len(times) < 2 or sum(times) < 1):
        before()
        start = perf_counter()
        job()
        times.append(perf_counter() - start)
    return min(times)


def peak_bytes(job: Callable[[], object]) -> int:
    """The most memory that a job holds at once, NumPy's arrays included."""
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
