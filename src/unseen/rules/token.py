"""A creature in play: its sheet, its turn so far, and the Stealth check that it holds. No die decides any of it."""

from typing import Literal

from msgspec import Struct

from unseen.model.creature import Creature, Waypoint
from unseen.model.map import Square
from unseen.model.step import Action, Verb
from unseen.rules.book import Modifier, Slot

# A square, or without a map the number of moves made so far: each reaches a new square.
Place = Square | int
Cost = Action | Literal["step"]


class Shelter(Struct, frozen=True):
    how: Literal["behind", "under"]
    host: str
    unwilling: bool = False


class Standing(Struct, frozen=True):
    """A standing Stealth total, less its die."""

    base: int
    modifiers: tuple[Modifier, ...] = ()
    # False for a total that the GM stated.
    rolled: bool = True
    # Who had the hider in plain sight during the turn in which it rolled.
    watched_by: frozenset[str] = frozenset()
    shelter: Shelter | None = None


class Turn(Struct, frozen=True):
    """A creature's present turn, or what lingers of its last one."""

    number: int = 0
    round: int = 0
    open: bool = False
    left: frozenset[Slot] = frozenset()
    done: frozenset[tuple[Verb, Cost]] = frozenset()
    moved: bool = False
    attacked: bool = False
    rolled: bool = False
    after_diversion: bool = False
    began_hiding: bool = False
    # Foes that had it in plain sight as the turn began, and at any time in it.
    watched_at_start: frozenset[str] = frozenset()
    watched_by: frozenset[str] = frozenset()
    began_next_to: frozenset[str] = frozenset()
    # These two last until its next turn starts.
    longest_move: int = 0
    ran: bool = False

    def has(self, do: Verb, cost: Cost) -> bool:
        return (do, cost) in self.done


class Beat(Struct, frozen=True):
    """How far along its patrol a guard is."""

    next: int = 0
    waiting: int = 0
    # Places to visit before the patrol goes on.
    errands: tuple[Waypoint, ...] = ()
    alarmed: bool = False


class Token(Struct, frozen=True):
    creature: Creature
    place: Place = 0
    standing: Standing | None = None
    turn: Turn = Turn()
    beat: Beat = Beat()
    ducking: bool = False
    # The creature that it has readied itself to move with.
    follows: str | None = None
    travels_stealthily: bool = False
    this_round: frozenset[tuple[Verb, Cost]] = frozenset()
    has_diverted: bool = False

    @property
    def name(self) -> str:
        return self.creature.name

    @property
    def hiding(self) -> bool:
        return self.standing is not None
