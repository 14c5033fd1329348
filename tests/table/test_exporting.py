"""An export carries the map's artwork, and always reads back."""

import base64
import io
import random

import pytest
from PIL import Image

from tests.table.scenes import foe, hero
from tests.table.test_preparing import png
from tests.table.test_saving import assert_exports
from unseen.formats import limits
from unseen.formats.scene import read_scene
from unseen.model.errors import BadInput


def painted(data, **keys):
    picture = {"data": base64.b64encode(data).decode(), **keys}
    return {"rules": "dnd4e", "map": {"width": 6, "height": 4, "picture": picture}}


def speckled(side):
    file = io.BytesIO()
    Image.frombytes("RGB", (side, side), random.Random(1).randbytes(3 * side * side)).save(file, "PNG")
    return file.getvalue()


def there_and_back(gm):
    text = gm.ask("GET", "export").body
    gm.post("games/upload?name=game.yaml", text)
    return text


def test_the_artwork_and_its_place_come_back(host):
    gm = host.lay(painted(png(60, 40), box=[-0.5, 0, 6, 4.25]))
    there_and_back(gm)
    assert gm.ask("GET", "picture").body == png(60, 40)
    assert gm.view()["map"]["picture"]["box"] == [-0.5, 0, 6, 4.25]


def test_artwork_given_to_a_drawing_in_play_comes_back(host):
    cast = {"rogue": hero(0, 0), "guard": foe(5, 0)}
    gm = host.lay({"rules": "dnd4e", "map": "..#...\n..+...\n", "creatures": cast})
    gm.step("rogue", "hide")
    gm.post("map?name=art.png", png(60, 20))
    assert_exports(host)
    before = gm.view()
    there_and_back(gm)
    assert gm.ask("GET", "picture").body == png(60, 20)
    assert [gm.view()[key] for key in ("doors", "creatures")] == [before["doors"], before["creatures"]]


@pytest.mark.parametrize(("limit", "most"), [("TEXT_BYTES", 40_000), ("SCENE_VALUES", 2_000)])
def test_a_picture_past_a_limit_is_shrunk(host, monkeypatch, limit, most):
    gm = host.lay(painted(speckled(400), box=[0, 0, 4, 4]))
    monkeypatch.setattr(limits, limit, most)
    text = there_and_back(gm)
    assert text.startswith(b"# The map's picture is shrunk") and len(text) <= 40_000
    assert 64 <= Image.open(io.BytesIO(gm.ask("GET", "picture").body)).width < 400
    assert gm.view()["map"]["picture"]["box"] == [0, 0, 4, 4]


@pytest.mark.parametrize("data", [speckled(100), b"no picture"], ids=["no room", "damaged"])
def test_a_picture_that_cannot_go_is_left_out(host, monkeypatch, data):
    gm = host.lay(painted(data))
    monkeypatch.setattr(limits, "TEXT_BYTES", 1_200)
    assert there_and_back(gm).startswith(b"# The map's picture is left out")
    assert gm.view()["map"]["picture"] is None


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("data: art.png", "not whole base64"),
        ("data: AAAAA", "not whole base64"),
        ("data: ''", "not whole base64"),
        ("data: null", "takes text"),
        ("path: art.png", "not a key"),
        ("box: [0, 0, 1, 1]", '"data" is missing'),
        ("data: AAAA, box: [0, 0, 0, 1]", "left, top, right, bottom"),
        ("data: AAAA, box: [0, 0, 1]", "left, top, right, bottom"),
    ],
)
def test_a_broken_picture_is_a_clear_error(keys, cause):
    with pytest.raises(BadInput, match=f"map: picture: .*{cause}"):
        read_scene(f"rules: dnd4e\nmap: {{width: 2, height: 2, picture: {{{keys}}}}}")
