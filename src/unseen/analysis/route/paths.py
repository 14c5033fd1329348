"""The paths of one move that are worth trying: to each square, those that no other beats against every foe."""

from operator import le
from typing import NamedTuple

import numpy as np

from unseen.analysis.fields import Array
from unseen.analysis.route.gaits import Gait
from unseen.analysis.route.hazards import Round
from unseen.analysis.route.outlook import Outlook
from unseen.analysis.route.rolls import NO_CHECK
from unseen.board import DIRECTIONS, Board, step_length


class Path(NamedTuple):
    # Indexes into the flattened map.
    squares: tuple[int, ...]
    halves: int
    diagonals: int
    # The worst of each danger on the way: first what each foe needs, then anything else that a foe may remember.
    dangers: tuple[int, ...]


def paths_from(
    outlook: Outlook, now: Round, board: Board, start: int, gait: Gait, starting: bool
) -> tuple[list[Path], int]:
    """Also how many of each path's dangers are needs."""
    forecast, width = outlook.forecast, board.width
    creature, game = forecast.hider.creature, forecast.rules.game
    near = within(board, start, gait.squares)
    near = near[~outlook.barred(now, gait, starting)[near]]
    needs, others = _dangers(outlook, now, gait, starting, near)
    dangers = (
        dict(zip(near.tolist(), map(tuple, np.array([*needs, *others]).reshape(-1, len(near)).T.tolist()), strict=True))
        if len(near)
        else {}
    )
    moves = board.moves(creature.span, "flying" in creature.traits).reshape(len(DIRECTIONS), -1)
    kinds = dict(zip([*dangers, start], moves[:, [*dangers, start]].T.tolist(), strict=True))
    steps = [(dy * width + dx, step_length(d, game.diagonals), d % 2) for d, (dx, dy) in enumerate(DIRECTIONS)]
    straight, budget = gait.pace == "run" and game.straight_runs, gait.cost * 2 + 1

    kept: dict[int, list[Path]] = {}
    frontier = [Path((), 0, 0, (NO_CHECK,) * (len(needs) + len(others)))]
    for entered in range(1, gait.squares + 1):
        reached = []
        for path in frontier:
            here = path.squares[-1] if path.squares else start
            for kind, (offset, length, diagonal) in zip(kinds[here], steps, strict=True):
                there, halves = here + offset, path.halves + kind * length
                if not kind or halves > budget or there not in dangers:
                    continue
                diagonals = path.diagonals + diagonal
                if straight:
                    dx, dy = abs(there % width - start % width), abs(there // width - start // width)
                    if entered != max(dx, dy) or diagonals != min(dx, dy):
                        continue
                worst = tuple(map(max, path.dangers, dangers[there]))
                rivals = kept.setdefault(there, [])
                for rival in rivals:
                    if (
                        rival.halves <= halves
                        and all(map(le, rival.dangers, worst))
                        and (
                            len(rival.squares) < entered
                            or rival.halves < halves
                            or rival.dangers != worst
                            or rival.diagonals <= diagonals
                        )
                    ):
                        break
                else:
                    new = Path((*path.squares, there), halves, diagonals, worst)
                    rivals[:] = [
                        r
                        for r in rivals
                        if not (len(r.squares) == entered and halves <= r.halves and all(map(le, worst, r.dangers)))
                    ]
                    rivals.append(new)
                    reached.append(there)
        frontier = [path for there in dict.fromkeys(reached) for path in kept[there] if len(path.squares) == entered]
    return [path for rivals in kept.values() for path in rivals], len(needs)


def within(board: Board, square: int, squares: int) -> Array:
    y, x = divmod(square, board.width)
    rows = np.arange(max(y - squares, 0), min(y + squares + 1, board.height))
    columns = np.arange(max(x - squares, 0), min(x + squares + 1, board.width))
    return (rows[:, None] * board.width + columns).ravel()


def _dangers(outlook: Outlook, now: Round, gait: Gait, starting: bool, near: Array) -> tuple[list[Array], list[Array]]:
    """For each of the squares nearby. Dangers that no path can differ in are left out."""
    needs, others = [], []
    harmless = gait.check.harmless(outlook.rolling) if gait.check else outlook.levels[0] - gait.then.drag
    for threat in now.hazard.threats:
        at = np.minimum(np.searchsorted(threat.squares, near), len(threat.squares) - 1)
        if not len(threat.squares) or not (perceived := threat.squares[at] == near).any():
            continue
        need = np.where(perceived, threat.need[at], NO_CHECK)
        needs.append(np.maximum(need, harmless))
        others.append(perceived & threat.smelt[at])
        if not outlook.forecast.rules.total_stands:
            # A check that is made once has the least cover of the whole way.
            leads = np.where(perceived, threat.lead[at], threat.lead.min())
            others.append(leads - leads.min())
        elif starting:
            others.append(perceived & (threat.exposed[at] | threat.pinpointed[at]))
    if not outlook.each_square(gait, starting):
        needs = []
    elif needs and not outlook.rolling:
        needs = [np.max(needs, axis=0)]
    return [need for need in needs if need.max() > harmless], [other for other in others if other.any()]
