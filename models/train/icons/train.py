"""Trains the icon namer: a crop to one of the meanings in icons/meanings.py."""

import copy
from functools import partial

import torch
from torch import nn

from common import checkpoint, feed, loop
from common.feed import DEVICE
from common.layers import convolution
from icons import data
from icons.data import MEANINGS, SIDE

BATCH = 96 if DEVICE.type == "cpu" else 512


class Namer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = convolution(3, 16)
        self.shapes = nn.Sequential(convolution(16, 48, 2), convolution(48, 80, 2), convolution(80, 80), convolution(80, 128, 2))
        self.whole = nn.Sequential(nn.Flatten(), nn.Dropout(0.1), nn.Linear(128 * 9, 224), nn.ReLU(), nn.Dropout(0.1))
        self.head = nn.Linear(224, len(MEANINGS))

    def forward(self, icons: torch.Tensor) -> torch.Tensor:
        scores: torch.Tensor = self.head(self.whole(self.shapes(self.stem(icons)))).log_softmax(1)
        return scores


def main() -> None:
    chosen = loop.options("icons", minutes=30, rate=0.003)
    model, batches = Namer().to(DEVICE), feed.batches(partial(data.batches, size=BATCH), chosen.seed, chosen.workers)

    def losses() -> dict[str, torch.Tensor]:
        pixels, meanings = next(batches)
        return {"meaning": nn.functional.cross_entropy(model(pixels), meanings, label_smoothing=0.02)}

    def save() -> None:
        axes = {"icons": {0: "count"}, "scores": {0: "count"}}
        example = {"icons": torch.zeros(2, 3, SIDE, SIDE)}
        checkpoint.export(copy.deepcopy(model).cpu(), chosen.out, example, ["scores"], axes, {"meanings": ";".join(MEANINGS)})

    loop.fit(model, losses, save, chosen)


if __name__ == "__main__":
    main()
