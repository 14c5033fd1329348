"""Finding free squares for imported creatures."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.lib.stride_tricks import sliding_window_view

from unseen.board import Board, board_of
from unseen.formats.scene.staging import stage
from unseen.model.creature import PARTY, Creature
from unseen.model.errors import BadInput
from unseen.model.map import Map, Space, Square

# Free squares are looked for this near first, and then on the whole map.
NEARBY = 12


def place(cast: Sequence[Creature], map: Map) -> list[Creature]:
    """Each creature on its own square if it can stand there, else on the nearest free one, else offstage.

    Those with no square gather at a landmark, the party at one and all others at another.
    """
    board = board_of(map)
    taken = np.zeros((map.height, map.width), bool)
    party, others = ((0, 0), (0, 0)) if all(creature.at for creature in cast) else _landmarks(map)
    placed = list(cast)

    def standing(creature: Creature) -> bool:
        return creature.at is not None and board.can_stand(creature.space)

    for index in sorted(range(len(cast)), key=lambda index: not standing(cast[index])):
        creature, span = cast[index], cast[index].span
        wanted = creature.at or (party if creature.side == PARTY else others)
        at = _nearest(board, taken, wanted, span, NEARBY) or _nearest(board, taken, wanted, span, max(taken.shape))
        if at:
            taken[at[1] : at[1] + span, at[0] : at[0] + span] = True
        placed[index] = replace(creature, at=at, offstage=at is None)
    return placed


def _landmarks(map: Map) -> tuple[Square, Square]:
    """Where a starter scene would put its rogue and its guard."""
    try:
        places = stage(map)
    except BadInput:  # The map is too cramped for a scene, so any square will do.
        return (0, 0), (0, 0)
    return places.rogue, places.guard


def _nearest(board: Board, taken: np.typing.NDArray[np.bool_], wanted: Square, span: int, radius: int) -> Square | None:
    """Squares in sight of the wanted one come before those behind a wall."""
    x, y = min(max(wanted[0], 0), board.width - 1), min(max(wanted[1], 0), board.height - 1)
    left, top = max(x - radius, 0), max(y - radius, 0)
    window = taken[top : y + radius + span, left : x + radius + span]
    if min(window.shape) < span:
        return None
    free = ~sliding_window_view(window, (span, span)).any((2, 3))
    free &= board.standable(span)[top : top + free.shape[0], left : left + free.shape[1]]
    rows, columns = free.nonzero()
    rows, columns = rows + top, columns + left
    if not len(rows):
        return None
    distance = np.hypot(columns - x, rows - y)
    if distance.min() > 0 and board.can_stand(Space(x, y)):
        distance += radius * ~board.lines_from(Space(x, y)).sight[rows, columns]
    best = distance.argmin()
    return int(columns[best]), int(rows[best])
