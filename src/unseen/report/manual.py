"""A ruleset's book as a page to read: Markdown, which is also legible in a terminal."""

import textwrap

from unseen.model.distance import FEET_PER_SQUARE
from unseen.report.words import number, signed
from unseen.rules.book import Glow, Rule, Rulebook
from unseen.rulesets.library import SHARED, title_of

WIDTH = 110


def page(book: Rulebook) -> str:
    """The ruleset's own rules, then those of its base game."""
    parts = [part for part in dict.fromkeys(_part(rule) for rule in book.rules.values()) if part != SHARED]
    shared = f"The [rules that every ruleset shares]({SHARED}.md) hold too."
    blocks = [f"# {book.title} (`{book.name}`)", _wrapped(f"{book.about} {shared}")]
    for part in reversed(parts):
        blocks += ["## Its own rules" if part == book.name else f"## {title_of(part)}", *_entries(book, part)]
    sizes = [f"| {size} | {signed(value)} |" for size, value in book.game.sizes.items()]
    if sizes:
        blocks += ["## Sizes", "\n".join(["| size | Stealth |", "|---|---|", *sizes])]
    ring = "a step brighter to" if book.game.rings_brighten else "dim to"
    lights = [f"| {kind} | {_radii(glow)} |" for kind, glow in book.game.lights.items()]
    blocks += ["## Lights", "\n".join([f"| kind | lights to | {ring} |", "|---|---|---|", *lights])]
    return "\n\n".join(blocks) + "\n"


def shared_page(book: Rulebook) -> str:
    about = "Where a game's own text is silent, these rulings hold. A ruleset's own rules outrank them."
    return "\n\n".join([f"# {title_of(SHARED)}", about, *_entries(book, SHARED)]) + "\n"


def _part(rule: Rule) -> str:
    return rule.id.partition(".")[0]


def _entries(book: Rulebook, part: str) -> list[str]:
    return [entry(book, rule) for rule in book.rules.values() if _part(rule) == part]


def entry(book: Rulebook, rule: Rule) -> str:
    facts = [f"- `{name}`: {number(n.value)}, {n.why}" for name, n in book.numbers.items() if n.rule == rule.id]
    for name, option in book.options.items():
        if option.rule == rule.id:
            choices = [f"{str(c).lower()}{' (default)' * (c == option.default)}" for c in option.choices]
            facts.append(_wrapped(f"- Option `{name}`: {' or '.join(choices)}. {option.says}", "  "))
    return "\n\n".join([f"### {rule.title} (`{rule.id}`)", _wrapped(rule.says), *(["\n".join(facts)] if facts else [])])


def _radii(glow: Glow) -> str:
    full = f"{glow.full * FEET_PER_SQUARE} ft{', bright' * glow.bright}" if glow.full >= 0 else "–"
    ring = f"{glow.ring * FEET_PER_SQUARE} ft" if glow.ring > glow.full else "–"
    return f"{full}{', a cone' * (glow.angle < 360)} | {ring}"


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(text, WIDTH, subsequent_indent=indent, break_on_hyphens=False)
