"""An ONNX file as the checkpoint: parameters keep their names, so training can go on from it."""

import warnings
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper


def export(
    model: torch.nn.Module,
    path: Path,
    example: dict[str, torch.Tensor],
    outputs: list[str],
    dynamic: dict[str, dict[int, str]],
    metadata: dict[str, str],
) -> None:
    was_training = model.training
    partial = path.with_suffix(".partial")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # Folding would merge each batch norm into its convolution. The runtime does that on loading.
        torch.onnx.export(
            model.eval(),
            tuple(example.values()),
            str(partial),
            input_names=list(example),
            output_names=outputs,
            dynamic_axes=dynamic,
            do_constant_folding=False,
            opset_version=17,
            dynamo=False,
        )
    graph = onnx.load(partial)
    for node in graph.graph.node:
        node.doc_string = ""
    onnx.helper.set_model_props(graph, metadata)
    onnx.save(graph, partial)
    partial.replace(path)
    model.train(was_training)


def resume(model: torch.nn.Module, path: Path) -> None:
    """The model may have grown since. Its new channels, classes and residual blocks then begin with little effect."""
    stored = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in onnx.load(path).graph.initializer}
    own = dict(model.named_parameters())
    misfits = [name for name in stored.keys() & own.keys() if any(map(int.__gt__, stored[name].shape, own[name].shape))]
    if misfits or 2 * len(stored.keys() & own.keys()) < len(own):
        raise SystemExit(f"{path} is from another architecture. Train without --resume.")
    for name, values in model.state_dict().items():
        if name in stored:
            old = stored[name]
            if old.ndim > 1:
                values[: len(old), old.shape[1] :] *= 0.02
            values[tuple(map(slice, old.shape))] = old
        elif name in own and values.ndim == 1:
            values *= 0.05
