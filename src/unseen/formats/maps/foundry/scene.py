"""One Foundry scene as a map."""

from msgspec.structs import replace

from unseen.formats import limits
from unseen.formats.maps.document import ABSENT, Document, decode, decode_list, first_item
from unseen.formats.maps.draft import counted
from unseen.formats.maps.foundry.canvas import Canvas
from unseen.formats.maps.foundry.lights import ambient, darkness_of, read_lights
from unseen.formats.maps.foundry.records import Level, LightRecord, Scene, TokenRecord, WallRecord
from unseen.formats.maps.foundry.tokens import read_tokens
from unseen.formats.maps.foundry.walls import height, read_walls
from unseen.formats.maps.source import MapFile
from unseen.model.errors import BadInput, suggestion
from unseen.model.map import Picture


def read_scene(file: Document, level_name: str | None, grid: float | None) -> MapFile:
    scene = decode(file.whole, Scene, "the scene")
    canvas = Canvas(scene, grid)
    draft = canvas.draft
    # A record taken from a LevelDB pack has ids in place of the things that it holds.
    export = "In Foundry, right-click the scene and choose Export Data"
    if first_item(file.walls) == b'"':
        raise BadInput(f"the scene lists only the ids of its walls. {export}")
    for name in ("lights", "tokens"):
        if first_item(getattr(file, name)) == b'"':
            draft.say("unused", f"its {name}, of which it lists only the ids. {export}")
            file = replace(file, **{name: ABSENT})
    walls = decode_list(file.walls, list[WallRecord], "walls", limits.WALLS, b'"c"')
    lights = decode_list(file.lights, list[LightRecord], "lights", limits.LIGHTS)
    tokens = decode_list(file.tokens, list[TokenRecord], "tokens", limits.TOKENS)
    listed = decode_list(file.levels, list[Level | str], "levels", limits.PACK_SCENES, b'"_id"')
    levels = [Level(level, level) if isinstance(level, str) else level for level in listed[: limits.PACK_SCENES]]

    floor, background = 0.0, scene.background
    if level := _pick_level(levels, level_name, scene.initial_level):
        walls = [wall for wall in walls if not wall.levels or level.id in wall.levels]
        lights = [light for light in lights if not light.levels or level.id in light.levels]
        tokens = [token for token in tokens if token.level in (None, level.id)]
        floor = height(level.elevation.bottom if level.elevation else None, 0)
        background = level.background or background
        if others := [f'"{other.name}"' for other in levels if other is not level]:
            draft.say("guessed" if level_name is None else "read", f'the level "{level.name}"')
            draft.say("unused", f"{counted(len(others), 'other level')}: {', '.join(others[:10])}; pick one with #Name")

    map = draft.finish(read_walls(walls, canvas, floor), read_lights(lights, canvas, darkness_of(scene)))
    light, why = ambient(scene, list(map.lights))
    draft.say("guessed", f"`light: {light}` suits the scene: {why}")
    placed = read_tokens(tokens, canvas, floor)
    extras = {"tiles": scene.tiles, "regions": scene.regions, "ambient sounds": scene.sounds}
    if unused := [name for name, part in extras.items() if first_item(part) == b"{"]:
        draft.say("unused", f"its {', '.join(unused)}")
    picture = Picture(path=(background and background.src) or scene.img, box=canvas.box)
    return MapFile(map, "Foundry scene", tuple(draft.findings), scene.name, light, placed, picture)


def _pick_level(levels: list[Level], name: str | None, initial: str | None) -> Level | None:
    if name is None:
        return next((level for level in levels if level.id == initial), levels[0] if levels else None)
    for level in levels:
        if name.casefold() in (level.name.strip().casefold(), level.id.casefold()):
            return level
    raise BadInput(f'the scene has no level called "{name}". {suggestion(name, (level.name for level in levels))}')
