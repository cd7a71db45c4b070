"""Crops of pages and windows, with the planes that the detector should give for them."""

from collections.abc import Iterator
from math import ceil
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from common import images, pictures
from detector.model import CONTROL_STATES, DISTANCE_UNIT, FIRST_KIND, FIRST_STATE, FIRST_TEXT_STATE, KINDS, PLANES, STRIDE

Planes = NDArray[np.float32]
WIDTH, HEIGHT = 384, 256
SHARES = {
    "detector": {"train": 0.65, "real": 0.35},
    "detector-desktop": {"train": 0.2, "desktop": 0.8},
    "detector-screen": {"train": 0.2, "real": 0.2, "desktop": 0.28, pictures.SCENERY: 0.32},
}
"""What each file's crops are drawn from."""
PIXELS_A_CROP = 90_000
"""A picture gives one crop for each so many pixels of it, so that a menu counts for less than a page."""
TALLEST_CORE = 40
"""A tall box is marked by a band at its top, since its blank middle looks like the page."""
FARTHEST_SIDE = 40
RARE = {
    "slider": 5,
    "list": 5,
    "select": 3,
    "radio": 2,
    "field": 2,
    "tab": 1.5,
    "panel": 4,
    "checkbox": 1.5,
    "link": 0.3,
    "cell": 0.1,
}


def core_span(low: float, high: float, inset: float, cells: int) -> tuple[slice, Planes]:
    """The cells under a shrunken span, and how much of each it covers."""
    half = max((high - low) / 2 - inset, 2.6)
    start, end = ((low + high) / 2 - half) / STRIDE, ((low + high) / 2 + half) / STRIDE
    first = min(max(int(start), 0), cells)
    index = np.arange(first, max(first, min(int(end) + 1, cells)), dtype=np.float32)
    return slice(first, first + len(index)), (np.minimum(index + 1, end) - np.maximum(index, start)).clip(0, 1)


