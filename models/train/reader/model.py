"""The reader: a convolutional CTC model over one line of text."""

import string

import torch
from torch import nn

from common.layers import convolution

HEIGHT = 24
UNREADABLE = "\ufffd"
"""Stands for a character of another script."""
ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿœšžčćłńśźżęąěřůğşőű"
ALPHABET = (
    f" {string.ascii_letters}{string.digits}{string.punctuation}{ACCENTED}{ACCENTED.upper()}ßı€£¥©®°±×÷«»–—•…‹›→←§¿¡{UNREADABLE}"
)
"""Class 0 is CTC's blank, and class n + 1 is character n."""
LOOKALIKES = str.maketrans("‘’“”−", "''\"\"-")
WIDTH = 160


def spelt(text: str) -> str:
    """The text as the reader should give it."""
    return "".join(letter if letter in ALPHABET else UNREADABLE for letter in text.translate(LOOKALIKES))


class Reader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = convolution(1, 24, 2)
        self.strokes = nn.Sequential(convolution(24, 48, 2), convolution(48, 48), convolution(48, 80, (2, 1)))
        self.columns = nn.Sequential(nn.Conv2d(80, WIDTH, (3, 1), bias=False), nn.BatchNorm2d(WIDTH))
        self.context = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(WIDTH, WIDTH, (1, 3), padding=(0, reach), dilation=(1, reach), bias=False),
                nn.BatchNorm2d(WIDTH),
                nn.ReLU(inplace=True),
            )
            for reach in (1, 2, 4, 1)
        )
        # Two frames for each column, so that a narrow double letter has room for a blank between.
        self.head = nn.Linear(WIDTH // 2, len(ALPHABET) + 1)

    def forward(self, lines: torch.Tensor) -> torch.Tensor:
        features = self.columns(self.strokes(self.stem(lines)))
        for layer in self.context:
            features = features + layer(features)
        frames = features.permute(0, 2, 3, 1).reshape(lines.shape[0], -1, WIDTH // 2)
        scores: torch.Tensor = self.head(frames).log_softmax(2)
        return scores


class Greedy(Reader):
    """As it is exported: only the best class of each frame comes out, with the log of its chance."""

    def forward(self, lines: torch.Tensor) -> torch.Tensor:
        scores, classes = super().forward(lines.to(self.head.weight.dtype)).max(2)
        return torch.stack([classes.float(), scores.float()], 2)
