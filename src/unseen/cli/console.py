"""The one door to the terminal. Every command prints through it, so users' text can never steer the screen."""

import io
import json
import re
import sys
from typing import Any, TextIO

# Control characters but for line feed and tab, and the marks that reverse the direction of text.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
# What our own signs become on a console or pipe whose code page lacks them.
_KEYBOARD = {
    "−": "-", "–": "-", "—": "-", "…": "...", "×": "x", "→": "->", "←": "<-", "≥": ">=", "≤": "<=", "±": "+/-",
    "·": ".", "•": "*", "‘": "'", "’": "'", "“": '"', "”": '"', "½": "1/2",
}  # fmt: skip


def prepare() -> None:
    """Make a letter that the code page lacks print as an escape instead of ending the program."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def harmless(text: str) -> str:
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def say(text: str = "") -> None:
    _write(text, sys.stdout)


def warn(text: str) -> None:
    """To standard error: mistakes, notes and progress."""
    sys.stdout.flush()
    _write(text, sys.stderr)


def say_json(data: Any) -> None:
    """One line of pure ASCII, which reads the same under every code page."""
    print(json.dumps(data))


def _write(text: str, stream: TextIO) -> None:
    text = harmless(text)
    if not text.isascii():
        for sign, keys in _KEYBOARD.items():
            if not sign.encode(stream.encoding or "utf-8", "ignore"):
                text = text.replace(sign, keys)
    print(text, file=stream)
