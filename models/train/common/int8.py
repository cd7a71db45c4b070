"""Builds the int8 twin of a network, layer by layer, while sample inputs run through both.

Tensors are bytes with the channels last, which is the one layout in which ONNX Runtime convolves integers directly.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn
from torch.nn.functional import conv2d, interpolate
from torch.nn.utils.fusion import fuse_conv_bn_eval

LARGEST_WEIGHT = 63
"""Without VNNI, a CPU sums pairs of products in 16 bits. Seven-bit weights cannot overflow there, so all CPUs agree."""
CONTRIBUTED = "com.microsoft"
PACK = 4


@dataclass
class Value:
    name: str
    exact: torch.Tensor
    """What the float network has here for the samples, with the channels second."""
    stored: torch.Tensor
    """What the int8 network has, in the same units."""
    scale: float
    zero: int


def rounded(values: torch.Tensor, scale: float, zero: int) -> torch.Tensor:
    return ((values / scale).round().clamp(-zero, 255 - zero)) * scale


def coding(values: torch.Tensor) -> tuple[float, int]:
    """The scale and zero point that lose least. Clipping a few outliers buys finer steps for the rest."""
    low, high, some = min(values.min().item(), 0), values.max().item(), values.flatten()[::7]
    choices = [(share * (high - low) / 255, round(255 * -low / (high - low))) for share in np.linspace(0.3, 1, 15).tolist()]
    return min(choices, key=lambda choice: (rounded(some, *choice) - some).square().sum().item())


def whole_weights(weights: torch.Tensor, steps: torch.Tensor, layer: nn.Conv2d, inputs: torch.Tensor) -> torch.Tensor:
    """Rounds one weight of each filter at a time, and has those still unrounded make up for it (GPTQ, Frantar et al. 2022)."""
    padding: Any = layer.padding
    moments = torch.zeros(2 * [weights[0].numel()], dtype=torch.float64)
    for sample in inputs:
        patches = nn.functional.unfold(sample[None], layer.kernel_size, layer.dilation, padding, layer.stride)[0]
        moments += patches @ patches.T
    moments += 0.003 * moments.diagonal().mean() * torch.eye(len(moments))
    spread = torch.linalg.cholesky(torch.linalg.inv(moments), upper=True).float()
    rest = weights.flatten(1) / steps[:, None]
    for at in range(rest.shape[1]):
        whole = rest[:, at].round().clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT)
        rest[:, at + 1 :] -= torch.outer((rest[:, at] - whole) / spread[at, at], spread[at, at + 1 :])
        rest[:, at] = whole
    return rest.reshape(weights.shape)


def packed(weights: torch.Tensor) -> torch.Tensor:
    """The filters that give a pack's two outputs, from it and the pack to its left."""
    placed = torch.cat([nn.functional.pad(weights, (first, 2 * PACK - 3 - first)) for first in (PACK - 1, PACK + 1)])
    return placed.unflatten(3, (2, PACK)).permute(0, 4, 1, 2, 3).flatten(1, 2)


