"""Trains the detector."""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from common import checkpoint, loop
from detector import data
from detector.model import FIRST_KIND, FIRST_STATE, KINDS, Detector, InBytes

BATCH = 8
SHARES = {"train": 0.65, "real": 0.35}
FAST_BF16 = Path("/proc/cpuinfo").exists() and "avx512_bf16" in Path("/proc/cpuinfo").read_text()
"""Without these instructions, bf16 is far slower than f32."""
SCORES = list(range(0, FIRST_KIND, 5))
SIDES = [plane for plane in range(FIRST_KIND) if plane not in SCORES]


def export(model: Detector, path: Path) -> None:
    exported, image = InBytes(), torch.zeros(2, 64, 64, 3, dtype=torch.uint8)
    exported.load_state_dict(model.state_dict())
    axes = {"image": {0: "count", 1: "height", 2: "width"}, "planes": {0: "count", 1: "rows", 2: "columns"}}
    checkpoint.export(exported.half(), path, {"image": image}, ["planes"], axes, {"kinds": " ".join(KINDS)})


def train(chosen: argparse.Namespace, shares: dict[str, float]) -> None:
    model = Detector().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    model.head4.bias.data[SCORES] = -3
    crops = data.crops(chosen.seed, shares)

    def losses() -> dict[str, torch.Tensor]:
        batch = [next(crops) for _ in range(BATCH)]
        with torch.autocast("cpu", enabled=FAST_BF16):
            planes = model(torch.from_numpy(np.stack([pixels for pixels, _ in batch])).permute(0, 3, 1, 2))
        planes = planes.float().contiguous()
        values = torch.from_numpy(np.stack([wanted.values for _, wanted in batch]))
        weights = torch.from_numpy(np.stack([wanted.weights for _, wanted in batch])) / (100 * BATCH)
        kinds, states = slice(FIRST_KIND, FIRST_STATE), slice(FIRST_STATE, None)
        return {
            "score": cross_entropy(planes[:, SCORES], values[:, SCORES], weights[:, SCORES], reduction="sum"),
            "box": ((planes[:, SIDES] - values[:, SIDES]).abs() * weights[:, SIDES]).sum(),
            "kind": -(planes[:, kinds].log_softmax(1) * values[:, kinds] * weights[:, kinds]).sum(),
            "state": cross_entropy(planes[:, states], values[:, states], weights[:, states], reduction="sum"),
        }

    loop.fit(model, losses, lambda: export(model, chosen.out), chosen)


if __name__ == "__main__":
    train(loop.options("detector", minutes=60, rate=0.004), SHARES)
