"""Small pieces of English: lists, sums, steps and states of awareness."""

from collections.abc import Iterable, Mapping, Sequence

from unseen.engine.courses import square_text
from unseen.engine.events import Check, Sum
from unseen.model.awareness import Awareness
from unseen.model.distance import FEET_PER_SQUARE
from unseen.model.map import Square
from unseen.model.step import Step, Verb
from unseen.rules.book import BaseGame, Modifier
from unseen.rules.memory import Bearing

QUADRANTS = {"N": "north", "E": "east", "S": "south", "W": "west"}
# For one doer and for several.
DOES: dict[Verb, tuple[str, str]] = {
    "hide": ("hides", "hide"),
    "sneak": ("sneaks", "sneak"),
    "move": ("moves", "move"),
    "search": ("searches", "search"),
    "point_out": ("points out", "point out"),
    "divert": ("makes a diversion", "make a diversion"),
    "take_cover": ("takes cover", "take cover"),
    "attack": ("attacks", "attack"),
    "snipe": ("snipes at", "snipe at"),
    "speak": ("speaks", "speak"),
    "cast": ("casts a spell", "cast a spell"),
    "save": ("makes a Reflex save", "make a Reflex save"),
    "act": ("acts", "act"),
    "open": ("opens the door", "open the door"),
    "close": ("closes the door", "close the door"),
    "noise": ("makes a noise", "make a noise"),
    "alarm": ("raises the alarm", "raise the alarm"),
    "ready": ("readies a move with", "ready a move with"),
    "investigate": ("is sent to look", "are sent to look"),
    "travel": ("travels", "travel"),
    "end_turn": ("ends its turn", "end their turns"),
}
KNOWS: dict[Awareness, tuple[str, str]] = {
    "unaware": ("is unaware of", "are unaware of"),
    "suspects": ("suspects", "suspect"),
    "direction": ("knows", "know"),
    "located": ("has located", "have located"),
    "seen": ("sees", "see"),
}
VOLUMES = {"whisper": ("whispers", "whisper"), "shout": ("shouts", "shout")}
EDITS = {"set": "sets", "add": "adds", "remove": "removes"}


def listed(names: Iterable[str]) -> str:
    *most, last = names
    return f"{', '.join(most)} and {last}" if most else last


def number(value: int) -> str:
    return str(value).replace("-", "−")


def signed(value: int) -> str:
    return f"{value:+}".replace("-", "−")


def term(value: int, why: str = "") -> str:
    return f"{'−' if value < 0 else '+'} {abs(value)} {why}".rstrip()


def face_text(part: Sum) -> str:
    """With how it was come by: "17 (rolled 17 and 4, advantage for keen senses)"."""
    edge = part.edge and f"{part.edge.name} for {part.edge.why}"
    thrown = part.faces and f"rolled {listed(map(str, part.faces))}"
    how = ", ".join(text for text in (thrown, edge) if text)
    return f"{part.face} ({how})" if how else str(part.face)


def sum_text(part: Sum) -> str:
    """As a GM would read it aloud: "Perception 15 + 1 − 2 squeaky door = 14"."""
    side, modifiers = part.side, part.side.modifiers
    if side.skill == "DC":
        start, modifiers = [number(modifiers[0].value), modifiers[0].why], modifiers[1:]
    else:
        start = [number(side.base)] if part.face is None else [face_text(part), term(side.base)]
    terms = [term(modifier.value, modifier.why) for modifier in modifiers]
    plain = part.face is None and not terms
    raised = ", the least it can be" if part.total != side.bonus + (part.face or 0) else ""
    return " ".join([side.skill, *start, *terms, *(() if plain else ("=", number(part.total) + raised))])


def check_text(check: Check) -> str:
    return f"{sum_text(check.subject)} against {sum_text(check.observer)}"


def modifiers_text(modifiers: Sequence[Modifier]) -> str:
    return ", ".join(f"{signed(modifier.value)} {modifier.why}" for modifier in modifiers)


