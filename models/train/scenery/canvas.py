"""A picture that keeps the truth about what is drawn on it."""

from functools import lru_cache
from typing import Any, NamedTuple

from PIL import Image, ImageDraw, ImageFilter

from scenery.lettering import ABOVE, BELOW, Type
from scenery.materials import Colour, Icon


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @staticmethod
    def at(left: float, top: float, width: float, height: float) -> "Box":
        return Box(round(left), round(top), round(left) + round(width), round(top) + round(height))

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def inset(self, across: int, down: int) -> "Box":
        return Box(self.left + across, self.top + down, self.right - across, self.bottom - down)

    def cut_top(self, height: float) -> tuple["Box", "Box"]:
        return self._replace(bottom=self.top + round(height)), self._replace(top=self.top + round(height))

    def cut_left(self, width: float) -> tuple["Box", "Box"]:
        return self._replace(right=self.left + round(width)), self._replace(left=self.left + round(width))

    def rows(self, pitch: float) -> list["Box"]:
        return [Box.at(self.left, self.top + row * round(pitch), self.width, pitch) for row in range(self.height // round(pitch))]

    def columns(self, pitch: float) -> list["Box"]:
        return [Box.at(self.left + at * round(pitch), self.top, pitch, self.height) for at in range(self.width // round(pitch))]

    def share_of(self, other: list[float]) -> float:
        across, down = min(self.right, other[2]) - max(self.left, other[0]), min(self.bottom, other[3]) - max(self.top, other[1])
        return max(across, 0) * max(down, 0) / max((other[2] - other[0]) * (other[3] - other[1]), 1)


@lru_cache
def disc(radius: int) -> Image.Image:
    fine = Image.new("L", (8 * radius, 8 * radius))
    ImageDraw.Draw(fine).ellipse((0, 0, fine.width - 1, fine.height - 1), 255)
    return fine.reduce(4)


def rounded(box: Box, radius: int) -> Image.Image:
    mask, radius = Image.new("L", (box.width, box.height), 255), min(radius, box.width // 2, box.height // 2)
    for x, y in [(0, 0), (0, 1), (1, 0), (1, 1)] * (radius > 0):
        corner = disc(radius).crop(Box.at(x * radius, y * radius, radius, radius))
        mask.paste(corner, (x * (box.width - radius), y * (box.height - radius)))
    return mask


class Canvas:
    def __init__(self, picture: Image.Image) -> None:
        self.picture = picture
        self.truth: dict[str, list[Any]] = {"lines": [], "marked": [], "ignored": []}

    def fill(self, box: Box, paint: Colour | Image.Image, radius: int = 0, opacity: float = 1) -> None:
        if box.width > 0 and box.height > 0:
            mask = rounded(box, radius) if radius or opacity < 1 else None
            self.picture.paste(paint, box, mask.point(lambda it: it * opacity) if mask and opacity < 1 else mask)

    def outline(self, box: Box, colour: Colour, radius: int = 0, width: int = 1) -> None:
        if min(box.width, box.height) > 2 * width:
            ring = rounded(box, radius)
            ring.paste(0, (width, width), rounded(box.inset(width, width), max(radius - width, 0)))
            self.picture.paste(colour, box, ring)

    def shadow(self, box: Box, blur: int, radius: int = 0) -> None:
        mask = Image.new("L", (box.width + 4 * blur, box.height + 4 * blur))
        mask.paste(70, (2 * blur, 2 * blur), rounded(box, radius))
        self.picture.paste(
            (0, 0, 0), (box.left - 2 * blur, box.top - 2 * blur + blur // 2), mask.filter(ImageFilter.BoxBlur(blur))
        )

    def stroke(self, points: list[tuple[float, float]], ink: Colour, solid: bool = False) -> None:
        """A smooth line through the points, or the shape that they bound."""
        left, top = (int(min(edges)) - 2 for edges in zip(*points, strict=True))
        fine = [(4 * (x - left), 4 * (y - top)) for x, y in points]
        mask = Image.new("L", (int(max(x for x, _ in fine)) + 8, int(max(y for _, y in fine)) + 8))
        if solid:
            ImageDraw.Draw(mask).polygon(fine, 255)
        else:
            ImageDraw.Draw(mask).line(fine, 255, 6, "curve")
        self.picture.paste(ink, (left, top), mask.reduce(4))

    def arrow(self, x: float, y: float, reach: float, ink: Colour, solid: bool) -> None:
        """One that points down."""
        self.stroke([(x - reach, y - reach / 2), (x, y + reach / 2), (x + reach, y - reach / 2)], ink, solid)

    def mark(self, kind: str, box: Box, **more: Any) -> None:
        self.truth["marked"].append({"kind": kind, "box": list(box), "whole": True, **more})

    def text(self, text: str, room: Box, face: Type, ink: Colour, align: float = 0, **how: Any) -> float:
        """Writes what fits, and gives where it ends. `how` may hold `shadow`, `underline`, `link`, `hint` and `heading`."""
        text, width = face.fitted(text, room.width)
        if not text:
            return room.left
        left, baseline = round(room.left + align * (room.width - width)), round(room.middle + 0.35 * face.size)
        box = [left, baseline - ABOVE * face.size, left + width, baseline + BELOW * face.size]
        face.write(self.picture, text, box, ink, how.get("shadow", 0))
        if underlined := how.get("underline"):
            self.fill(Box.at(left, baseline + 1 + face.size // 18, width * underlined, 1), ink)
        states = {state: how.get(state, False) for state in ("hint", "heading")}
        words = [{"box": box, "link": how.get("link", False)}]
        self.truth["lines"].append({"text": text, "box": box, "whole": True, "words": words, **states})
        return left + width

    def icon(self, icon: Icon, x: float, y: float, size: int, ink: Colour) -> None:
        box, picture = Box.at(x - size / 2, y - size / 2, size, size), icon.drawn(size, ink)
        self.picture.paste(picture, box, picture)
        self.mark("icon", box, icon=icon.meaning)

    def cover(self, box: Box) -> None:
        """Forgets what lay there. What it hides in part is neither a target nor background."""
        self.truth["ignored"] = [other for other in self.truth["ignored"] if box.share_of(other) < 0.95]
        for sort in "lines", "marked":
            shares = [(thing, box.share_of(thing["box"])) for thing in self.truth[sort]]
            self.truth[sort] = [thing for thing, share in shares if share == 0]
            self.truth["ignored"] += [thing["box"] for thing, share in shares if 0 < share < 0.95]

    def paste(self, picture: Image.Image, truth: Any, box: Box) -> None:
        """Shows as much of another labelled picture as fits."""

        def moved(edges: list[float]) -> list[float]:
            return [edge + origin for edge, origin in zip(edges, 2 * box[:2], strict=True)]

        def clipped(edges: list[float]) -> list[float]:
            return [*edges[:2], min(edges[2], box.right), min(edges[3], box.bottom)]

        self.picture.paste(picture.crop((0, 0, min(box.width, picture.width), min(box.height, picture.height))), box[:2])
        self.truth["ignored"] += [clipped(moved(edges)) for edges in truth["ignored"] if box.share_of(moved(edges))]
        for sort in "lines", "marked":
            for thing in truth[sort]:
                if (share := box.share_of(edges := moved(thing["box"]))) > 0.99:
                    words = [word | {"box": moved(word["box"])} for word in thing.get("words", [])]
                    self.truth[sort].append(thing | {"box": edges, "words": words})
                elif share:
                    self.truth["ignored"].append(clipped(edges))
