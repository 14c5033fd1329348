"""Commands that take several files, where one that fails does not stop the rest."""

from collections.abc import Callable, Sequence
from typing import Any

from unseen.cli.console import say, say_json, warn
from unseen.model.errors import BadInput

BAD_INPUT = 2


def each_file(files: Sequence[str], as_json: bool, work: Callable[[str], Any]) -> int:
    """Print what `work` makes of each file, and return the exit status.

    `work` returns data for one line of JSON if `as_json`, and otherwise text, which is headed with the file's name
    when there are several.
    """
    status = 0
    for index, file in enumerate(files):
        try:
            result = work(file)
        except (BadInput, OSError) as problem:
            status = complain(problem, as_json)
            continue
        if as_json:
            say_json(result)
        else:
            if len(files) > 1:
                say(f"\n== {file}" if index else f"== {file}")
            say(result)
    return status


def complain(problem: BadInput | OSError, as_json: bool) -> int:
    """Tell people on standard error and programs in JSON, and return the exit status."""
    message = str(problem)
    if isinstance(problem, OSError) and problem.strerror:
        message = f"{problem.filename}: {problem.strerror}." if problem.filename else f"{problem.strerror}."
    if as_json:
        say_json({"error": message})
    warn(f"unseen: {message}")
    return BAD_INPUT
