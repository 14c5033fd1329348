"""A map as data: its size, walls, painted ground, lights and picture. Lengths are in squares."""

from typing import Literal, NamedTuple, get_args

from msgspec import Struct

Square = tuple[int, int]
Point = tuple[float, float]

LightLevel = Literal["dark", "dim", "normal", "bright"]
LIGHT_LEVELS: tuple[LightLevel, ...] = get_args(LightLevel)
WallKind = Literal["wall", "door", "window", "curtain", "low"]
AreaKind = Literal[
    "wall", "floor", "door", "open-door", "low", "foliage", "fog", "noisy", "difficult", "arrow-slit",
    "dark", "dim", "normal", "bright",
]  # fmt: skip
LightKind = Literal[
    "candle", "lamp", "torch", "lantern", "bullseye-lantern", "sunrod", "light", "daylight",
    "fungi", "forge", "fireplace", "campfire", "bonfire", "magma",
]  # fmt: skip

# A drawn door is known by its square, a thin one by its two ends.
Door = Square | tuple[Point, Point]


class Space(NamedTuple):
    """The squares that a creature fills: its top-left one, and how many across."""

    x: int
    y: int
    span: int = 1


class Barrier(Struct, frozen=True):
    """How a wall treats one of sight, light and sound.

    `second` stops a line at the second such wall that it crosses. `near` lets it through when its source is
    nearer to the wall than `within`, and `far` when it is farther.
    """

    stops: Literal["never", "always", "second", "near", "far"]
    within: float = 0


class Wall(Struct, frozen=True, gc=False):
    """A thin wall. Its kind says what it stops, unless `sight`, `light`, `sound` or `move` says otherwise."""

    start: Point
    end: Point
    kind: WallKind = "wall"
    open: bool = False
    secret: bool = False
    sight: Barrier | None = None
    light: Barrier | None = None
    sound: Barrier | None = None
    move: bool | None = None
    # Walking from `start` to `end` as drawn (y down), the hand from which the wall stops nothing.
    open_from: Literal["left", "right"] | None = None


class Area(Struct, frozen=True):
    """Painted squares. Later paint goes over earlier: `floor` wipes a square, and a light level replaces another."""

    squares: tuple[Square, ...]
    kind: AreaKind | None = None
    terrain: str | None = None


class Light(Struct, frozen=True):
    """A light at a point. It has the radii that the ruleset gives its kind, unless it states its own."""

    at: Point
    kind: LightKind = "torch"
    bright: float | None = None
    dim: float | None = None
    # A cone's width, and the compass bearing of its middle, in degrees: 0 is up the map, 90 to the right.
    angle: float = 360
    facing: float = 0
    lit: bool = True
    through_walls: bool = False
    darkness: bool = False


class Picture(Struct, frozen=True):
    """The map's own artwork, left encoded until something draws it."""

    base64: bytes | None = None
    path: str | None = None
    # Left, top, right and bottom in squares; None is the whole map.
    box: tuple[float, float, float, float] | None = None


class Map(Struct, frozen=True, eq=False, weakref=True):
    """Compared by identity, so that what is worked out for a map is found again at no cost."""

    width: int
    height: int
    walls: tuple[Wall, ...] = ()
    areas: tuple[Area, ...] = ()
    lights: tuple[Light, ...] = ()
    picture: Picture | None = None
    # Walls read from a file were drawn by hand, so hairline gaps between the first this many are closed.
    traced: int = 0
