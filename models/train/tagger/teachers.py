"""Several trained networks whose averaged reading labels wordings that the corpus lacks."""

from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from tagger.network import Network

_NEIGHBOURS = 24
_SWAPPED_WORDS = 0.15


class Teachers:
    def __init__(self, files: list[Path], vocabulary: list[str], device: torch.device) -> None:
        self.networks = [Network().to(device).eval() for _ in files]
        for network, file in zip(self.networks, files, strict=True):
            network.load_state_dict(torch.load(file, device))
        self.is_word = torch.tensor([len(piece) > 1 and piece.isalpha() for piece in vocabulary], device=device)
        self.goes_on = torch.tensor([piece.startswith("##") for piece in vocabulary], device=device)
        vectors = self.networks[0].encoder.pieces.weight
        vectors = functional.normalize(vectors - vectors.mean(0), dim=-1)
        nearest = [(some @ vectors.t()).masked_fill(~self.is_word, -1).topk(_NEIGHBOURS + 1)[1] for some in vectors.split(1000)]
        self.neighbours = torch.cat(nearest)[:, 1:]

    def reword(self, pieces: Tensor) -> Tensor:
        """Swaps some whole words for ones of like meaning. That may change the sense, so the written labels no longer hold."""
        is_whole = self.is_word[pieces] & ~self.goes_on[pieces.roll(-1, 1)]
        swapped = is_whole & (torch.rand(pieces.shape, device=pieces.device) < _SWAPPED_WORDS)
        return torch.where(swapped, self.neighbours[pieces, torch.randint_like(pieces, _NEIGHBOURS)], pieces)

    @torch.no_grad()
    def read(self, pieces: Tensor, shapes: Tensor) -> Tensor:
        """Probabilities, with the outputs side by side."""
        return torch.stack([torch.cat(network(pieces, shapes), -1) for network in self.networks]).exp().mean(0)
