"""`unseen rules`: the rulesets, one ruleset's book, or one rule."""

import argparse

from unseen.cli.console import say, say_json
from unseen.model.errors import BadInput, suggestion
from unseen.report import manual
from unseen.report.data import book_data
from unseen.report.tables import table
from unseen.rules.book import Rulebook
from unseen.rulesets import NAMES, ruleset
from unseen.rulesets.library import SHARED, title_of

EXAMPLE = """
unseen rules
unseen rules pf1-house
unseen rules all.hearing
"""


def arguments(parser: argparse.ArgumentParser) -> None:
    meaning = f"a ruleset, a rule's id, or `{SHARED}` for the rules that they all share"
    parser.add_argument("name", nargs="?", type=str.lower, metavar="NAME", help=meaning)


def run(args: argparse.Namespace) -> int:
    books = [ruleset(name).book for name in NAMES]
    if args.name is None:
        _list(books, args.json)
    elif "." in args.name:
        _rule(books, args.name, args.json)
    elif args.json:
        say_json(book_data(_shared(books[0]) if args.name == SHARED else ruleset(args.name).book))
    else:
        own = [] if args.name == SHARED else [manual.page(ruleset(args.name).book)]
        say("\n".join([*own, manual.shared_page(books[0])]).rstrip())
    return 0


def _shared(book: Rulebook) -> Rulebook:
    """The part of a book that every other has too."""
    rules = {name: rule for name, rule in book.rules.items() if name.startswith(f"{SHARED}.")}
    numbers = {name: number for name, number in book.numbers.items() if number.rule in rules}
    options = {name: option for name, option in book.options.items() if option.rule in rules}
    return Rulebook(SHARED, title_of(SHARED), manual.ABOUT_SHARED, book.game, rules, numbers, options)


def _list(books: list[Rulebook], as_json: bool) -> None:
    if as_json:
        say_json({book.name: {"title": book.title, "about": book.about} for book in books})
    else:
        say(table(("name", "game", ""), [(book.name, book.title, book.about) for book in books]))
        say("\n`unseen rules NAME` shows one's rules, numbers and options.")


def _rule(books: list[Rulebook], name: str, as_json: bool) -> None:
    homes = {rule: book for book in books for rule in book.rules}
    if name not in homes:
        raise BadInput(f'there is no rule "{name}". {suggestion(name, homes)}')
    if as_json:
        say_json({name: book_data(homes[name])["rules"][name]})
    else:
        say(manual.entry(homes[name], homes[name].rules[name]))
