"""The training loop that the models share: a budget of minutes, with checkpoints on the way."""

import argparse
import time
from collections.abc import Callable
from math import inf
from pathlib import Path

import torch

from common import checkpoint
from common.feed import DEVICE
from common.paths import MODELS

CHECKPOINT_SECONDS = 150
CPU = Path("/proc/cpuinfo")
FAST_BF16 = DEVICE.type == "cuda" or (CPU.exists() and "avx512_bf16" in CPU.read_text())
"""Without these instructions, bf16 is far slower than f32."""


def in_bf16() -> torch.autocast:
    return torch.autocast(DEVICE.type, torch.bfloat16, FAST_BF16)


def options(name: str, minutes: float, rate: float, **switches: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=f"Trains the {name}.")
    parser.add_argument("--minutes", type=float, default=minutes, help="CPU minutes to train for")
    parser.add_argument("--clock", type=float, default=inf, help="finish sooner on a busy machine, after so many minutes")
    parser.add_argument("--rate", type=float, default=rate, help="the peak learning rate")
    parser.add_argument("--resume", type=Path, help="an ONNX file to go on from")
    parser.add_argument("--out", type=Path, default=MODELS / f"{name}.onnx")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=0, help="processes that make batches for a GPU")
    for switch, meaning in switches.items():
        parser.add_argument(f"--{switch}", action="store_true", help=meaning)
    chosen = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.set_float32_matmul_precision("high")
    torch.manual_seed(chosen.seed)
    return chosen


def fit(
    model: torch.nn.Module,
    losses: Callable[[], dict[str, torch.Tensor]],
    save: Callable[[], None],
    chosen: argparse.Namespace,
) -> None:
    """Minimises the sum of `losses`, which draws a new batch at each call."""
    if chosen.resume:
        checkpoint.resume(model, chosen.resume)
    # Muon reaches a given loss in far fewer steps than AdamW, and steps are what two cores lack.
    hidden = [p for name, p in model.named_parameters() if p.ndim > 1 and not name.startswith(("stem", "head"))]
    rest = [p for p in model.parameters() if all(p is not other for other in hidden)]
    adam = torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0)
    momenta = [torch.zeros_like(parameter) for parameter in hidden]
    first = losses()
    began = saved = time.process_time()
    clock, step, means = time.monotonic(), 0, {name: part.detach() for name, part in first.items()}
    while (spent := max((time.process_time() - began) / chosen.minutes, (time.monotonic() - clock) / chosen.clock) / 60) < 1:
        step += 1
        rate = chosen.rate * min(step / 100, 1, (1 - spent) / 0.6 + 0.01)
        adam.param_groups[0]["lr"] = rate
        parts = losses()
        model.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 5)
        adam.step()
        for parameter, momentum in zip(hidden, momenta, strict=True):
            muon_step(parameter, momentum, rate)
        for name, part in parts.items():
            means[name] = means[name].lerp(part.detach(), 0.02)
        if time.process_time() - saved > CHECKPOINT_SECONDS:
            saved = time.process_time()
            save()
        if step % (100 if DEVICE.type == "cpu" else 1000) == 0:
            print(f"{spent:4.0%} step {step}", *(f"{k} {v:.4f}" for k, v in means.items()), flush=True)
    save()


@torch.no_grad()
def muon_step(parameter: torch.Tensor, momentum: torch.Tensor, rate: float) -> None:
    """Steps along the orthogonalised momentum. PyTorch's own Muon needs matrices and fast bf16."""
    assert parameter.grad is not None
    momentum.lerp_(parameter.grad, 0.1)
    update = parameter.grad.lerp(momentum, 0.9).reshape(len(parameter), -1)
    tall = update.shape[0] > update.shape[1]
    update = (update.T if tall else update) / (update.norm() + 1e-7)
    for _ in range(4):
        gram = update @ update.T
        update = 3.4445 * update + (-4.775 * gram + 2.0315 * gram @ gram) @ update
    size = 0.2 * max(update.shape) ** 0.5
    parameter.mul_(1 - 0.03 * rate).sub_((update.T if tall else update).reshape(parameter.shape), alpha=rate * size)
