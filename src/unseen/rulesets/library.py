"""Reading the books in `books/`. A book adds its own rules, numbers and options to those of the books it includes."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from unseen.rules.book import BaseGame, Choice, Modifier, Rule, Rulebook

BOOKS = Path(__file__).with_name("books")
SHARED = "all"
_FIRST = ("dnd4e", "dnd4e-house", "quest-of-destiny", "pf1-house", "pf1-playtest")


def built_in() -> tuple[str, ...]:
    """The names of the rulesets: every book that has a module of the same name. The other books are only included."""
    modules = {module.stem.replace("_", "-") for module in BOOKS.parent.glob("*.py")}
    others = {file.stem for file in BOOKS.glob("*.toml")} & modules - set(_FIRST)
    return (*_FIRST, *sorted(others))


@cache
def _pages(name: str) -> dict[str, Any]:
    return tomllib.loads((BOOKS / f"{name}.toml").read_text(encoding="utf-8"))


def title_of(name: str) -> str:
    return str(_pages(name)["title"])


@cache
def book(name: str) -> Rulebook:
    own = _pages(name)
    game: dict[str, Any] = {}
    rules: dict[str, Rule] = {}
    numbers: dict[str, Modifier] = {}
    options: dict[str, Choice] = {}
    for part in (SHARED, *own["includes"], name):
        pages = _pages(part)
        for key, value in pages.get("game", {}).items():
            game[key] = {**game.get(key, {}), **value} if isinstance(value, dict) else value
        for short, entry in pages["rules"].items():
            rule = f"{part}.{short}"
            rules[rule] = Rule(rule, entry["title"], entry["says"])
            for number, (value, why) in entry.get("numbers", {}).items():
                numbers[number] = Modifier(value, why, rule)
            for option, choice in entry.get("options", {}).items():
                choices = tuple(choice.get("choices", (True, False)))
                options[option] = Choice(choice["default"], choices, choice["says"], rule)
    return Rulebook(name, own["title"], own["about"], msgspec.convert(game, BaseGame), rules, numbers, options)
