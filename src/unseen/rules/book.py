"""A ruleset's book: its rules in words, and every number and option that its code uses."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from unseen.model.awareness import Cover
from unseen.model.creature import Size
from unseen.model.distance import Diagonals
from unseen.model.map import LightKind
from unseen.model.scene import Option
from unseen.model.step import Action, Verb

Slot = Literal["standard", "move", "minor"]


class Reason(Struct, frozen=True):
    why: str
    rule: str


class Modifier(Struct, frozen=True):
    value: int
    why: str
    rule: str

    def times(self, count: int, why: str | None = None) -> "Modifier":
        return Modifier(self.value * count, why or self.why, self.rule)


class Rule(Struct, frozen=True):
    id: str
    title: str
    says: str


class Choice(Struct, frozen=True):
    """A named option: another reading of a rule, or an optional one."""

    default: Option
    choices: tuple[Option, ...]
    says: str
    rule: str


class Glow(Struct, frozen=True, array_like=True):
    """A kind of light: how many squares it lights fully, and how far its fainter ring goes."""

    full: int
    ring: int
    bright: bool = False
    angle: float = 360


class BaseGame(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """The facts of the game that a Stealth text takes for granted."""

    diagonals: Diagonals
    # By the number of blocked cover lines, 0 to 4.
    cover: tuple[Cover, Cover, Cover, Cover, Cover]
    ducking: Cover
    lights: dict[LightKind, Glow]
    # A light's ring is a step brighter than its surroundings, rather than plain dim.
    rings_brighten: bool
    low_light_doubles: bool
    tremorsense_sees: bool
    # Someone who is not hiding is located without a check when nothing solid is in the way.
    hears_freely: bool
    # Which of a turn's slots can pay for each action, cheapest first.
    pays: dict[Slot, tuple[Slot, ...]]
    costs: dict[Verb, Action]
    # The actions that a search can take. Any other is read as the usual one.
    searches: tuple[Action, ...]
    straight_runs: bool
    sheets_count_size: bool
    sizes: dict[Size, int]
    passive_name: str
    insight_name: str
    edge_name: str


class Rulebook(Struct, frozen=True):
    name: str
    title: str
    about: str
    game: BaseGame
    rules: Mapping[str, Rule]
    numbers: Mapping[str, Modifier]
    options: Mapping[str, Choice]
