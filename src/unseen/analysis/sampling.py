"""Estimates: playing a case many times with real dice, on recordings of the procedure."""

import collections
import random

from msgspec import Struct

from unseen.analysis.case import Case
from unseen.analysis.traces import Asking, Looking, Pooling, Recordings, Rolling
from unseen.engine.play import State, Table
from unseen.rules.contest import Die

FEWEST_GAMES, MOST_GAMES = 400, 10_000
# Games stop once this many looks have been played. A new recording counts as many looks as it takes about as long as.
WORK = 600_000
RECORDING = 400


class Played(Struct):
    """How many games went each way. `unnoticed` is before the first step, and after each."""

    unnoticed: list[int]
    noticed_by: collections.Counter[str]
    games: int = 0
    unsuspected: int = 0


class _RandomDice:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed).random

    def throw(self, who: str, die: Die, sides: int) -> int:
        return int(self._random() * sides) + 1


def sample(case: Case, seed: int) -> Played:
    dice, script = _RandomDice(seed), case.recordings(None)
    played, looks = Played([0] * (len(case.steps) + 1), collections.Counter()), 0
    while played.games < MOST_GAMES and (
        played.games < FEWEST_GAMES or looks + RECORDING * sum(len(step) for _, step in script) < WORK
    ):
        state, suspected = case.state, False
        noticers: set[str] = set()
        played.unnoticed[0] += not case.opening
        for index, recordings in script:
            state, cost = _replay(state, recordings, dice)
            looks += cost
            for observer, name in case.guarded(case.counting_at(index), state.world):
                memory = state.memory(observer, name)
                suspected |= memory.aware
                if case.rules.noticed(memory):
                    noticers.add(observer)
            played.unnoticed[index + 1] += not noticers
        played.games += 1
        played.unsuspected += not suspected
        played.noticed_by.update(noticers)
    return played


def _replay(state: State, recordings: Recordings, dice: _RandomDice) -> tuple[State, int]:
    table = Table(state, recordings.given, dice, quiet=True)
    trace, at = recordings.trace(state.world, (), table.anyone), 0
    while at < len(trace.entries):
        entry = trace.entries[at]
        if isinstance(entry, Looking):
            table.look(*entry.pair, entry.__getitem__)
        elif isinstance(entry, Rolling):
            table.roll(entry.stealth, entry.die)
        elif isinstance(entry, Asking | Pooling):
            answer = (
                table.anyone(list(entry.pairs), entry.question)
                if isinstance(entry, Asking)
                else table.pool(entry.rolls)
            )
            trace = recordings.trace(state.world, (*entry.answers[:-1], answer), table.anyone)
        at += 1
    return state if trace.world is None else table.state(trace.world), at + 1
