"""Endless labelled pictures: stored ones, and scenery that is drawn on the spot."""

from collections.abc import Iterator
from random import Random

from common import images
from scenery import rewriting, screens
from scenery.screens import Labelled

SCENERY = "scenery"


def stored(split: str, rng: Random) -> Iterator[Labelled]:
    paths = images.pages(split)
    while True:
        for path in rng.sample(paths, len(paths)):
            page, truth = images.load(path)
            rewriting.rewrite(page, truth, rng)
            yield page, truth


def of(split: str, rng: Random) -> Iterator[Labelled]:
    if split != SCENERY:
        yield from stored(split, rng)
    contents = [stored("real", rng), stored("desktop", rng)]
    while True:
        yield screens.screen(rng, lambda: next(rng.choice(contents)))
