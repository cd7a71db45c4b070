"""Writes the reader's int8 twin."""

from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import onnx
import torch
from torch import nn

from common import checkpoint
from common.int8 import Graph, Value, rounded
from reader import data
from reader.model import HEIGHT, WIDTH, Reader

BATCHES = 16
INK_CODE = (1 / 127, 128)


@torch.no_grad()
def quantise(path: Path) -> None:
    model, graph = Reader().eval(), Graph()
    checkpoint.resume(model, path)
    # Each batch's lines stand end to end, and are cut to one length.
    strips = [np.concatenate(pixels, 2) for pixels, *_ in islice(data.batches(Random(0)), BATCHES)]
    ink = torch.from_numpy(np.stack([np.resize(strip.T, (4000, HEIGHT, 1)).T for strip in strips]))
    name = graph.node("QuantizeLinear", "lines", *graph.coded(*INK_CODE))
    name = graph.node("Reshape", name, graph.constant([0, HEIGHT, -1, 1], np.int64))
    value = Value(name, ink, rounded(ink, *INK_CODE), *INK_CODE)
    for layers in model.stem, *model.strokes, model.columns:
        value = graph.convolve(value, layers)
    for layers in model.context:
        value = graph.add(value, graph.convolve(value, layers))

    def frames(columns: torch.Tensor) -> torch.Tensor:
        return columns.permute(0, 2, 3, 1).reshape(len(columns), 1, -1, WIDTH // 2).permute(0, 3, 1, 2)

    name = graph.node("Reshape", value.name, graph.constant([0, 1, -1, WIDTH // 2], np.int64))
    head = nn.Conv2d(WIDTH // 2, model.head.out_features, 1)
    head.load_state_dict({"weight": model.head.weight[..., None, None], "bias": model.head.bias})
    value = Value(name, frames(value.exact), frames(value.stored), value.scale, value.zero)
    # Only the highest scores matter, so the low ones may all be clipped.
    scores = head(value.exact)
    low, high = scores.amax(1).min().item() - 8, scores.max().item()
    logits = graph.convolve(value, head, ((high - min(low, 0)) / 255, round(255 * -min(low, 0) / (high - min(low, 0)))))
    print(f"{path.stem}: {(logits.stored.argmax(1) != logits.exact.argmax(1)).float().mean():.3%} of frames change their class")
    name = graph.node("DequantizeLinear", logits.name, *graph.coded(logits.scale, logits.zero))
    chances = graph.node("ReduceMax", graph.node("Softmax", name, axis=3), axes=[3])
    classes = graph.node("Cast", graph.node("ArgMax", logits.name, axis=3), to=onnx.TensorProto.FLOAT)
    graph.node("Squeeze", graph.node("Concat", classes, graph.node("Log", chances), axis=3), graph.constant([1], np.int64))
    graph.nodes[-1].output[0] = "frames"
    graph.save(path.with_stem(f"{path.stem}-int8"), path, {})
