"""Writes a detector's int8 twin, which the CPU runs in stages."""

import json
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import nn

from common import checkpoint
from common.int8 import Graph, Value, rounded
from detector import data
from detector.model import GAINS, OFFSETS, PLANES, Detector

SAMPLES = 120
STAGES = [
    {"inputs": ["image"], "output": "by4", "stride": 4, "channels": 32, "grain": 4, "reach": 8},
    {"inputs": ["by4"], "output": "by8", "stride": 8, "channels": 80, "grain": 8, "reach": 24},
    {"inputs": ["by8"], "output": "by16", "stride": 16, "channels": 128, "grain": 16, "reach": 32},
    {"inputs": ["by16"], "output": "by32", "stride": 32, "channels": 160, "grain": 32, "reach": 16},
    {"inputs": ["by32"], "output": "context", "stride": 32, "channels": 128, "grain": 32, "reach": 64},
    {"inputs": ["by16", "context"], "output": "up16", "stride": 16, "channels": 80, "grain": 32, "reach": 16},
    {"inputs": ["by4", "by8", "up16"], "output": "planes", "stride": 4, "channels": PLANES, "grain": 16, "reach": 16},
]
"""models/detector.md explains these."""


def both_heads(model: Detector, scales: list[float]) -> nn.Conv2d:
    """One convolution from the bytes of both heads' inputs to the planes' bytes."""
    weight = torch.cat([head.weight * scale for head, scale in zip((model.head4, model.head8), scales, strict=True)], 1)
    assert model.head4.bias is not None and model.head8.bias is not None
    head = nn.Conv2d(weight.shape[1], PLANES, 1)
    head.load_state_dict(
        {"weight": weight * GAINS[:, None, None, None], "bias": (model.head4.bias + model.head8.bias) * GAINS + OFFSETS}
    )
    return head


@torch.no_grad()
def quantise(path: Path) -> None:
    model, graph = Detector().eval(), Graph()
    checkpoint.resume(model, path)
    crops = np.stack([pixels for pixels, _ in islice(data.crops(Random(0), path), SAMPLES)])
    pixels = torch.from_numpy(crops).permute(0, 3, 1, 2) / 255 - 0.5
    image = Value("image", pixels, rounded(pixels - 0.5 / 255, 1 / 255, 128), 1 / 255, 128)
    by4 = graph.named(graph.convolve(graph.convolve(graph.convolve(image, model.stem), model.down4), model.at4), "by4")
    by8 = graph.convolve(by4, model.down8)
    by8 = graph.add(by8, graph.convolve(by8, model.at8))
    by8 = graph.named(graph.add(by8, graph.convolve(by8, model.again8)), "by8")
    by16 = graph.convolve(by8, model.down16)
    by16 = graph.named(graph.add(by16, graph.convolve(by16, model.at16)), "by16")
    by32 = graph.named(graph.convolve(by16, model.down32), "by32")
    context = graph.named(graph.convolve(graph.add(by32, graph.convolve(by32, model.at32)), model.from32), "context")
    up16 = graph.named(graph.convolve(graph.add(by16, graph.doubled(context)), model.up16), "up16")
    up8 = graph.convolve(graph.add(by8, graph.doubled(up16)), model.up8)
    up4 = graph.convolve(graph.add(by4, graph.doubled(graph.convolve(up8, model.from8))), model.up4)
    planes = graph.convolve(graph.joined(up4, graph.doubled(up8)), both_heads(model, [up4.scale, up8.scale]), (1, 0))
    graph.named(planes, "planes").exact.clamp_(0, 255)
    print(f"{path.stem}: a plane's byte is off by {(planes.stored - planes.exact).abs().mean():.2f} on average")
    graph.save(path.with_stem(f"{path.stem}-int8"), path, {"stages": json.dumps(STAGES)})
