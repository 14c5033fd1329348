"""Choosing one scene of the many in a .db pack or an Adventure."""

from collections.abc import Iterable

from msgspec import Struct, field

from unseen.formats import limits
from unseen.formats.findings import Finding
from unseen.formats.maps.document import Document, Name, decode, first_item, records
from unseen.formats.maps.draft import counted
from unseen.model.errors import BadInput, suggestion


class Label(Struct):
    name: Name | None = None
    id: Name | None = field(default=None, name="_id")
    deleted: bool = field(default=False, name="$$deleted")


Scenes = list[tuple[Label, Document]]


def pick_scene(scenes: Scenes, pick: str | None) -> tuple[Document, str | None, list[Finding]]:
    """The scene, the level of it that is asked for, and what to report. `pick` is Scene, Scene/Level or Level."""
    names = [label.name or label.id or "" for label, _ in scenes]
    if not pick:
        if len(scenes) == 1:
            return scenes[0][1], None, []
        shown = ", ".join(f'"{name}"' for name in names[:30]) + (", …" if len(names) > 30 else "")
        raise BadInput(f'it holds {len(scenes)} scenes. Pick one by adding its name, as in "#{names[0]}": {shown}')

    whole, _, level = pick.rpartition("/")
    for name, part in ((pick, None), (whole, level.strip())):
        wanted = name.strip().casefold()
        found = [
            (label, scene)
            for label, scene in scenes
            if wanted and wanted in ((label.name or "").strip().casefold(), (label.id or "").casefold())
        ]
        if len(found) > 1:
            ids = ", ".join(f"#{label.id}" for label, _ in found[:10])
            raise BadInput(f'{len(found)} scenes are called "{name}". Pick one by its id: {ids}')
        if found:
            others = [Finding("unused", counted(len(scenes) - 1, "other scene"))] if len(scenes) > 1 else []
            return found[0][1], part, others
    if len(scenes) == 1 and len(scenes[0][1].levels):
        return scenes[0][1], pick.strip(), []
    raise BadInput(f'it has no scene called "{pick}". {suggestion(pick, names)}')


def scenes_in(files: Iterable[Document]) -> Scenes:
    """A .db pack is a log: a later line replaces or deletes an earlier one with the same id."""
    latest: dict[object, tuple[Label, Document]] = {}
    for file in files:
        for scene in records(file.scenes) if first_item(file.scenes) == b"{" else [file]:
            is_scene = len(scene.grid) or len(scene.walls)
            if not is_scene and not latest:
                continue
            label = decode(scene.whole, Label, "a scene")
            if label.deleted:
                latest.pop(label.id, None)
            elif is_scene:
                latest[label.id or object()] = (label, scene)
            if len(latest) > limits.PACK_SCENES:
                raise BadInput(f"it holds more than {limits.PACK_SCENES:,} scenes, which is the limit")
    return list(latest.values())
