"""Trains the icon namer: a crop to one of the meanings in pages/pictures.py."""

from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import nn

from common import checkpoint, images, loop
from common.layers import convolution
from pages.pictures import NAMES, OTHER

SIDE = 24
LUMA = [0.299, 0.587, 0.114]
MEANINGS = [OTHER, *NAMES]


class Namer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = convolution(1, 16)
        self.shapes = nn.Sequential(convolution(16, 32, 2), convolution(32, 64, 2), convolution(64, 64), convolution(64, 96, 2))
        self.whole = nn.Sequential(nn.Flatten(), nn.Linear(96 * 9, 192), nn.ReLU(), nn.Dropout(0.1))
        self.head = nn.Linear(192, len(MEANINGS))

    def forward(self, icons: torch.Tensor) -> torch.Tensor:
        scores: torch.Tensor = self.head(self.whole(self.shapes(self.stem(icons)))).log_softmax(1)
        return scores


def prepared(page: Image.Image, box: list[float], rng: Random) -> NDArray[np.float32]:
    """A square about the box, with the ground at 0 and the ink positive, as src/sight/icons.rs makes it."""
    half = (box[2] - box[0]) * rng.uniform(0.45, 0.68)
    x, y = ((box[axis] + box[axis + 2]) / 2 + rng.gauss(0, 0.09 * half) for axis in (0, 1))
    across, down = (half * rng.uniform(0.93, 1.07) for _ in range(2))
    picture = page.crop(images.whole_pixels([x - across, y - down, x + across, y + down]))
    if rng.random() < 0.15:
        picture = images.through_jpeg(picture, rng)
    # Themes paint one shape in many colours, and there are few themes to learn that from.
    weights = np.array(LUMA if rng.random() < 0.5 else [rng.random() + 0.01 for _ in LUMA], np.float32)
    pixels = np.asarray(picture.resize((SIDE, SIDE), Image.Resampling.BILINEAR), np.float32) @ (weights / weights.sum())
    pixels = pixels - np.median(np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]))
    ink: NDArray[np.float32] = pixels / max(np.abs(pixels).max(), 16) * (1 if pixels.sum() >= 0 else -1)
    return np.sign(ink) * np.abs(ink) ** np.float32(rng.uniform(0.6, 1.6)) if rng.random() < 0.3 else ink


def examples(split: str) -> list[tuple[Image.Image, list[float], int]]:
    sheets = (images.load(path) for path in images.pages(split))
    return [(page, it["box"], MEANINGS.index(it["icon"])) for page, truth in sheets for it in truth["marked"] if it["whole"]]


def main() -> None:
    chosen = loop.options("icons", minutes=5, rate=0.003)
    rng, model, sources = Random(chosen.seed), Namer(), [examples("icons"), examples("desktop-icons")]

    def losses() -> dict[str, torch.Tensor]:
        batch = [example for source in sources for example in rng.sample(source, 48)]
        scores = model(torch.from_numpy(np.stack([prepared(page, box, rng) for page, box, _ in batch]))[:, None])
        return {
            "meaning": nn.functional.cross_entropy(scores, torch.tensor([label for *_, label in batch]), label_smoothing=0.02)
        }

    def save() -> None:
        axes = {"icons": {0: "count"}, "scores": {0: "count"}}
        example = {"icons": torch.zeros(2, 1, SIDE, SIDE)}
        checkpoint.export(model, chosen.out, example, ["scores"], axes, {"meanings": ";".join(MEANINGS)})

    loop.fit(model, losses, save, chosen)


if __name__ == "__main__":
    main()
