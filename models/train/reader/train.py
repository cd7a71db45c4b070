"""Trains the reader."""

from pathlib import Path

import torch
from torch.nn.functional import ctc_loss

from common import checkpoint, feed, loop
from common.feed import DEVICE
from reader import data
from reader.model import ALPHABET, HEIGHT, Greedy, Reader


def export(model: Reader, path: Path) -> None:
    exported = Greedy()
    exported.load_state_dict(model.state_dict())
    axes = {"lines": {0: "count", 3: "width"}, "frames": {0: "count", 1: "frames"}}
    checkpoint.export(exported.half(), path, {"lines": torch.zeros(2, 1, HEIGHT, 64)}, ["frames"], axes, {"alphabet": ALPHABET})


def main() -> None:
    chosen = loop.options("reader", minutes=35, rate=0.003)
    model = Reader().to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
    batches = feed.batches(data.batches, chosen.seed, chosen.workers)

    def losses() -> dict[str, torch.Tensor]:
        pixels, widths, classes, lengths = next(batches)
        scores = model(pixels.contiguous(memory_format=torch.channels_last)).transpose(0, 1)
        return {"ctc": ctc_loss(scores, classes, widths // 2, lengths, reduction="sum", zero_infinity=True) / len(classes)}

    loop.fit(model, losses, lambda: export(model, chosen.out), chosen)


if __name__ == "__main__":
    main()
