"""Trains the reader."""

from pathlib import Path

import torch
from torch.nn.functional import ctc_loss

from common import checkpoint, loop
from reader import data
from reader.model import ALPHABET, HEIGHT, Greedy, Reader

CLASS_OF = {letter: index for index, letter in enumerate(ALPHABET, 1)}


def export(model: Reader, path: Path) -> None:
    exported = Greedy()
    exported.load_state_dict(model.state_dict())
    axes = {"lines": {0: "count", 3: "width"}, "frames": {0: "count", 1: "frames"}}
    checkpoint.export(exported.half(), path, {"lines": torch.zeros(2, 1, HEIGHT, 64)}, ["frames"], axes, {"alphabet": ALPHABET})


def main() -> None:
    chosen = loop.options("reader", minutes=35, rate=0.003)
    model = Reader().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    batches = data.batches(chosen.seed)
    next(batches)

    def losses() -> dict[str, torch.Tensor]:
        pixels, widths, texts = next(batches)
        scores = model(torch.from_numpy(pixels).contiguous(memory_format=torch.channels_last)).transpose(0, 1)
        classes = torch.tensor([CLASS_OF[letter] for text in texts for letter in text])
        frames, lengths = torch.tensor(widths) // 2, torch.tensor([len(text) for text in texts])
        return {"ctc": ctc_loss(scores, classes, frames, lengths, reduction="sum", zero_infinity=True) / len(classes)}

    loop.fit(model, losses, lambda: export(model, chosen.out), chosen)


if __name__ == "__main__":
    main()
