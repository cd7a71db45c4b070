"""Text, in the ways that systems draw it."""

from dataclasses import dataclass
from functools import lru_cache
from random import Random

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

from common.paths import STOCK
from scenery import materials
from scenery.materials import Colour

ABOVE, BELOW = 0.9, 0.25
"""A line's box about its baseline, in ems, as pages/lines.js has it."""
IDEOGRAPHIC = "wqy-microhei"
MARGIN = 6


@lru_cache(maxsize=1500)
def font(name: str, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(STOCK / "fonts" / f"{name}.ttf", size, layout_engine=ImageFont.Layout.BASIC)


@dataclass(frozen=True)
class Type:
    family: str
    size: int
    smoothing: str
    bold: bool = False

    @staticmethod
    def any(rng: Random, size: int) -> "Type":
        families = materials.index("fonts")["families"]
        family = rng.choices(list(families), [share for _, share in families.values()])[0]
        smoothing = rng.choices(["hinted", "unhinted", "striped", "none"], [3, 3, 5, 0.3 * (size > 11)])[0]
        return Type(family, size, smoothing)

    def face(self, text: str) -> str:
        if any(letter >= "一" for letter in text):
            return IDEOGRAPHIC
        return str(materials.index("fonts")["families"][self.family][0]) if self.bold else self.family

    def drawable(self, text: str) -> str:
        known = materials.index("fonts")["letters"].get(self.face(text), text)
        return " ".join("".join(letter for letter in text if letter in known).split())

    @property
    def fineness(self) -> int:
        """Drawn larger and then shrunk, letters are not fitted to the pixels."""
        return 2 if self.smoothing == "unhinted" else 1

    def width(self, text: str) -> float:
        hinting = "1" if self.smoothing == "none" else "L"
        return font(self.face(text), self.size * self.fineness).getlength(text, hinting) / self.fineness

    def fitted(self, text: str, room: float) -> tuple[str, float]:
        """As much of the text as fits, and its width."""
        text = self.drawable(text[: max(int(3 * room / self.size), 1)])
        while (width := self.width(text)) > room and text:
            text = text[: min(int(len(text) * room / width), len(text) - 1)].rstrip() if room > 0 else ""
        return text, width

    def mask(self, text: str, width: float) -> Image.Image:
        fine, size = self.fineness, (int(width) + 2 * MARGIN, int(1.3 * self.size) + 2 * MARGIN)
        mask = Image.new("L", (size[0] * fine, size[1] * fine))
        pen = ImageDraw.Draw(mask)
        pen.fontmode = "1" if self.smoothing == "none" else "L"
        pen.text((MARGIN * fine, (MARGIN + self.size) * fine), text, 255, font(self.face(text), self.size * fine), "ls")
        return mask.reduce(fine)

    def write(self, page: Image.Image, text: str, box: list[float], ink: Colour, shadow: float = 0) -> None:
        """`shadow` is the radius of a dark blur beneath."""
        mask = self.mask(text, box[2] - box[0])
        left, top = round(box[0]) - MARGIN, round(box[1] + ABOVE * self.size) - self.size - MARGIN
        if shadow:
            page.paste((0, 0, 0), (left + 1, top + 1), mask.filter(ImageFilter.BoxBlur(shadow)).point(lambda it: 2.2 * it))
        if self.smoothing != "striped":
            page.paste(ink, (left, top), mask)
            return
        # A pixel's red and blue stripes lie a third of its width to either side.
        masks = [Image.blend(mask, ImageChops.offset(mask, side, 0), 0.36) for side in (1, 0, -1)]
        bands = page.crop((left, top, left + mask.width, top + mask.height)).split()
        for band, value, its_mask in zip(bands, ink, masks, strict=True):
            band.paste(value, (0, 0), its_mask)
        page.paste(Image.merge("RGB", bands), (left, top))
