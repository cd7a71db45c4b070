"""Loosely cropped lines of pages, windows and scenery, prepared as src/sight/reader.rs prepares them."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from common import images, pictures
from common.feed import DEVICE
from reader.model import ALPHABET, HEIGHT, spelt

Pixels = NDArray[np.float32]
SHARES = {"train": 0.4, "real": 0.1, "desktop": 0.15, pictures.SCENERY: 0.35}
CLASS_OF = {letter: index for index, letter in enumerate(ALPHABET, 1)}
COLUMNS_A_BATCH = 4500 if DEVICE.type == "cpu" else 36_000
LINES_A_ROUND = 6000
FAINTEST = 28


@dataclass
class Line:
    picture: Image.Image
    """The line with half its height as a margin all round."""
    box: list[float]
    text: str


def lines_of(split: str, rng: Random) -> Iterator[Line]:
    for page, truth in pictures.of(split, rng):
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
                yield Line(grey.crop(loose), box, spelt(line["text"]))


def prepared(line: Line, rng: Random) -> Pixels:
    picture, (left, top, right, bottom) = line.picture, line.box
    height = bottom - top
    if rng.random() < 0.02:
        picture = picture.copy()
        ImageDraw.Draw(picture).line([right + 0.5, top, right + 0.5, bottom], 0)
    if rng.random() < 0.3:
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


def batches(rng: Random) -> Iterator[list[Any]]:
    """Lines of like width, padded: their pixels, widths, characters' classes and lengths."""
    splits, recent = [lines_of(split, rng) for split in SHARES], deque[Line](maxlen=2 * LINES_A_ROUND)
    while True:
        recent.extend(next(split) for split in rng.choices(splits, list(SHARES.values()), k=LINES_A_ROUND // 2))
        chosen = rng.choices(list(recent), k=LINES_A_ROUND)
        drawn = sorted(((prepared(line, rng), line.text) for line in chosen), key=lambda pair: -pair[0].shape[1])
        ready = []
        while drawn:
            # Few distinct shapes, so that the convolution library can reuse its plans.
            width = -(-drawn[0][0].shape[1] // 32) * 32
            count = max(2, COLUMNS_A_BATCH // width)
            group, drawn = drawn[:count], drawn[count:]
            group += rng.choices(group, k=count - len(group))
            pixels = np.stack([np.pad(ink, ((0, 0), (0, width - ink.shape[1]))) for ink, _ in group])
            classes = [CLASS_OF[letter] for _, text in group for letter in text]
            numbers = [ink.shape[1] for ink, _ in group], classes, [len(text) for _, text in group]
            ready.append([pixels[:, None], *map(np.array, numbers)])
        yield from rng.sample(ready, len(ready))
