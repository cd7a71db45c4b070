"""Icons on the grounds that screens have, and things that are no icon, prepared as src/sight/icons.rs prepares them."""

from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from common import images
from common.colours import LUMA
from icons.meanings import NAMES, OTHER
from scenery import materials
from scenery.canvas import Box, Canvas
from scenery.materials import Icon
from scenery.painter import WHITE, Painter, hsl

SIDE = 24
MEANINGS = [OTHER, *NAMES]
SHARE_OF_OTHERS = 0.22
SIZES = [11, 12, 13, 14, 16, 16, 16, 18, 20, 22, 24, 24, 28, 32, 44]


def drawn(icon: Icon | None, rng: Random) -> tuple[Image.Image, Box]:
    """Without an icon, it is a scrap of a photograph or of writing."""
    size = rng.choice(SIZES)
    box, whole = Box.at(size, size, size, size), Box(0, 0, 3 * size, 3 * size)
    canvas = Canvas(Image.new("RGB", whole[2:]))
    p = Painter(canvas, rng)
    paper, ink = rng.choice([(p.paper, p.icon_ink)] * 5 + [(p.accent, WHITE), (p.paper, hsl(rng.random(), 0.7, 0.5))])
    canvas.fill(whole, paper)
    if p.chance(0.1 if icon else 0.4):
        canvas.fill(whole, materials.photograph(rng, *whole[2:]), opacity=rng.uniform(0.1, 0.5) if icon else 1)
    elif not icon:
        text = rng.choice(
            [materials.ideographs(rng, 1), str(rng.randint(2, 99)), materials.label(rng, 1).lower()[:3].ljust(2, "e")]
        )
        canvas.text(text, whole, p.sized(size / p.size / len(text) ** 0.5, p.chance(0.3)), ink, 0.5)
    elif p.chance(0.15):
        margin = -round(size * rng.uniform(0.1, 0.4))
        canvas.outline(box.inset(margin, margin), p.line, p.radius)
    if icon:
        canvas.icon(icon, 1.5 * size, 1.5 * size, size, ink)
    if icon and size > 13 and p.chance(0.06):
        # A count, or a shortcut's arrow.
        canvas.fill(
            Box.at(rng.choice([1, 1.65]) * size, rng.choice([0.95, 1.6]) * size, 0.4 * size, 0.4 * size), p.accent, p.radius
        )
    return canvas.picture, box


def prepared(page: Image.Image, box: Box, rng: Random) -> NDArray[np.float32]:
    """A square about the box: the ink, with the ground at 0, and then how much bluer and redder than grey it is."""
    half = box.width * rng.uniform(0.43, 0.68)
    x, y = ((box[axis] + box[axis + 2]) / 2 + rng.gauss(0, 0.09 * half) for axis in (0, 1))
    across, down = (half * rng.uniform(0.93, 1.07) for _ in range(2))
    page = images.through_jpeg(page, rng) if rng.random() < 0.3 else page
    picture = page.crop(images.whole_pixels([x - across, y - down, x + across, y + down]))
    colours = np.asarray(picture.resize((SIDE, SIDE), Image.Resampling.BILINEAR), np.float32)
    grey = colours @ np.array(LUMA, np.float32)
    ink = grey - np.sort(np.concatenate([grey[0], grey[-1], grey[1:-1, 0], grey[1:-1, -1]]))[2 * SIDE - 2]
    ink = ink / max(np.abs(ink).max(), 16) * (1 if ink.sum() >= 0 else -1)
    if rng.random() < 0.3:
        ink = np.sign(ink) * np.abs(ink) ** np.float32(rng.uniform(0.6, 1.6))
    return np.stack([ink, (colours[..., 2] - grey) / 128, (colours[..., 0] - grey) / 128])


def batches(rng: Random, size: int) -> Iterator[list[Any]]:
    icons = [icon for family in materials.icons().values() for icon in family]
    others: list[Icon | None] = [icon for icon in icons if icon.meaning == OTHER]
    others += [None] * (len(others) // 3)
    named = [icon for icon in icons if icon.meaning != OTHER]
    # Coloured icons are fewer and differ more, and rare meanings would drown.
    counts = {meaning: sum(icon.meaning == meaning for icon in named) for meaning in NAMES}
    odds = np.cumsum([(3 if icon.picture.mode == "RGBA" else 1) / counts[icon.meaning] ** 0.4 for icon in named]).tolist()
    while True:
        unnamed = round(size * SHARE_OF_OTHERS)
        chosen = rng.choices(others, k=unnamed) + rng.choices(named, cum_weights=odds, k=size - unnamed)
        pixels = np.stack([prepared(*drawn(retinted(icon, rng), rng), rng) for icon in chosen])
        yield [pixels, np.array([MEANINGS.index(icon.meaning if icon else OTHER) for icon in chosen])]


def retinted(icon: Icon | None, rng: Random) -> Icon | None:
    """Themes paint one shape in many colours, and there are few themes to learn that from. A program's colours are its own."""
    if not icon or icon.picture.mode != "RGBA" or icon.meaning[:1].isupper() or rng.random() < 0.6:
        return icon
    *colours, opacity = icon.picture.split()
    return Icon(icon.family, icon.meaning, Image.merge("RGBA", [*rng.choices(colours, k=3), opacity]))
