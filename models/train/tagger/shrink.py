"""Copies a MiniLM at a quarter of its size, for training elsewhere: `python -m tagger.shrink FROM TO` in models/train."""

import shutil
import sys
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from tagger.network import WINDOW


def shrink(source: Path, target: Path) -> None:
    """Matrices get 8 bits, and each of their rows a scale."""
    stored = {}
    for name, values in load_file(source / "model.safetensors").items():
        if name.startswith("pooler") or not values.is_floating_point():
            continue
        if "position_embeddings" in name:
            stored[name] = values[: WINDOW + 2]
        elif values.dim() == 2 and "token_type" not in name:
            stored[f"{name}.scale"] = scale = (values.abs().amax(1, keepdim=True) / 127).half()
            stored[name] = (values / scale).nan_to_num().round().clamp(-127, 127).to(torch.int8)
        else:
            stored[name] = values
    target.mkdir(parents=True, exist_ok=True)
    save_file(stored, target / "model.safetensors")
    shutil.copy(source / "vocab.txt", target)


if __name__ == "__main__":
    shrink(*map(Path, sys.argv[1:]))
