"""What every link is served alike: its page, the page's files, the rules and the words for forms."""

from functools import cache
from pathlib import Path
from typing import get_args

from starlette.responses import FileResponse, Response

from unseen.formats.scene.creatures import SENSES
from unseen.model.awareness import AWARENESS, CONCEALMENT, COVER
from unseen.model.creature import Size, Trait
from unseen.model.map import AreaKind, LightKind, WallKind
from unseen.model.step import KEYS
from unseen.report.data import book_data
from unseen.rulesets import ruleset
from unseen.table.errors import Missing
from unseen.table.offers import offers
from unseen.table.position import Data
from unseen.table.web import bodies
from unseen.table.web.calls import Api, Call

STATIC = Path(__file__).parents[1] / "static"
# Not left to the system, since Windows often has .js down as plain text.
TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".woff2": "font/woff2",
}


def _file(path: Path) -> Response:
    return FileResponse(path, media_type=TYPES.get(path.suffix, "text/plain"))


@cache
def _static_files() -> dict[str, Path]:
    files = (path for path in STATIC.rglob("*") if path.is_file() and path.suffix != ".html")
    return {path.relative_to(STATIC).as_posix(): path for path in files}


def declare(api: Api, page_name: str) -> None:
    @api.get("/")
    def page(call: Call) -> Response:
        """The page."""
        return _file(STATIC / page_name)

    @api.get("/static/{path:path}")
    def static(call: Call) -> Response:
        """A script, style or icon of the page."""
        # The name is only ever looked up among the files that are there.
        if path := _static_files().get(call.part("path")):
            return _file(path)
        raise Missing("There is no such file.")

    @api.get("/rules")
    def rules(call: Call, query: bodies.Which) -> Data:
        """The rules, numbers, options, words and steps of the game's ruleset, or of a named one."""
        asked = ruleset(query.name) if query.name else call.table.position.rules
        return book_data(asked.book) | offers(asked)

    @api.get("/words")
    def words(call: Call) -> Data:
        """The choices for forms and menus."""
        return {
            "verbs": KEYS,
            "sizes": get_args(Size),
            "traits": get_args(Trait),
            "senses": list(SENSES.kinds),
            "lights": get_args(LightKind),
            "walls": get_args(WallKind),
            "areas": get_args(AreaKind),
            "awareness": list(AWARENESS),
            "cover": list(COVER),
            "concealment": list(CONCEALMENT),
        }
