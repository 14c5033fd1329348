"""Putting right what YAML would reject or misread in a scene as people type it. Every line keeps its number."""

import json
import re

from unseen.formats.scene.drawing import is_row
from unseen.model.errors import BadInput

_MAP_KEY = re.compile(r"^(map *:) *(?:[|>][-+]? *)?(#.*)?$", re.IGNORECASE | re.MULTILINE)
_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)
_DASH_BULLET = re.compile(r"^( *)[−–—•](?= )", re.MULTILINE)
# JSON writes an emoji as two escapes, which YAML does not join.
_ESCAPE = re.compile(r"\\\\|(\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2})")


def mended(text: str) -> str:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\u00a0", " ").replace("\u202f", " ")
    if "\t" in text:
        text = "\n".join(line.rstrip(" \t") if line.endswith("\t") else line for line in text.split("\n"))
    text = _FENCE.sub("", text)
    if text.lstrip().startswith("{"):
        return _ESCAPE.sub(lambda match: json.loads(f'"{match[1]}"') if match[1] else match[0], text)
    return _with_drawing_kept(_DASH_BULLET.sub(r"\1-", text))


def _with_drawing_kept(text: str) -> str:
    """A row that starts with # is a comment to YAML, unless it is in a `|` block and indented like the first row."""
    key = _MAP_KEY.search(text)
    if not key:
        return text
    line = text.count("\n", 0, key.start()) + 1
    if key[2] and _shows_floor(key[2]):
        raise BadInput('map: a drawing starts on the line below "map: |".', line=line)
    rows = 0
    for number, row in enumerate(text[key.end() :].split("\n")[1:], line + 1):
        indented = row.startswith(" ")
        if row.strip() and not is_row(row):
            if indented:
                return text
            break
        if not indented and _shows_floor(row):
            raise BadInput(f'map: indent the row "{row[:60]}", like every row under "map: |".', line=number)
        rows += indented and bool(row.strip())
    return f"{text[: key.start()]}{key[1]} |1{text[key.end() :]}" if rows else text


def _shows_floor(row: str) -> bool:
    """Tells a row of a drawing from a comment that only rules a line."""
    return is_row(row) and "." in row and not row.startswith("# ")
