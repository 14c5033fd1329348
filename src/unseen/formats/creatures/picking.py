"""`from: goblin.txt` and `from: bestiary.txt#Goblin` in a scene."""

from functools import lru_cache
from pathlib import Path

from unseen.formats.creatures.phrases import folded
from unseen.formats.creatures.reading import read_creatures
from unseen.formats.limits import CREATURE_FILE_BYTES
from unseen.formats.text import check_file, quoted, read_text
from unseen.model.creature import Creature
from unseen.model.errors import BadInput, suggestion


def creature_from(path: Path | str, pick: str | None = None) -> Creature:
    """The file's creature of that name, or its only creature."""
    path = Path(path)
    check_file(path, CREATURE_FILE_BYTES)
    status = path.stat()
    creatures = _creatures_in(path.absolute(), status.st_mtime_ns, status.st_size)
    if pick and (creature := creatures.get(folded(pick))):
        return creature
    names = [creature.name for creature in creatures.values()]
    if pick:
        raise BadInput(f"there is no creature called {quoted(pick)} in it. {suggestion(pick[:200], names)}", path.name)
    if len(names) > 1:
        listed = ", ".join(names[:30]) + (", …" if len(names) > 30 else "")
        example = f"{path.name}#{names[0]}"
        raise BadInput(f'it holds {len(names)} creatures: {listed}. Pick one, as in "{example}".', path.name)
    return next(iter(creatures.values()))


@lru_cache(maxsize=64)
def _creatures_in(path: Path, changed: int, size: int) -> dict[str, Creature]:
    """`changed` and `size` are here so that an edited file is read again."""
    sheets = read_creatures(read_text(path, CREATURE_FILE_BYTES), path.name)
    return {folded(sheet.creature.name): sheet.creature for sheet in sheets}
