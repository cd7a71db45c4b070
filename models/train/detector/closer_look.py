"""Distils a closer look into the single pass, on real screenshots that have no labels (after Vision-OPD).

The teacher is the same network, averaged over its recent steps. It sees a crop clean and enlarged, and the student sees it worn.
"""

import copy
from collections.abc import Iterator
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch.nn.functional import interpolate

from common import images, loop
from common.paths import STOCK
from detector.data import HEIGHT, WIDTH, at_least
from detector.model import FIRST_KIND, FIRST_STATE, FIRST_TEXT_STATE, SCORES, STRIDE, Detector

ZOOM = 1.25
CLOSE_SIZE = round(WIDTH * ZOOM), round(HEIGHT * ZOOM)
MEMORY = 0.995


def views(rng: Random) -> Iterator[tuple[NDArray[np.uint8], NDArray[np.uint8]]]:
    """One part of a screenshot, worn and close."""
    screenshots = [Image.open(path).convert("RGB") for path in sorted((STOCK / "screenshots").iterdir())]
    while True:
        zoom = rng.choice([1, rng.uniform(0.72, 1)])
        width, height = round(WIDTH / zoom), round(HEIGHT / zoom)
        page = at_least(rng.choice(screenshots), width, height)
        left, top = rng.randint(0, page.width - width), rng.randint(0, page.height - height)
        part = page.crop((left, top, left + width, top + height))
        worn = images.through_jpeg(part.resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC), rng)
        yield np.asarray(worn), np.asarray(part.resize(CLOSE_SIZE, Image.Resampling.BICUBIC))


class Teacher:
    def __init__(self, student: Detector) -> None:
        self.network = copy.deepcopy(student).eval().requires_grad_(False)
        states = zip(self.network.state_dict().values(), student.state_dict().values(), strict=True)
        self.own, self.followed = zip(*((own, its) for own, its in states if own.is_floating_point()), strict=True)

    @torch.no_grad()
    def targets(self, close: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Values and weights for the student's planes, as `data.Targets` has them."""
        torch._foreach_lerp_(self.own, self.followed, 1 - MEMORY)
        with loop.in_bf16():
            planes = self.network(close.permute(0, 3, 1, 2) / 255).float()
        values = planes.sigmoid()
        values[:, FIRST_KIND:FIRST_STATE] = planes[:, FIRST_KIND:FIRST_STATE].softmax(1)
        values = interpolate(values, (HEIGHT // STRIDE, WIDTH // STRIDE), mode="bilinear")
        scores = values[:, SCORES]
        sure = scores * (scores > 0.5) / 2
        # The sides are left to the labels. Where the teacher is in doubt, it teaches little.
        weights = torch.zeros_like(values)
        weights[:, SCORES] = (1 - 2 * scores).square() + 2 * sure
        weights[:, FIRST_KIND:FIRST_TEXT_STATE] = sure[:, 1:2]
        weights[:, FIRST_TEXT_STATE:] = 0.4 * sure[:, :1]
        return values, weights
