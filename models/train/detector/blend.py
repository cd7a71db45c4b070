"""Averages a fine-tuned detector with the one that it began from, which brings back what a short run forgets."""

import argparse
from pathlib import Path

import numpy as np
import torch

from common import checkpoint
from detector import data, train
from detector.model import Detector

BATCHES = 40


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("before", "after", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--share", type=float, default=0.5, help="how much the fine-tuned weights count")
    chosen = parser.parse_args()
    torch.set_num_threads(1)
    model, tuned = Detector(), Detector()
    checkpoint.resume(model, chosen.before)
    checkpoint.resume(tuned, chosen.after)
    for own, other in zip(model.parameters(), tuned.parameters(), strict=True):
        own.lerp_(other, chosen.share)
    # The batch norms' statistics fit neither parent, so they are measured again.
    crops = data.crops(0)
    batches = (np.stack([next(crops)[0] for _ in range(2 * train.BATCH)]) for _ in range(BATCHES))
    torch.optim.swa_utils.update_bn((torch.from_numpy(batch).permute(0, 3, 1, 2) for batch in batches), model)
    train.export(model, chosen.out)


if __name__ == "__main__":
    main()
