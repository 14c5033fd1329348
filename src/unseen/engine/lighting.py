"""The light on every square of a map, and the ground that a creature finds there."""

from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from unseen.board import UNPAINTED, Board, Ground
from unseen.engine.world import World
from unseen.geometry.steps import over_span
from unseen.model.distance import gap, squares_apart
from unseen.model.map import Light, LightKind, LightLevel, Space
from unseen.rules.book import Glow
from unseen.rules.light import DARK, DIM, LEVELS, NORMAL, ambient, carried, glow_of, lit
from unseen.rules.ruleset import Ruleset
from unseen.rules.senses import Spot

Array = NDArray[Any]
FOLIAGE, FOG, SLIT = Ground.FOLIAGE.value, Ground.FOG.value, Ground.SLIT.value


class Lighting:
    """Light levels for ordinary eyes and for low-light vision. Arrays are indexed [y, x]."""

    def __init__(
        self, rules: Ruleset, board: Board, light: LightLevel, lamps: tuple[Light, ...], own: LightKind | None = None
    ) -> None:
        """With `own`, each square is as someone who stood there with that light would find it."""
        self._rules, self.board, self._light, self._lamps, self._own = rules, board, light, lamps, own
        self._levels: dict[bool, Array] = {}
        self._kinds: dict[tuple[int, bool], Array] = {}
        self._spots: dict[tuple[Space, str | None, bool], Spot] = {}

    def levels(self, low_light: bool = False) -> Array:
        low_light = low_light and self._rules.game.low_light_doubles
        if low_light not in self._levels:
            unlit, fixed, darkened = _fixed_lights(self._rules, self.board, self._light, low_light)
            levels = fixed.copy() if self._lamps or self._own else fixed
            if self._own:
                glow = glow_of(self._rules.game, carried(self._own), low_light)
                np.maximum(levels, _glow_table(self._rules, glow)[unlit, 0], out=levels)
            for lamp in self._lamps:
                _shine(self._rules, self.board, lamp, low_light, unlit, levels)
            if levels is not fixed and darkened is not None:
                levels[darkened] = DARK
            self._levels[low_light] = levels
        return self._levels[low_light]

    def spot(self, space: Space, terrain: str | None, seeks_shadow: bool) -> Spot:
        """A big creature is as well lit as its brightest square, and is covered only by what covers all of it."""
        key = (space, terrain, seeks_shadow)
        if key not in self._spots:
            x, y, span = space
            usual, keen, flags = self.levels(), self.levels(low_light=True), self.board.ground
            light, low_light, ground = DARK, DARK, -1
            for at in product(range(y, y + span), range(x, x + span)):
                light, low_light, ground = (
                    max(light, usual.item(at)),
                    max(low_light, keen.item(at)),
                    ground & flags.item(at),
                )
            self._spots[key] = Spot(
                LEVELS[light],
                LEVELS[low_light],
                bool(ground & FOLIAGE),
                bool(ground & FOG),
                bool(ground & SLIT),
                (self.board.terrain((x, y)) if self.board.terrain_names else None) or terrain,
                seeks_shadow and bool(self.near_dim_light(span)[y, x]),
            )
        return self._spots[key]

    def spot_kinds(self, span: int, seeks_shadow: bool) -> Array:
        """A small number for each square, equal where a creature of this span would find the same `spot`."""
        if (span, seeks_shadow) not in self._kinds:
            cover = FOLIAGE | FOG | SLIT
            code = (self.board.terrains + 1) * 256 + over_span(self.board.ground & cover, span, np.bitwise_and, 0)
            for low_light in (False, True):
                code = code * len(LEVELS) + over_span(self.levels(low_light), span, np.maximum, 0)
            code = code * 2 + self.near_dim_light(span) if seeks_shadow else code
            self._kinds[span, seeks_shadow] = (np.cumsum(np.bincount(code.ravel()) > 0, dtype=np.int32) - 1)[code]
        return self._kinds[span, seeks_shadow]

    def near_dim_light(self, span: int) -> Array:
        return _near_dim_light(self, self._rules, span)


def lighting(rules: Ruleset, world: World, roaming: str | None = None) -> Lighting:
    """A `roaming` creature takes its own light to whichever square is asked about."""
    bearers = [token.creature for token in world.tokens.values() if token.creature.carries and token.name != roaming]
    lamps = tuple(
        carried(bearer.carries, bearer.space.x + bearer.span / 2, bearer.space.y + bearer.span / 2)
        for bearer in bearers
        if bearer.carries and not bearer.offstage
    )
    return _lighting(
        rules, world.board, world.setting.light, lamps, world.tokens[roaming].creature.carries if roaming else None
    )


_lighting = lru_cache(maxsize=32)(Lighting)


@lru_cache(maxsize=8)
def _near_dim_light(lights: Lighting, rules: Ruleset, span: int) -> Array:
    reach = rules.number("dim-light-range") if "dim-light-range" in rules.numbers else 0
    height, width = lights.levels().shape
    dim = np.pad(lights.levels() == DIM, reach + span)
    near = np.zeros((height, width), bool)
    for dy in range(-reach, reach + span):
        for dx in range(-reach, reach + span):
            if squares_apart(gap(0, span, dx, 1), gap(0, span, dy, 1), rules.game.diagonals) <= reach:
                near |= dim[reach + span + dy :, reach + span + dx :][:height, :width]
    return near


@lru_cache(maxsize=16)
def _fixed_lights(
    rules: Ruleset, board: Board, light: LightLevel, low_light: bool
) -> tuple[Array, Array, Array | None]:
    """The levels with no lights, those with the map's own, and the squares under magical darkness."""
    unlit = np.where(board.painted_light == UNPAINTED, ambient(light, low_light), board.painted_light).astype(np.uint8)
    levels, darkened = unlit.copy(), None
    all_lit = unlit.min() >= NORMAL
    for lamp in board.map.lights:
        if lamp.lit and lamp.darkness:
            radius = glow_of(rules.game, lamp, low_light).ring
            top, left, squares = board.reach(lamp, radius, rules.game.diagonals)
            darkened = np.zeros(unlit.shape, bool) if darkened is None else darkened
            darkened[top : top + squares.shape[0], left : left + squares.shape[1]] |= squares <= radius
        elif lamp.lit and (not all_lit or rules.game.lights[lamp.kind].bright):
            _shine(rules, board, lamp, low_light, unlit, levels)
    if darkened is not None:
        levels[darkened] = DARK
    return unlit, levels, darkened


def _shine(rules: Ruleset, board: Board, lamp: Light, low_light: bool, unlit: Array, levels: Array) -> None:
    glow = glow_of(rules.game, lamp, low_light)
    # No square is farther off than this, whatever a file says.
    glow = replace(glow, ring=min(glow.ring, 2 * (board.width + board.height)))
    top, left, squares = board.reach(replace(lamp, angle=glow.angle), glow.ring, rules.game.diagonals)
    window = np.s_[top : top + squares.shape[0], left : left + squares.shape[1]]
    shone = _glow_table(rules, glow)[unlit[window], np.minimum(squares, glow.ring + 1)]
    np.maximum(levels[window], shone, out=levels[window])


@lru_cache(maxsize=256)
def _glow_table(rules: Ruleset, glow: Glow) -> Array:
    distances = range(glow.ring + 2)
    return np.array([[lit(rules.game, glow, unlit, d) for d in distances] for unlit in range(len(LEVELS))], np.uint8)
