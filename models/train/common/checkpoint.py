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
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in onnx.load(path).graph.initializer}
    missing = [name for name, _ in model.named_parameters() if name not in stored]
    if missing:
        raise SystemExit(f"{path} lacks {missing[0]}: it is from another architecture. Train without --resume.")
    state = {name: torch.tensor(stored[name]) for name in model.state_dict() if name in stored}
    for name, fresh in model.named_parameters():
        # A head may have gained classes at its end.
        if name.startswith("head"):
            state[name] = torch.cat([state[name], fresh.detach()[len(state[name]) :]])
    model.load_state_dict(state, strict=False)
