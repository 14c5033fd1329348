"""Dragging a token and panning the map in Chromium, with 36 creatures, 2,000 walls and 20 lights.

Needs Chromium, which here draws without a graphics card. A frame is smooth if it fits in a sixtieth of a second.
"""

from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from msgspec.structs import replace
from playwright.sync_api import sync_playwright

from benchmarks.harness import Options, Row
from benchmarks.maps import dungeon, places
from tests.browser.driver import Screen, Server, find_chromium, launch, square
from unseen.formats.scene import scene_text
from unseen.model.creature import Creature
from unseen.model.map import Light
from unseen.model.scene import Scene, Setting

FRAME = 1 / 60

# Moves the pointer in every frame, and notes when each frame began. Timers and previews run between them.
SWEEP = """async ([x, y, reach]) => {
    const board = document.querySelector(".board"), starts = [];
    performance.clearResourceTimings();
    for (let i = 0; i < 180; i++) {
        const turn = i / 20, clientX = x + reach * Math.sin(turn), clientY = y + reach * (1 - Math.cos(turn)) / 2;
        board.dispatchEvent(new PointerEvent("pointermove", {pointerId: 1, pointerType: "mouse", clientX, clientY}));
        starts.push(await new Promise(requestAnimationFrame));
    }
    const previews = performance.getEntriesByType("resource").filter(({name}) => name.endsWith("/preview"));
    return [starts.slice(1).map((start, i) => (start - starts[i]) / 1000), previews.map((one) => one.duration / 1000)];
}"""


def large_scene() -> Scene:
    map = dungeon(100, 100, 2000)
    spots = places(map, 56)
    creatures = [Creature(f"guard {i}", "watch", at=(x, y), perception=i % 8) for i, (x, y, _) in enumerate(spots[:36])]
    creatures[:6] = [replace(one, name=f"thief {i}", side="party", hiding=20) for i, one in enumerate(creatures[:6])]
    lights = tuple(Light(square(x, y)) for x, y, _ in spots[36:])
    return Scene("pf1-house", tuple(creatures), Setting(replace(map, lights=lights), light="dim"))


def sweep(gm: Screen, start: tuple[float, float], button: str) -> tuple[list[float], list[float]]:
    x, y = gm.pixel(start)
    gm.page.mouse.move(x, y)
    gm.page.mouse.down(button=button)
    frames, previews = gm.page.evaluate(SWEEP, [x, y, 60])
    gm.keys("Escape")
    gm.page.mouse.up(button=button)
    return frames, previews


def rows(options: Options) -> Iterator[Row]:
    if not find_chromium():
        return
    scene = large_scene()
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "large.yaml")
        path.write_text(scene_text(scene), encoding="utf-8")
        server = Server(Path(folder, "games"), path)
        try:
            gm = Screen(launch(playwright), server.url)
            thief = square(*scene.creatures[0].space[:2])
            dragged, previews = sweep(gm, thief, "left")
            corner = gm.pixel((0, 0))
            panned, _ = sweep(gm, thief, "right")
            assert gm.pixel((0, 0)) != corner
        finally:
            server.stop()
    for job, frames in (("drag a token", dragged), ("pan the map", panned)):
        slow = quantiles(frames, n=20)[-1]
        yield Row(f"{job}, large scene: frame, 95th centile", slow, FRAME, "a frame at 60 Hz", 0.95)
    yield Row("drag a token, large scene: preview, median", median(previews))