class Graph:
    def __init__(self) -> None:
        self.nodes, self.constants, self.cuts = list[onnx.NodeProto](), list[onnx.TensorProto](), list[onnx.ValueInfoProto]()

    def constant(self, values: Any, kind: type) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(values).astype(kind), f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(operator, inputs, [f"t{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])

    def coded(self, scale: float, zero: int) -> list[str]:
        return [self.constant(scale, np.float32), self.constant(zero, np.uint8)]

    def named(self, value: Value, name: str) -> Value:
        """Makes the latest value a place at which the network can be cut."""
        assert self.nodes[-1].output[0] == value.name
        self.nodes[-1].output[0] = value.name = name
        self.cuts.append(helper.make_tensor_value_info(name, onnx.TensorProto.UINT8, [None, None, None, value.exact.shape[1]]))
        return value

    def convolve(self, value: Value, layers: nn.Module, code: tuple[float, int] | None = None) -> Value:
        """`layers` is a convolution, or one with its batch norm and perhaps a ReLU, which a zero point of 0 performs."""
        parts: Any = list(layers.children()) or [layers]
        layer: Any = fuse_conv_bn_eval(parts[0], parts[1]) if parts[1:] else parts[0]
        geometry = (layer.stride, layer.padding, layer.dilation)
        linear = conv2d(value.exact, layer.weight, layer.bias, *geometry)
        exact = linear.relu() if parts[2:] else linear
        scale, zero = code or coding(exact)
        steps = layer.weight.flatten(1).abs().amax(1).clamp(min=1e-6) / LARGEST_WEIGHT
        weights = whole_weights(layer.weight, steps, layer, value.stored)
        sums = conv2d(value.stored, weights * steps[:, None, None, None], None, *geometry)
        # The bias takes up whatever the rounding so far has shifted.
        bias = ((linear - sums).mean((0, 2, 3)) / (steps * value.scale)).round()
        stored = rounded(sums + (bias * steps * value.scale)[:, None, None], scale, zero)
        name, strides, pads = value.name, layer.stride, 2 * layer.padding
        # The fast kernels take channels in fours, so a first layer sees each four pixels of a row as one.
        if packs := layer.in_channels % PACK != 0:
            assert (layer.kernel_size, layer.stride, layer.padding) == ((3, 3), (2, 2), (1, 1))
            name = self.node("Reshape", name, self.constant([0, 0, -1, PACK * layer.in_channels], np.int64))
            weights, steps, bias, strides, pads = packed(weights), steps.repeat(2), bias.repeat(2), (2, 1), (1, 1, 1, 0)
        name = self.node(
            "QLinearConv",
            name,
            *self.coded(value.scale, value.zero),
            *(self.constant(weights, np.int8), self.constant(steps, np.float32), self.constant(0, np.int8)),
            *self.coded(scale, zero),
            self.constant(bias, np.int32),
            domain=CONTRIBUTED,
            channels_last=1,
            strides=strides,
            pads=pads,
            dilations=layer.dilation,
        )
        if packs:
            name = self.node("Reshape", name, self.constant([0, 0, -1, layer.out_channels], np.int64))
        return Value(name, exact, stored, scale, zero)

    def add(self, one: Value, other: Value) -> Value:
        scale, zero = coding(exact := one.exact + other.exact)
        inputs = [part for value in (one, other) for part in (value.name, *self.coded(value.scale, value.zero))]
        name = self.node("QLinearAdd", *inputs, *self.coded(scale, zero), domain=CONTRIBUTED)
        return Value(name, exact, rounded(one.stored + other.stored, scale, zero), scale, zero)

    def doubled(self, value: Value) -> Value:
        """Twice as high and wide. Repeating whole rows is a plain copy, which `Resize` is not."""
        wider = self.node("Concat", value.name, value.name, axis=3)
        shape = self.node("Mul", self.node("Shape", value.name), self.constant([1, 2, 2, 1], np.int64))
        name = self.node("Reshape", self.node("Concat", wider, wider, axis=2), shape)
        exact, stored = (interpolate(it, scale_factor=2.0) for it in (value.exact, value.stored))
        return Value(name, exact, stored, value.scale, value.zero)

    def joined(self, one: Value, other: Value) -> Value:
        """Both values' channels, in units of their bytes, since their scales differ."""
        assert one.zero == other.zero == 0
        exact, stored = (torch.cat([getattr(it, side) / it.scale for it in (one, other)], 1) for side in ("exact", "stored"))
        return Value(self.node("Concat", one.name, other.name, axis=3), exact, stored, 1, 0)

    def save(self, path: Path, like: Path, metadata: dict[str, str]) -> None:
        """The inputs, the outputs and the metadata are those of the file `like`."""
        original = onnx.load(like)
        graph = helper.make_graph(self.nodes, path.stem, original.graph.input, original.graph.output, self.constants)
        graph.value_info.extend(cut for cut in self.cuts if all(cut.name != output.name for output in graph.output))
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(CONTRIBUTED, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=original.ir_version)
        helper.set_model_props(model, {**{entry.key: entry.value for entry in original.metadata_props}, **metadata})
        onnx.save(model, path)
