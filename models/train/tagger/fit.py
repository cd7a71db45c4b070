"""The training loop. It ends by the clock, on a GPU or on one CPU thread."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from tagger.batches import Rows, tensors
from tagger.network import LAYERS, SIZES, UNSCORED, WIDTH, Network
from tagger.teachers import Teachers

# The layers that start from nothing learn this much faster than the encoder's top one.
NEW_LAYERS_HASTE = 5
# Each layer of the encoder learns at this share of the rate of the one above.
LAYER_DECAY = 0.92
HIDDEN_PIECES = 0.07
SMOOTHING = 0.03
# With teachers: the share of examples that are reworded, and the written labels' weight in the others.
REWORDED, WRITTEN = 0.6, 0.5
REPORTS = 2


@dataclass
class Course:
    seconds: float
    rate: float
    nudge: float
    mask: int
    teachers: Teachers | None


def _precision(device: torch.device) -> torch.autocast:
    # Without the instruction, bf16 is far slower than f32.
    return torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda" or torch.cpu._is_avx512_bf16_supported())


def _optimiser(network: Network) -> torch.optim.Optimizer:
    groups: dict[float, list[Tensor]] = {}
    for name, parameter in network.named_parameters():
        depth = LAYERS - 1 - int(name.split(".")[2]) if name.startswith("encoder.layers") else LAYERS
        if parameter.requires_grad:
            groups.setdefault(LAYER_DECAY**depth if name.startswith("encoder") else NEW_LAYERS_HASTE, []).append(parameter)
    settings = [{"params": parameters, "haste": haste} for haste, parameters in groups.items()]
    return torch.optim.AdamW(settings, betas=(0.9, 0.98), weight_decay=0.02, fused=True)


def _lesson(pieces: Tensor, shapes: Tensor, labels: Tensor, teachers: Teachers | None) -> tuple[Tensor, Tensor]:
    """The pieces to read, and the probabilities wanted for them, which are all zero where nothing is scored."""
    columns = list(zip(labels.unbind(-1), SIZES, strict=True))
    scored = torch.cat([(column != UNSCORED)[..., None].expand(-1, -1, size) for column, size in columns], -1)
    smoothed = [functional.one_hot(column.clamp(min=0), size) * (1 - SMOOTHING) + SMOOTHING / size for column, size in columns]
    wanted = torch.cat(smoothed, -1)
    if teachers:
        reworded = torch.rand(len(pieces), 1, device=pieces.device) < REWORDED
        pieces = torch.where(reworded, teachers.reword(pieces), pieces)
        with _precision(pieces.device):
            wanted = teachers.read(pieces, shapes).lerp(wanted, WRITTEN * ~reworded[..., None])
    return pieces, wanted * scored


def _learn(network: Network, pieces: Tensor, shapes: Tensor, wanted: Tensor, nudge: Tensor | None) -> Tensor:
    with _precision(pieces.device):
        outputs = network(pieces, shapes, nudge)
    loss = -(torch.cat(outputs, -1) * wanted).sum() / pieces.numel()
    loss.backward()
    return loss.detach()


@torch.no_grad()
def words_right(network: Network, tests: list[Rows], device: torch.device) -> float:
    """A quick figure to watch: the share of words that get all their labels."""
    network.eval()
    right = []
    for rows in tests:
        pieces, shapes, labels = tensors(rows, device)
        with _precision(device):
            found = torch.stack([output.argmax(-1) for output in network(pieces, shapes)], -1)
        right.append(((found == labels) | (labels == UNSCORED)).all(-1)[labels[..., 0] != UNSCORED])
    network.train()
    return torch.cat(right).float().mean().item()


def fit(network: Network, data: Iterator[Rows], course: Course, checkpoint: Callable[[], None]) -> None:
    device = network.heads.weight.device
    optimiser = _optimiser(network)
    network.train()
    start, seen, reports = time.monotonic(), 0, 1
    losses: list[Tensor] = []
    for rows in data:
        done = (time.monotonic() - start) / course.seconds
        if losses and done >= reports / REPORTS:
            print(f"{done:4.0%}  {seen} pieces  {len(losses)} steps  loss {torch.stack(losses).mean():.3f}", flush=True)
            checkpoint()
            if done >= 1:
                return
            reports, losses = int(done * REPORTS) + 1, []
        for group in optimiser.param_groups:
            group["lr"] = group["haste"] * course.rate * max(min(done / 0.1, (1 - done) / 0.9), 0)
        pieces, shapes, labels = tensors(rows, device)
        pieces, wanted = _lesson(pieces, shapes, labels, course.teachers)
        # Hiding pieces makes the network read their context, as it must for words that it never saw.
        hidden = pieces.masked_fill(torch.rand(pieces.shape, device=device) < HIDDEN_PIECES, course.mask)
        probe = torch.zeros(*pieces.shape, WIDTH, device=device, requires_grad=True) if course.nudge else None
        optimiser.zero_grad()
        losses.append(_learn(network, hidden, shapes, wanted, probe))
        if probe is not None and probe.grad is not None:
            # A second pass, with the pieces' vectors moved the way that harms the reading most.
            worst = functional.normalize(probe.grad.flatten(1), eps=1e-20).view_as(probe)
            _learn(network, hidden, shapes, wanted, worst * course.nudge * pieces.shape[1] ** 0.5)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        seen += pieces.numel()
