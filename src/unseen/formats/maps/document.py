"""One quick pass over a JSON file, which leaves each part undecoded until a reader asks for it."""

import io
import json
import re
from collections.abc import Iterator
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct

from unseen.formats import limits
from unseen.model.errors import BadInput

Part = TypeVar("Part")
Bytes = bytes | Raw

# The bounds also shut out NaN and the infinities.
Number = Annotated[float, Meta(ge=-1e9, le=1e9)]
Positive = Annotated[float, Meta(ge=1e-6, le=1e9)]
Name = Annotated[str, Meta(max_length=2000)]

ABSENT = Raw()
_BLANK = re.compile(rb'"\w{1,40}"\s*+:\s*+(?:null|"")')
_OPENS = re.compile(rb"\s*\{")


class XY(Struct, gc=False):
    x: Number
    y: Number


class Document(Struct):
    """The parts that tell one kind of map from another, or that may be large."""

    # All of it; `document` fills this in.
    whole: Raw = ABSENT
    # Universal VTT
    resolution: Raw = ABSENT
    line_of_sight: Raw = ABSENT
    objects_line_of_sight: Raw = ABSENT
    portals: Raw = ABSENT
    environment: Raw = ABSENT
    image: Raw = ABSENT
    # Foundry
    grid: Raw = ABSENT
    walls: Raw = ABSENT
    lights: Raw = ABSENT
    tokens: Raw = ABSENT
    levels: Raw = ABSENT
    scenes: Raw = ABSENT
    # One Page Dungeon
    rects: Raw = ABSENT
    doors: Raw = ABSENT
    columns: Raw = ABSENT
    water: Raw = ABSENT


def as_utf8(data: bytes) -> bytes:
    encoding = json.detect_encoding(data)
    return data if encoding == "utf-8" else data.decode(encoding, "replace").encode()


def is_json(data: bytes) -> bool:
    """Whether it starts like an object or a list of them."""
    return re.match(rb'\s*(\[\s*)?\{\s*["}]', data) is not None


def document(data: Bytes, what: str = "the file") -> Document:
    found = decode(data, Document, what)
    found.whole = Raw(data)
    return found


def decode(part: Bytes, shape: type[Part], what: str) -> Part:
    """Old versions of Foundry saved their forms as typed: numbers in quotes, and null or "" for a field left blank."""
    try:
        try:
            return msgspec.json.decode(part, type=shape, strict=False)
        except msgspec.ValidationError:
            # Under a key that nothing reads, a blank leaves its field at the default.
            return msgspec.json.decode(_BLANK.sub(b'"":0', part), type=shape, strict=False)
    except msgspec.ValidationError as problem:
        raise BadInput(f"something in {what} is not as the format has it: {problem}") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as problem:
        raise BadInput(f"{what} is damaged or cut short: {problem}") from None
    except RecursionError:
        raise BadInput(f"{what} is nested too deeply to be a map") from None


def decode_list(part: Raw, shape: type[list[Part]], what: str, most: int, marker: bytes = b'"x"') -> list[Part]:
    """A list of at most `most` things, each holding `marker`. They are counted before any is built."""
    if len(part) > limits.MAP_LIST_BYTES:
        raise BadInput(f"the {what} take more than {limits.MAP_LIST_BYTES // limits.MB} MB, which is the limit")
    if len(part) > most * len(marker):
        text = bytes(part)
        if marker and text.count(marker) > most:
            raise BadInput(f"there are more than {most:,} {what}, which is the limit")
        if len(text) > limits.MAP_LIST_VALUES and text.count(b",") > limits.MAP_LIST_VALUES:
            raise BadInput(f"the {what} hold more than {limits.MAP_LIST_VALUES:,} values, which is the limit")
    return [] if is_empty(part) else decode(part, shape, f"the {what}")


def is_empty(part: Raw) -> bool:
    return bytes(memoryview(part)[:4]) in (b"", b"null")


def first_item(part: Bytes) -> bytes:
    """The character that a list's first item starts with; nothing if it is not a list."""
    found = re.match(rb"\s*\[\s*(.)", part)
    return found[1] if found else b""


def records(part: Bytes) -> Iterator[Document]:
    """The objects in a list."""
    items = decode_list(Raw(part), list[Raw], "records", limits.PACK_LINES, marker=b"")
    if len(items) > limits.PACK_LINES:
        raise BadInput(f"it holds more than {limits.PACK_LINES:,} records, which is the limit")
    return map(document, items)


def documents(data: bytes) -> Iterator[Document]:
    """The objects in a file: one, a list of them, or one to a line."""
    if first_item(data):
        yield from records(data)
        return
    # In a pack, and in no single object, the first line ends with a brace and the next begins with one.
    end = data.find(b"\n", max(data.find(b"{"), 0))
    if end < 0 or not data[max(end - 9, 0) : end].rstrip().endswith(b"}") or not _OPENS.match(data, end):
        yield document(data)
        return
    if data.count(b"\n") > limits.PACK_LINES:
        raise BadInput(f"it has more than {limits.PACK_LINES:,} lines, which is the limit for a pack")
    for number, line in enumerate(io.BytesIO(data), 1):
        if not line.isspace():
            yield document(line, f"line {number}")