def knowledge_text(
    awareness: Awareness, subject: str, bearing: Bearing | None, last_known: Square | None, several: bool = False
) -> str:
    """What an observer knows, or `several` know, to follow the names."""
    at = square_text(last_known) if last_known else None
    knows = KNOWS[awareness][several]
    match awareness:
        case "suspects":
            return f"{knows} that {subject} is about" + (f" (last known at {at})" if at else "")
        case "direction":
            return f"{knows} only the direction of {subject}{bearing_text(bearing)}"
        case "located" if at:
            return f"{knows} {subject} at {at}"
    return f"{knows} {subject}"


def state_text(
    known: Mapping[str, str], awareness: Awareness, subject: str, observers: str, last_known: Square | None, now: bool
) -> str:
    """The same in a game that names the subject's state, as in "rogue is now hidden from guard, at [3, 1]"."""
    at = square_text(last_known) if last_known and awareness != "seen" else None
    where = "" if at is None else f", at {at}" if awareness == "located" else f" (last known at {at})"
    return f"{subject} is {'now ' * now}{known[awareness]} {observers}{where}"


def bearing_text(bearing: Bearing | None) -> str:
    if bearing is None:
        return ""
    far = None if bearing.near is None else "near" if bearing.near else "far off"
    parts = [part for part in (far, bearing.quadrant and f"to the {QUADRANTS[bearing.quadrant]}") if part]
    return f" ({', '.join(parts)})" if parts else ""


def step_text(step: Step, game: BaseGame | None = None) -> str:
    """A step as a short sentence, without its full stop. Given a game, it uses that game's names for actions."""
    if step.do == "end_round":
        return "The round ends"
    if step.do == "encounter":
        return "An encounter begins"
    if step.do in EDITS:
        return _edit_text(step)
    does = VOLUMES.get(step.volume, DOES[step.do])[len(step.who) > 1]
    own = game.words.get("do" if len(step.who) > 1 else "does", {}) if game else {}
    named_step = step.pace == "step" and step.do in ("move", "sneak") and not step.reroll and "step" in own
    does = own.get("step" if named_step else step.do, does)
    words = [listed(step.who) if step.who else "The GM", does]
    if step.target:
        words.append(f"at {step.target}" if step.do == "cast" else step.target)
    goal = step.to or (step.path[-1] if step.path else None)
    moving = "moving " if step.do == "attack" else ""
    details = (
        (step.guess, f"at {square_text(step.guess or (0, 0))}"),
        (step.at, f"at {square_text(step.at or (0, 0))}"),
        (goal, f"{moving}to {square_text(goal or (0, 0))}"),
        (step.squares, f"{moving}{(step.squares or 0) * FEET_PER_SQUARE} ft"),
        (step.toward, f"toward {step.toward}"),
        (step.away_from, f"away from {step.away_from}"),
        (step.behind, f"behind {step.behind}"),
        (step.under, f"under {step.under}"),
        (step.pace == "run", "at a run"),
        (step.pace == "step" and not named_step, "by a 5-foot step"),
        (step.noisy, "noisily"),
        (step.group_check, "as a group"),
        (step.again, "again"),
        (step.reaction, "out of turn"),
    )
    return " ".join([*words, *(text for given, text in details if given)])


def _edit_text(step: Step) -> str:
    changes = [_change_text(key, value) for key, value in (step.creature_keys | step.scene_keys).items()]
    if not changes and step.who and not step.between:
        return f"The GM {'takes out' if step.do == 'remove' else 'brings in'} {listed(step.who)}"
    if not changes:
        return "The GM rules on what lies between them"
    return f"The GM {EDITS[step.do]} {listed(changes)}" + (f" for {listed(step.who)}" if step.who else "")


def _change_text(key: str, value: object) -> str:
    if key == "creatures" and isinstance(value, tuple) and value:
        return listed(str(getattr(creature, "name", creature)) for creature in value)
    if key == "at" and isinstance(value, tuple):
        return f"the square {square_text(value)}"
    key = key.replace("_", " ")
    if isinstance(value, frozenset):
        return f"{key}: {', '.join(sorted(value)) or 'none'}"
    if key in ("speed", "reach", "earshot", "elevation", "patrol pace") and isinstance(value, int | float):
        return f"{key}: {value * FEET_PER_SQUARE:g} ft"
    return f"{key}: {str(value).lower()}" if isinstance(value, str | int | None) else key
