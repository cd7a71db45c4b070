"""Writes a network with its encoder in 4 bits and its other large matrices in 8, and reads it back."""

import copy
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from common.checkpoint import export
from tagger import rounding
from tagger.markup import ACTS, ROLES
from tagger.network import OUTPUTS, SIZES, WIDTH, Network
from tagger.words import SHAPES

_LARGE = 45_000
_PIECES = "encoder.pieces.weight"


def save(network: Network, path: Path, lists: dict[str, list[str]]) -> None:
    network = copy.deepcopy(network).cpu()
    # The graph must multiply by the bare matrices, which are rounded below.
    network.encoder.round(False)
    lists = {"acts": ACTS, "roles": ROLES} | lists
    example = {"pieces": torch.zeros(1, 5, dtype=torch.int64), "shapes": torch.zeros(1, 5, SHAPES)}
    dynamic = {name: {1: "length"} for name in [*example, *OUTPUTS]}
    wide = path.with_suffix(".wide")
    export(network, wide, example, OUTPUTS, dynamic, {key: "\n".join(entries) for key, entries in lists.items()})
    model = onnx.load(wide)
    for tensor in list(model.graph.initializer):
        if tensor.name == _PIECES:
            _pack_pieces(model.graph, tensor)
        elif tensor.name.startswith("encoder.layers") and len(tensor.dims) == 2:
            _pack_matrix(model.graph, tensor)
        elif np.prod(tensor.dims) >= _LARGE:
            _narrow(model.graph, tensor, axis=0 if tensor.name == "heads.weight" else 1)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    onnx.save(model, wide)
    wide.replace(path)


def _take_user(graph: onnx.GraphProto, name: str) -> tuple[int, onnx.NodeProto]:
    """Takes out the one node that reads this tensor, and gives its place."""
    [at] = [index for index, node in enumerate(graph.node) if name in node.input]
    return at, graph.node.pop(at)


def _pack_matrix(graph: onnx.GraphProto, tensor: onnx.TensorProto) -> None:
    """MatMulNBits multiplies by the packed matrix, so that loading widens nothing."""
    name, (inputs, outputs) = tensor.name, tensor.dims
    packed, scales = rounding.pack(torch.tensor(numpy_helper.to_array(tensor)).t())
    tensor.CopyFrom(numpy_helper.from_array(packed.contiguous().numpy(), f"{name}.int4"))
    graph.initializer.append(numpy_helper.from_array(scales.flatten().numpy(), f"{name}.scale"))
    at, product = _take_user(graph, name)
    operands = [product.input[0], f"{name}.int4", f"{name}.float"]
    sizes = {"K": inputs, "N": outputs, "bits": 4, "block_size": rounding.BLOCK}
    graph.node.insert(at, helper.make_node("MatMulNBits", operands, product.output, domain="com.microsoft", **sizes))
    graph.node.insert(at, helper.make_node("Cast", [f"{name}.scale"], [f"{name}.float"], to=onnx.TensorProto.FLOAT))


def _pack_pieces(graph: onnx.GraphProto, tensor: onnx.TensorProto) -> None:
    """Only the rows that a call asks for are unpacked, through a table of each byte's two values."""
    packed, scales = rounding.pack(torch.tensor(numpy_helper.to_array(tensor)))
    tensor.CopyFrom(numpy_helper.from_array(packed.numpy(), f"{_PIECES}.int4"))
    constants = {
        f"{_PIECES}.scale": scales[..., None].numpy(),
        "unpack.table": np.array([(byte & 15, byte >> 4) for byte in range(256)], np.float32) - rounding.ZERO,
        "unpack.shape": np.array([1, -1, WIDTH], np.int64),
    }
    graph.initializer.extend(numpy_helper.from_array(values, name) for name, values in constants.items())
    at, lookup = _take_user(graph, _PIECES)
    nodes = [
        helper.make_node("Gather", [f"{_PIECES}.int4", "pieces"], ["unpack.bytes"]),
        helper.make_node("Cast", ["unpack.bytes"], ["unpack.indices"], to=onnx.TensorProto.INT64),
        helper.make_node("Gather", ["unpack.table", "unpack.indices"], ["unpack.steps"]),
        helper.make_node("Gather", [f"{_PIECES}.scale", "pieces"], ["unpack.halves"]),
        helper.make_node("Cast", ["unpack.halves"], ["unpack.scales"], to=onnx.TensorProto.FLOAT),
        helper.make_node("Mul", ["unpack.steps", "unpack.scales"], ["unpack.blocks"]),
        helper.make_node("Reshape", ["unpack.blocks", "unpack.shape"], lookup.output),
    ]
    for node in reversed(nodes):
        graph.node.insert(at, node)


def _narrow(graph: onnx.GraphProto, tensor: onnx.TensorProto, axis: int) -> None:
    """Values along the axis share a scale. DequantizeLinear would be run on every call, where Cast and Mul are folded."""
    name, values = tensor.name, numpy_helper.to_array(tensor)
    scale = np.abs(values).max(axis, keepdims=True) / 127
    tensor.CopyFrom(numpy_helper.from_array(np.round(values / scale).astype(np.int8), f"{name}.int8"))
    graph.initializer.append(numpy_helper.from_array(scale, f"{name}.scale"))
    graph.node.insert(0, helper.make_node("Cast", [f"{name}.int8"], [f"{name}.float"], to=onnx.TensorProto.FLOAT))
    graph.node.insert(1, helper.make_node("Mul", [f"{name}.float", f"{name}.scale"], [name]))


def load(network: Network, path: Path) -> list[str]:
    """Gives the file's vocabulary, and leaves the outputs of acts that were added since."""
    model = onnx.load(path)
    stored = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in model.graph.initializer}
    lists = {entry.key: entry.value.split("\n") for entry in model.metadata_props}
    added = range(SIZES[0] + len(lists["acts"]), SIZES[0] + len(ACTS))
    for name, values in network.state_dict().items():
        if f"{name}.int4" in stored:
            saved = rounding.unpack(stored[f"{name}.int4"], stored[f"{name}.scale"])
            saved = saved if name == _PIECES else saved.t()
        else:
            saved = stored[name] if name in stored else stored[f"{name}.int8"] * stored[f"{name}.scale"]
        if name.startswith("heads"):
            values[..., [index for index in range(sum(SIZES)) if index not in added]] = saved
        else:
            values.copy_(saved)
    return lists["vocabulary"]
