"""Whole screens: a wallpaper with launchers, windows, a menu, a taskbar and the pointer."""

from collections.abc import Callable
from random import Random
from typing import Any

from PIL import Image

from scenery import bars, materials, panes
from scenery.canvas import Box, Canvas
from scenery.painter import WHITE, Painter, gradient, hsl

SIZE = 1024, 768
Labelled = tuple[Image.Image, Any]
PANES = {
    panes.hero: 4,
    panes.cards: 3,
    panes.form: 3,
    panes.listing: 2,
    panes.prose: 2,
    panes.keypad: 1.5,
    panes.launchers: 1,
    panes.sheet: 1,
}
POINTER = [(0, 0), (0, 16), (4, 12), (7, 18), (9, 17), (7, 11), (12, 11), (0, 0)]


def divide(p: Painter, room: Box) -> None:
    """Fills the room with panes."""
    if room.width > 560 and p.chance(0.7):
        parts = room.cut_left(p.rng.uniform(200, room.width - 300))
    elif room.height > 420 and p.chance(0.6):
        parts = room.cut_top(p.rng.uniform(170, room.height - 200))
    else:
        if min(room.width, room.height) > 110:
            own = p if p.chance(0.5) else Painter(p.canvas, p.rng)
            p.canvas.fill(room, own.paper)
            p.rng.choices(list(PANES), list(PANES.values()))[0](own, room)
        return
    for part in parts:
        divide(p, part)


def window(p: Painter, box: Box, stored: Callable[[], Labelled]) -> None:
    p.canvas.cover(box)
    p.canvas.shadow(box, p.rng.randint(1, 8))
    p.canvas.fill(box, p.paper)
    browser, program = [bars.tabs, bars.address, bars.tools], [bars.menus, bars.tools, bars.tools]
    room = bars.title(p, box)
    for bar in p.rng.choice([browser, program]):
        if room.height > 200 and p.chance(0.85):
            room = bar(p, room)
    if p.chance(0.2):
        p.canvas.paste(*stored(), room)
    else:
        divide(p, room)
    p.canvas.outline(box, p.line)


def somewhere(rng: Random, width: int, height: int) -> Box:
    return Box.at(rng.randint(0, SIZE[0] - width), rng.randint(0, SIZE[1] - height), width, height)


def screen(rng: Random, stored: Callable[[], Labelled]) -> Labelled:
    """`stored` gives a page or a toolkit's window, for a window to show."""
    whole, hue = Box(0, 0, *SIZE), rng.choice([rng.random(), 0.58])
    shades = [hsl(hue, rng.uniform(0.2, 1), rng.uniform(0.1, 0.6)) for _ in range(2)]
    canvas = Canvas(materials.photograph(rng, *SIZE) if rng.random() < 0.6 else gradient(whole, *shades))
    if rng.random() < 0.45:
        window(Painter(canvas, rng), whole, stored)
    else:
        panes.launchers(Painter(canvas, rng), whole.cut_left(rng.randint(110, 420))[0], on_wallpaper=True)
        for _ in range(rng.randint(1, 2)):
            window(Painter(canvas, rng), somewhere(rng, rng.randint(330, 860), rng.randint(300, 680)), stored)
    if rng.random() < 0.4:
        p, menu = Painter(canvas, rng), somewhere(rng, rng.randint(120, 320), rng.randint(90, 400))
        canvas.cover(menu)
        canvas.shadow(menu, rng.randint(1, 6))
        canvas.fill(menu, p.paper, min(p.radius, 8))
        canvas.outline(menu, p.line, min(p.radius, 8))
        panes.listing(p, menu)
    if rng.random() < 0.7:
        bars.tasks(Painter(canvas, rng, dark=0.6), whole._replace(top=SIZE[1] - rng.randint(26, 48)))
    tip = somewhere(rng, 20, 20)
    for ink, solid in (WHITE, True), ((0, 0, 0), False):
        canvas.stroke([(tip.left + x, tip.top + y) for x, y in POINTER], ink, solid)
    return canvas.picture, canvas.truth
