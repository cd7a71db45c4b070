"""The stock that scenery/stock.py gathers, ready to draw with."""

import json
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

from PIL import Image, ImageOps

from common.paths import STOCK

Colour = tuple[int, int, int]
CELL, COLUMNS = 48, 160
"""The layout of the sheets of icons."""
IDEOGRAPHS = "".join(bytes([row, place]).decode("gb2312") for row in range(0xB0, 0xD7) for place in range(0xA1, 0xFF, 5))
"""A fifth of the commonest."""


@dataclass(frozen=True)
class Icon:
    family: str
    meaning: str
    picture: Image.Image
    """Only the opacity, if it takes the text's colour."""

    def drawn(self, size: int, ink: Colour) -> Image.Image:
        picture = self.picture.resize((size, size), Image.Resampling.LANCZOS)
        if picture.mode == "RGBA":
            return picture
        coloured = Image.new("RGBA", picture.size, ink)
        coloured.putalpha(picture)
        return coloured


@cache
def index(name: str) -> Any:
    if not STOCK.exists():
        raise SystemExit("There is no stock to draw with. Gather it with `make stock`.")
    return json.loads((STOCK / f"{name}.json").read_text())


@cache
def icons() -> dict[str, list[Icon]]:
    """By their family."""
    found: dict[str, list[Icon]] = {}
    for sort, cells in index("icons").items():
        sheet = Image.open(STOCK / f"{sort}.webp").convert("L" if sort == "plain" else "RGBA")
        for place, (family, meaning, size) in enumerate(cells):
            left, top = place % COLUMNS * CELL, place // COLUMNS * CELL
            found.setdefault(family, []).append(Icon(family, meaning, sheet.crop((left, top, left + size, top + size))))
    return found


@cache
def icons_meaning(word: str) -> list[Icon]:
    return [icon for family in icons().values() for icon in family if icon.meaning.split(",")[0] == word]


@cache
def program_icons() -> list[Icon]:
    return [icon for name, family in icons().items() if name.startswith(("programs", "logos", "devicon")) for icon in family]


@cache
def photographs() -> list[Image.Image]:
    return [Image.open(path).convert("RGB") for path in sorted((STOCK / "photographs").iterdir())]


def photograph(rng: Random, width: int, height: int) -> Image.Image:
    whole = rng.choice(photographs())
    zoom = min(whole.width / width, whole.height / height) * rng.uniform(0.4, 1)
    left, top = rng.uniform(0, whole.width - zoom * width), rng.uniform(0, whole.height - zoom * height)
    part = whole.resize((width, height), Image.Resampling.BILINEAR, (left, top, left + zoom * width, top + zoom * height))
    if rng.random() < 0.4:
        part = Image.merge("RGB", rng.sample(part.split(), 3))
    return ImageOps.mirror(part) if rng.random() < 0.5 else part


def label(rng: Random, most: int = 2) -> str:
    words = " ".join(rng.choices(index("words")["words"], k=rng.randint(1, most)))
    return rng.choice([words.capitalize()] * 5 + [words.title()] * 3 + [words, words, words.upper()])


def prose(rng: Random, count: int) -> str:
    return " ".join(rng.choices(index("words")["tokens"], k=count))


def value(rng: Random) -> str:
    return str(rng.choice(index("words")["values"]))


def ideographs(rng: Random, count: int) -> str:
    return "".join(rng.choices(IDEOGRAPHS, k=count))
