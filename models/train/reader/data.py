"""Loosely cropped lines of generated pages and windows, prepared as src/sight/reader.rs prepares them."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from common import images
from reader.model import HEIGHT, spelt

Pixels = NDArray[np.float32]
COLUMNS_A_BATCH = 4500
FAINTEST = 28


@dataclass
class Line:
    picture: Image.Image
    """The line with half its height as a margin all round."""
    box: list[float]
    text: str


def lines() -> list[Line]:
    found = []
    for path in images.pages("train") + images.pages("desktop"):
        page, truth = images.load(path)
        grey = page.convert("L")
        for line in truth["lines"]:
            left, top, right, bottom = line["box"]
            darkest, lightest = grey.crop(images.whole_pixels(line["box"])).getextrema() or (0, 0)
            if line["whole"] and np.subtract(lightest, darkest) > FAINTEST:
                margin = (bottom - top) / 2 + 1
                loose = images.whole_pixels(
                    [
                        max(left - margin, 0),
                        max(top - margin, 0),
                        min(right + margin, page.width),
                        min(bottom + margin, page.height),
                    ]
                )
                box = [left - loose[0], top - loose[1], right - loose[0], bottom - loose[1]]
                found.append(Line(grey.crop(loose), box, spelt(line["text"])))
    return found


def prepared(line: Line, rng: Random) -> Pixels:
    picture, (left, top, right, bottom) = line.picture, line.box
    height = bottom - top
    if rng.random() < 0.02:
        picture = picture.copy()
        ImageDraw.Draw(picture).line([right + 0.5, top, right + 0.5, bottom], 0)
    if rng.random() < 0.15:
        picture = images.through_jpeg(picture, rng)
    left, top, right, bottom = images.whole_pixels([
        max(left - height * rng.uniform(0.05, 0.42), 0),
        max(top - height * rng.gauss(0.08, 0.055), 0),
        min(right + height * rng.uniform(0.05, 0.42), picture.width),
        min(bottom + height * rng.gauss(0.08, 0.055), picture.height),
    ])  # fmt: skip
    width = max(8, round((right - left) * HEIGHT / (bottom - top) * rng.uniform(0.88, 1.14)))
    pixels = np.asarray(picture.crop((left, top, right, bottom)).resize((width, HEIGHT), Image.Resampling.BILINEAR), np.float32)
    pixels = pixels - np.median(pixels)
    ink: Pixels = pixels / max(np.abs(pixels).max(), 16) * (1 if pixels.sum() >= 0 else -1)
    if rng.random() < 0.15:
        ink = np.sign(ink) * np.abs(ink) ** np.float32(rng.uniform(0.6, 1.6))
    return ink


def batches(seed: int) -> Iterator[tuple[Pixels, list[int], list[str]]]:
    """Lines of like width, padded: their pixels, widths and texts."""
    rng, everything = Random(seed), lines()
    print(len(everything), "lines", flush=True)
    while True:
        rng.shuffle(everything)
        for start in range(0, len(everything), 3000):
            drawn = sorted(
                ((prepared(line, rng), line.text) for line in everything[start : start + 3000]),
                key=lambda pair: -pair[0].shape[1],
            )
            ready = []
            while drawn:
                # Few distinct shapes, so that the convolution library can reuse its plans.
                width = -(-drawn[0][0].shape[1] // 32) * 32
                count = max(2, COLUMNS_A_BATCH // width)
                group, drawn = drawn[:count], drawn[count:]
                pixels = np.stack([np.pad(ink, ((0, 0), (0, width - ink.shape[1]))) for ink, _ in group])
                ready.append((pixels[:, None], [ink.shape[1] for ink, _ in group], [text for _, text in group]))
            yield from rng.sample(ready, len(ready))
