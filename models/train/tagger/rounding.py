"""Four-bit weights, as training imitates them and as the file stores them."""

import torch
from torch import Tensor

# This many neighbours share a scale.
BLOCK = 64
ZERO = 8


def levels(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Whole numbers from -8 to 7 by row and block, and their scales.

    A block's largest value lands exactly on -8, so that rounding a rounded matrix changes nothing.
    """
    blocks = rows.reshape(len(rows), -1, BLOCK)
    scales = (blocks.gather(-1, blocks.abs().argmax(-1, keepdim=True)) / -ZERO).half().float()
    return (blocks / scales).nan_to_num().round().clamp(-ZERO, ZERO - 1), scales


def rounded(rows: Tensor) -> Tensor:
    """Gradients pass as if nothing were rounded."""
    steps, scales = levels(rows.detach())
    return rows + ((steps * scales).flatten(1) - rows.detach())


def pack(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Two values a byte, the first in the low half, as ONNX Runtime's MatMulNBits reads them."""
    steps, scales = levels(rows.detach())
    halves = (steps + ZERO).to(torch.uint8)
    return halves[..., 0::2] | halves[..., 1::2] << 4, scales.half()


def unpack(packed: Tensor, scales: Tensor) -> Tensor:
    halves = torch.stack([packed & 15, packed >> 4], -1).flatten(2)
    return ((halves.float() - ZERO) * scales.float().view(len(packed), -1, 1)).flatten(1)
