"""Writes a network with its large matrices in 8 bits, and reads it back. ONNX Runtime widens them on loading."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from common.checkpoint import export
from tagger.markup import ACTS, ROLES
from tagger.network import OUTPUTS, SIZES, Dense

_LARGE = 45_000


def save(network: torch.nn.Module, path: Path, example: dict[str, torch.Tensor], lists: dict[str, list[str]]) -> None:
    lists = {"acts": ACTS, "roles": ROLES} | lists
    dynamic = {name: {1: "length"} for name in [*example, *OUTPUTS]}
    wide = path.with_suffix(".wide")
    export(network, wide, example, OUTPUTS, dynamic, {key: "\n".join(entries) for key, entries in lists.items()})
    model = onnx.load(wide)
    dense = {f"{name}.weight" for name, module in network.named_modules() if isinstance(module, Dense)}
    for tensor in list(model.graph.initializer):
        if np.prod(tensor.dims) >= _LARGE:
            _narrow(model.graph, tensor, axis=0 if tensor.name in dense else 1)
    onnx.save(model, wide)
    wide.replace(path)


def _narrow(graph: onnx.GraphProto, tensor: onnx.TensorProto, axis: int) -> None:
    """Values along the axis share a scale. DequantizeLinear would be run on every call, where Cast and Mul are folded."""
    name, values = tensor.name, numpy_helper.to_array(tensor)
    scale = np.abs(values).max(axis, keepdims=True) / 127
    tensor.CopyFrom(numpy_helper.from_array(np.round(values / scale).astype(np.int8), f"{name}.int8"))
    graph.initializer.append(numpy_helper.from_array(scale, f"{name}.scale"))
    graph.node.insert(0, helper.make_node("Cast", [f"{name}.int8"], [f"{name}.float"], to=onnx.TensorProto.FLOAT))
    graph.node.insert(1, helper.make_node("Mul", [f"{name}.float", f"{name}.scale"], [name]))


def load(network: torch.nn.Module, path: Path) -> None:
    """Leaves the pieces' vectors, which are never trained, and the outputs of acts that were added since."""
    model = onnx.load(path)
    stored = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in model.graph.initializer}
    acts = next(entry.value for entry in model.metadata_props if entry.key == "acts").split("\n")
    added = range(SIZES[0] + len(acts), SIZES[0] + len(ACTS))
    for name, values in network.state_dict().items():
        saved = stored[name] if name in stored else stored[f"{name}.int8"] * stored[f"{name}.scale"]
        if name.startswith("heads"):
            values[..., [index for index in range(sum(SIZES)) if index not in added]] = saved
        elif name != "encoder.pieces.weight":
            values.copy_(saved)
