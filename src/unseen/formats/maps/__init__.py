"""Maps from other programs' files. The kind of file is told from its content."""

from unseen.formats.maps.reading import NotAMap, load_map, parse_map, read_map
from unseen.formats.maps.source import Choices, MapFile, Objects, Portals, Token

__all__ = ["Choices", "MapFile", "NotAMap", "Objects", "Portals", "Token", "load_map", "parse_map", "read_map"]
