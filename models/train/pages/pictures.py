"""Icons by what they mean, and made-up photographs."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from common.paths import PACKAGES, WORK
from icons.meanings import meaning_in_a_web_set

SETS = "mdi bi fa fa6-solid fa6-regular lucide tabler ph ri ion heroicons carbon octicon ic fluent oi la".split()
COLOURED_SETS = ["flat-color-icons", "fluent-color", "logos"]
PHOTOGRAPHS = 60


def drawings(family: str) -> Iterator[tuple[str, str]]:
    """The names in an Iconify set, with their markup. `SIZE` stands for the size."""
    stored = json.loads((PACKAGES / "@iconify-json" / family / "icons.json").read_text())
    for name, icon in stored["icons"].items():
        width, height = (icon.get(side, stored.get(side, 16)) for side in ("width", "height"))
        if len(icon["body"]) < 5000 and width < 1.4 * height:
            yield name, f'<svg width=SIZE height=SIZE viewBox="0 0 {width} {height}">{icon["body"]}</svg>'


@cache
def icons() -> dict[str, list[list[str]]]:
    """For each meaning, the markup of its icons, set by set."""
    found: dict[str, dict[str, list[str]]] = {}

    def keep(family: str, name: str, markup: str) -> None:
        if (meaning := meaning_in_a_web_set(family, name)) is not None:
            found.setdefault(meaning, {}).setdefault(family, []).append(markup)

    for family in SETS + COLOURED_SETS:
        for name, markup in drawings(family):
            keep(family, name, markup)
    bitmaps = {"silk": PACKAGES / "famfamfam-silk/dist/png", "tango": Path("/usr/share/icons/Tango/32x32")}
    for family, folder in bitmaps.items():
        for path in sorted(folder.rglob("*.png")):
            keep(family, path.stem.replace("_", "-"), f'<img width=SIZE height=SIZE src="{path.as_uri()}">')
    return {meaning: list(families.values()) for meaning, families in found.items()}


def icon(rng: Random, meaning: str, size: int) -> str:
    return rng.choice(rng.choice(icons()[meaning])).replace("=SIZE", f"={size}")


def photograph(rng: Random) -> str:
    number = rng.randrange(PHOTOGRAPHS)
    path = WORK / "photographs" / f"{number}.jpg"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        paint(np.random.default_rng(number)).save(path)
    return path.as_uri()


def paint(rng: np.random.Generator) -> Image.Image:
    """Blurred shapes under noise of every scale: edges and texture that are no control."""
    picture = Image.new("RGB", (400, 300), tuple(rng.integers(0, 255, 3).tolist()))
    draw = ImageDraw.Draw(picture)
    for _ in range(rng.integers(3, 120)):
        corners = rng.integers(0, 400, 2) + rng.normal(0, rng.choice([6, 25, 90]), (rng.integers(3, 7), 2))
        draw.polygon(corners.flatten().tolist(), fill=tuple(rng.integers(0, 255, 3).tolist()))
    pixels = np.asarray(picture.filter(ImageFilter.GaussianBlur(rng.uniform(0, 3))), dtype=np.float32)
    for cells in (3, 9, 30, 90, 250):
        noise = Image.fromarray(rng.integers(0, 255, (cells, cells), dtype=np.uint8)).resize((400, 300))
        pixels += (np.asarray(noise, dtype=np.float32)[..., None] - 128) * rng.uniform(0, 0.4)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
