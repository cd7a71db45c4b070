"""Controls in one program's style."""

import colorsys
from dataclasses import replace
from random import Random

from PIL import Image

from scenery import materials
from scenery.canvas import Box, Canvas
from scenery.lettering import Type
from scenery.materials import Colour, Icon

WHITE = (255, 255, 255)


def hsl(hue: float, saturation: float, lightness: float) -> Colour:
    red, green, blue = (round(255 * part) for part in colorsys.hls_to_rgb(hue, lightness, saturation))
    return red, green, blue


def mix(one: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue


def gradient(box: Box, top: Colour, bottom: Colour) -> Image.Image:
    return Image.frombytes("RGB", (1, 2), bytes([*top, *bottom])).resize((box.width, box.height), Image.Resampling.BILINEAR)


class Painter:
    def __init__(self, canvas: Canvas, rng: Random, dark: float = 0.22) -> None:
        self.canvas, self.rng, between, hue = canvas, rng, rng.uniform, rng.random()
        self.is_dark = rng.random() < dark
        tinge = rng.choice([0, 0, between(0, 0.25), between(0, 0.9) * self.is_dark])
        if self.is_dark:
            self.paper, self.ink = hsl(hue, tinge, between(0.03, 0.27)), hsl(0, 0, between(0.72, 1))
        else:
            self.paper, self.ink = hsl(hue, tinge, min(between(0.88, 1.1), 1)), hsl(hue, tinge, between(0, 0.3))
        self.well = self.towards_ink(between(0.05, 0.2)) if self.is_dark or self.chance(0.15) else WHITE
        self.tint, self.line = self.towards_ink(between(0.04, 0.14)), self.towards_ink(between(0.14, 0.5))
        self.faint = self.towards_ink(between(0.38, 0.6))
        self.accent = hsl(rng.choice([rng.random(), between(0.55, 0.62)]), between(0.5, 1), between(0.32, 0.52))
        self.link = hsl(between(0.52, 0.68), between(0.6, 1), 0.7 if self.is_dark else between(0.3, 0.45))
        self.face = Type.any(rng, rng.choice([10, 11, 11, 12, 12, 12, 13, 13, 13, 14, 14, 15, 16, 17]))
        self.size, self.radius = self.face.size, rng.choice([0, 0, 2, 3, 4, 4, 6, 8, 30])
        self.height, self.icon_size = round(self.size * between(1.7, 2.7)), round(self.size * between(1.1, 1.6))
        self.icons, self.ideographic = rng.choice(list(materials.icons().values())), self.chance(0.12)
        self.icon_ink = rng.choice([self.ink, self.towards_ink(0.7), self.towards_ink(0.7), self.link])

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def towards_ink(self, share: float) -> Colour:
        return mix(self.paper, self.ink, share)

    def sized(self, factor: float, bold: bool = False) -> Type:
        return replace(self.face, size=max(round(self.size * factor), 9), bold=bold)

    def words(self, most: int = 2) -> str:
        if self.ideographic and self.chance(0.8):
            return materials.ideographs(self.rng, self.rng.randint(2, 2 * most + 1))
        return materials.label(self.rng, most)

    def pick(self, word: str = "") -> Icon:
        """Of this program's family, if it has one with that meaning."""
        own = [icon for icon in self.icons if icon.meaning.split(",")[0] == word] if word else self.icons
        return self.rng.choice(own or materials.icons_meaning(word))

    def icon(self, x: float, y: float, word: str = "", scale: float = 1) -> None:
        self.canvas.icon(self.pick(word), x, y, max(round(self.icon_size * scale), 9), self.icon_ink)

    def button(self, box: Box, caption: str | None = None, face: Type | None = None) -> None:
        """An empty caption makes it an icon's."""
        canvas, disabled, style = self.canvas, self.chance(0.06), self.rng.choice(["solid", "solid", "plain", "plain", "outline"])
        bright = hsl(self.rng.uniform(0.08, 0.16), 1, self.rng.uniform(0.5, 0.65))
        paint, ink = self.rng.choice([(self.accent, WHITE)] * 4 + [(bright, (20, 20, 20))])
        if style != "solid" or disabled:
            paint, ink = self.tint, self.faint if disabled else self.ink if style == "plain" else self.link
        if style != "outline":
            canvas.fill(box, gradient(box, mix(paint, WHITE, 0.25), paint) if self.chance(0.25) else paint, self.radius)
        if style == "outline" or (style == "plain" and self.chance(0.75)):
            canvas.outline(box, ink if style == "outline" else self.line, self.radius)
        canvas.mark("button", box, disabled=disabled)
        room, size = box.inset(5, 0), min(self.icon_size, box.height - 4)
        if caption == "":
            canvas.icon(self.pick(self.rng.choice(["", "search"])), (box.left + box.right) / 2, box.middle, size, ink)
            return
        if caption is None and box.width > 7 * self.size and self.chance(0.25):
            canvas.icon(self.pick(), room.left + size, box.middle, size, ink)
            room = room.cut_left(1.7 * size)[1]
        canvas.text(caption or self.words(), room, face or self.sized(1, self.chance(0.25)), ink, 0.5)

    def frame(self, box: Box) -> None:
        """The box of a field or a select."""
        focused, stands_out = self.chance(0.1), max(abs(a - b) for a, b in zip(self.well, self.paper, strict=True)) > 12
        if self.chance(0.12):
            self.canvas.shadow(box, self.rng.randint(2, 5), self.radius)
        self.canvas.fill(box, self.well, self.radius)
        if focused or not stands_out or self.chance(0.6):
            self.canvas.outline(box, self.accent if focused else self.line, self.radius, self.rng.choice([1, 1 + focused]))

    def field(self, box: Box, value: str = "", before: int = 0, after: int = 0) -> None:
        """`before` and `after` count the icons in it."""
        self.frame(box)
        self.canvas.mark("field", box, disabled=False)
        room, pitch = box.inset(4 + min(self.radius, box.height // 2) // 2 + self.rng.randint(0, 5), 0), 1.6 * self.icon_size
        for place in range(before):
            self.icon(room.left + pitch * (place + 0.4), box.middle, self.rng.choice(["", "search"]), 0.9)
        for place in range(after):
            self.icon(room.right - pitch * (place + 0.4), box.middle, self.rng.choice(["", "search", "star", "close"]), 0.9)
        room = room._replace(left=round(room.left + before * pitch), right=round(room.right - after * pitch))
        if value or self.chance(0.4):
            text = value or self.rng.choice([self.words(4), materials.value(self.rng)])
            self.canvas.text(text, room, self.face, self.ink)
        elif self.chance(0.7):
            self.canvas.text(self.words(5), room, self.face, self.faint, hint=True)

    def select(self, box: Box) -> None:
        self.frame(box)
        self.canvas.mark("select", box, disabled=False)
        room, arrow = box.inset(6 + min(self.radius, 8) // 2, 0), self.rng.uniform(0.3, 0.55) * self.size
        x, y = room.right - arrow, box.middle
        self.canvas.arrow(x, y, arrow, self.towards_ink(0.8), solid=self.chance(0.5))
        self.canvas.text(self.words(), room._replace(right=round(x - 2 * arrow)), self.face, self.ink)

    def toggle(self, room: Box, kind: str) -> None:
        """A checkbox or a radio button, and its label."""
        size, checked = round(self.size * 1.1), self.chance(0.4)
        box, radius = Box.at(room.left, room.middle - size / 2, size, size), size if kind == "radio" else min(self.radius, 3)
        paint, ink = (self.accent, WHITE) if checked and self.radius else (self.well, self.ink)
        self.canvas.fill(box, paint, radius)
        self.canvas.outline(box, self.accent if paint == self.accent else self.faint, radius)
        if checked and kind == "radio":
            self.canvas.fill(box.inset(size // 4 + 1, size // 4 + 1), ink, size)
        elif checked:
            self.canvas.stroke(
                [(box.left + x * size, box.top + y * size) for x, y in [(0.2, 0.5), (0.42, 0.74), (0.8, 0.26)]], ink
            )
        self.canvas.mark(kind, box, checked=checked, disabled=False)
        self.canvas.text(self.words(3), room.cut_left(1.5 * size)[1], self.face, self.ink)
