"""Trains the detector."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from common import checkpoint, feed, loop
from common.colours import recoloured
from common.feed import DEVICE
from detector import closer_look, data
from detector.model import FIRST_KIND, FIRST_STATE, KINDS, SCORES, Detector, InBytes

BATCH = 6 if DEVICE.type == "cpu" else 48
UNLABELLED = BATCH // 6


def export(model: Detector, path: Path) -> None:
    exported, image = InBytes(), torch.zeros(2, 64, 64, 3, dtype=torch.uint8)
    exported.load_state_dict(model.state_dict())
    axes = {"image": {0: "count", 1: "height", 2: "width"}, "planes": {0: "count", 1: "rows", 2: "columns"}}
    checkpoint.export(exported.half(), path, {"image": image}, ["planes"], axes, {"kinds": " ".join(KINDS)})


def batches(rng: Random, file: Path, distils: bool) -> Iterator[list[Any]]:
    crops, views = data.crops(rng, file), closer_look.views(rng)
    while True:
        pixels, wanted = zip(*islice(crops, BATCH), strict=True)
        planes = [np.stack([it.values for it in wanted]), np.stack([it.weights for it in wanted])]
        unlabelled = zip(*islice(views, UNLABELLED * distils), strict=True)
        yield [np.stack(pixels), *(torch.from_numpy(it).half() for it in planes), *map(np.stack, unlabelled)]


def errors(planes: torch.Tensor, values: torch.Tensor, weights: torch.Tensor) -> dict[str, torch.Tensor]:
    kinds, states = slice(FIRST_KIND, FIRST_STATE), slice(FIRST_STATE, None)
    boxes = ((planes[:, :FIRST_KIND] - values[:, :FIRST_KIND]).abs() * weights[:, :FIRST_KIND]).unflatten(1, (-1, 5))
    return {
        "score": cross_entropy(planes[:, SCORES], values[:, SCORES], weights[:, SCORES], reduction="sum"),
        "box": boxes[:, :, 1:].sum(),
        "kind": -(planes[:, kinds].log_softmax(1) * values[:, kinds] * weights[:, kinds]).sum(),
        "state": cross_entropy(planes[:, states], values[:, states], weights[:, states], reduction="sum"),
    }


def main() -> None:
    chosen = loop.options("detector", minutes=85, rate=0.003, distil="also learn from a closer look; needs --resume")
    torch.backends.cudnn.benchmark = True
    model = Detector().to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
    model.head4.bias.data[SCORES] = -3
    if chosen.resume:
        # The teacher begins as a copy, so this cannot wait for the loop.
        checkpoint.resume(model, chosen.resume)
        chosen.resume = None
    teacher = closer_look.Teacher(model)
    fed = feed.batches(partial(batches, file=chosen.out, distils=chosen.distil), chosen.seed, chosen.workers)

    def losses() -> dict[str, torch.Tensor]:
        pixels, values, weights, *unlabelled = next(fed)
        if unlabelled:
            worn, close = unlabelled
            taught = worn, *teacher.targets(close)
            pixels, values, weights = map(torch.cat, zip((pixels, values, weights), taught, strict=True))
        with loop.in_bf16():
            planes = model(recoloured(pixels))
        return errors(planes.float().contiguous(), values.float(), weights.float() / (180 * BATCH))

    loop.fit(model, losses, lambda: export(model, chosen.out), chosen)


if __name__ == "__main__":
    main()
