"""The rulesets, by name. Each is a module of code and a book in `books/`."""

from collections.abc import Mapping
from importlib import import_module

from unseen.model.errors import BadInput, suggestion
from unseen.model.scene import Option, Scene
from unseen.rules.ruleset import Ruleset
from unseen.rulesets.library import book, built_in

NAMES = built_in()

__all__ = ["NAMES", "ruleset", "ruleset_for"]


def ruleset(name: str, options: Mapping[str, Option] | None = None, sheets_for: str | None = None) -> Ruleset:
    """The named ruleset. `sheets_for` names the one that the creatures' sheets were written for, if it is another."""
    if name not in NAMES:
        raise BadInput(f'there is no ruleset called "{name}". {suggestion(name, NAMES)}')
    rulebook = book(name)
    chosen = {option: choice.default for option, choice in rulebook.options.items()}
    for option, value in (options or {}).items():
        if option not in chosen:
            raise BadInput(f'{name} has no option "{option}". {suggestion(option, chosen)}')
        if value not in (choices := rulebook.options[option].choices):
            words = " or ".join(str(choice).lower() for choice in choices)
            raise BadInput(f'the option "{option}" is {words}, not "{value}"')
        chosen[option] = value
    sheets = book(sheets_for or name).game
    rules: type[Ruleset] = import_module(f"{__name__}.{name.replace('-', '_')}").Rules
    return rules(rulebook, chosen, sheets.sizes if sheets.sheets_count_size else {})


def ruleset_for(scene: Scene, name: str | None = None) -> Ruleset:
    """The scene's own ruleset, or another with those of the scene's options that it has."""
    if name is None or name == scene.rules:
        return ruleset(scene.rules, scene.options)
    known = ruleset(name).options
    return ruleset(name, {option: value for option, value in scene.options.items() if option in known}, scene.rules)