class Targets:
    """What each plane should hold, and how much each cell of it counts."""

    def __init__(self) -> None:
        self.values = np.zeros((PLANES, HEIGHT // STRIDE, WIDTH // STRIDE), np.float32)
        self.weights = np.zeros_like(self.values)
        self.weights[0:FIRST_KIND:5] = 1

    def add(self, layer: int, box: list[float]) -> tuple[slice, slice, Planes]:
        left, top, right, bottom = max(box[0], 0), box[1], min(box[2], WIDTH), box[3]
        band = min(bottom - top, TALLEST_CORE)
        rows, down = core_span(top, top + band, 0.28 * band, self.values.shape[1])
        columns, across = core_span(left, right, min(0.25 * band, 6), self.values.shape[2])
        cover = np.minimum(down[:, None], across[None, :])
        values, weights = (planes[5 * layer : 5 * layer + 5, rows, columns] for planes in (self.values, self.weights))
        x, y = ((np.arange(span.start, span.stop) + 0.5) * STRIDE for span in (columns, rows))
        np.maximum(values[0], cover, out=values[0])
        # A small box counts as much as a long one.
        share = cover * min(1, 12 / max(cover.sum(), 1)) ** 0.5
        weights[0] += 2 * share
        for side, distance in enumerate([x[None] - left, y[:, None] - top, right - x[None], bottom - y[:, None]], 1):
            values[side] = np.arcsinh(distance / DISTANCE_UNIT)
            weights[side] = share if side % 2 == 0 else cover * (distance < FARTHEST_SIDE) * np.exp(-distance / 24)
        return rows, columns, share

    def mark(self, plane: int, cells: tuple[slice, slice, Planes], value: float | Planes, weight: float = 1) -> None:
        rows, columns, share = cells
        self.values[plane, rows, columns] = value
        self.weights[plane, rows, columns] = weight * share

    def ignore(self, box: list[float]) -> None:
        left, top, right, bottom = (max(0, round(edge / STRIDE)) for edge in box)
        self.weights[:, top:bottom, left:right] = 0


Crop = tuple[NDArray[np.uint8], Targets]


def targets(truth: Any, left: float, top: float, zoom: float) -> Targets:
    def placed(box: list[float]) -> list[float]:
        return [(edge - origin) * zoom for edge, origin in zip(box, (left, top, left, top), strict=True)]

    def within(things: list[Any]) -> Iterator[tuple[Any, list[float]]]:
        for thing in things:
            box = placed(thing["box"])
            if box[2] > 2 and box[3] > 0 and box[0] < WIDTH - 2 and box[1] < HEIGHT:
                yield thing, box

    wanted, link_plane = Targets(), FIRST_TEXT_STATE
    for box in truth["ignored"]:
        wanted.ignore(placed(box))
    for line, box in within(truth["lines"]):
        cells = wanted.add(0, box)
        x = (np.arange(cells[1].start, cells[1].stop) + 0.5) * STRIDE
        linked = np.zeros(len(x), np.float32)
        for start, _, end, _ in (placed(word["box"]) for word in line["words"] if word["link"]):
            linked[(x > start - 2) & (x < end + 2)] = 1
        for plane, value in enumerate((linked, line["hint"], line["heading"]), link_plane):
            wanted.mark(plane, cells, value, 0.4)
    for thing, box in within(truth["marked"]):
        if thing["kind"] == "icon":
            wanted.add(2, box)
        elif thing["kind"] in KINDS:
            cells = wanted.add(1, box)
            for plane, kind in enumerate(KINDS, FIRST_KIND):
                wanted.mark(plane, cells, kind == thing["kind"])
            for plane, state in enumerate(CONTROL_STATES, FIRST_STATE):
                if state in thing:
                    wanted.mark(plane, cells, thing[state], 3 if state == "checked" else 1)
    return wanted


def draw_carets(page: Image.Image, truth: Any, rng: Random) -> None:
    for left, top, _, bottom in (thing["box"] for thing in truth["marked"] if thing["kind"] == "field"):
        if rng.random() < 0.15:
            height, x = min(bottom - top, 34), left + rng.randint(3, 10)
            ImageDraw.Draw(page).line([x, top + 0.2 * height, x, top + 0.8 * height], "#111")


def at_least(page: Image.Image, width: int, height: int) -> Image.Image:
    """Pads a small window by repeating its last row and column, as src/sight/detector.rs does."""
    lacking = [(0, max(height - page.height, 0)), (0, max(width - page.width, 0)), (0, 0)]
    return Image.fromarray(np.pad(np.asarray(page), lacking, "edge")) if np.any(lacking) else page


def crop(page: Image.Image, truth: Any, rng: Random) -> Crop:
    # A calculator's display is set in far larger type than any gallery has.
    zoom = rng.choices([1, rng.uniform(0.7, 1.3), rng.uniform(1.3, 3)], [0.62, 0.3, 0.08])[0]
    width, height = WIDTH / zoom, HEIGHT / zoom
    page = at_least(page, ceil(width), ceil(height))
    things = truth["marked"] or [{"kind": "", "box": [0, 0, 0, 0]}]
    box = rng.choices(things, [RARE.get(thing["kind"], 0.6) for thing in things])[0]["box"]
    # Anywhere on its outline, since the far end of a wide box looks unlike its start.
    x, y = rng.choice([box[0], box[2], rng.uniform(box[0], box[2])]), rng.choice([box[1], box[1], box[3]])
    if rng.random() < 0.2:
        x, y = rng.uniform(0, page.width), rng.uniform(0, page.height)
    left = int(min(max(x - rng.uniform(0, 0.8) * width, 0), page.width - width))
    top = int(min(max(y - rng.uniform(0, 0.9) * height, 0), page.height - height))
    picture = page.resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC, (left, top, left + width, top + height))
    if rng.random() < 0.3:
        picture = images.through_jpeg(picture, rng)
    return np.asarray(picture), targets(truth, left, top, zoom)


def crops_of(split: str, rng: Random) -> Iterator[Crop]:
    pool = list[Crop]()
    for page, truth in pictures.of(split, rng):
        draw_carets(page, truth, rng)
        pool += [crop(page, truth, rng) for _ in range(ceil(page.width * page.height / PIXELS_A_CROP))]
        while len(pool) > 100:
            yield pool.pop(rng.randrange(len(pool)))


def crops(rng: Random, file: Path) -> Iterator[Crop]:
    if file.stem not in SHARES:
        raise SystemExit(f"The file's name chooses its data. Use one of: {', '.join(SHARES)}.")
    splits = [crops_of(split, rng) for split in SHARES[file.stem]]
    while True:
        yield next(rng.choices(splits, list(SHARES[file.stem].values()))[0])
