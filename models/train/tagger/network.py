"""The network, its tensors and its labels."""

from collections import Counter

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from tagger.markup import ACTS, ROLES, Example
from tagger.words import SHAPES, Word

OUTPUTS = ["boundary", "act", "optional", "role"]
SIZES = [3, len(ACTS), 2, 1 + 2 * len(ROLES)]
OUTSIDE, BEGINS, CONTINUES = range(3)
UNSCORED = -100
WIDTH, HEADS, LAYERS = 384, 12, 5
VOCABULARY = 10_400
# The pieces that are read at once, less the two marks around them.
WINDOW = 126


class Dense(nn.Module):
    """A linear layer whose matrix lies as ONNX multiplies it, so that loading transposes nothing."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(0.02 * torch.randn(inputs, outputs))
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, states: Tensor) -> Tensor:
        product = states @ self.weight
        return product + self.bias.to(product.dtype)


class Layer(nn.Module):
    """One of BERT's. Batches are never padded, so it needs no mask."""

    def __init__(self) -> None:
        super().__init__()
        self.attend = Dense(WIDTH, 3 * WIDTH)
        self.merge = Dense(WIDTH, WIDTH)
        self.merged = nn.LayerNorm(WIDTH, 1e-12)
        self.widen = Dense(WIDTH, 4 * WIDTH)
        self.narrow = Dense(4 * WIDTH, WIDTH)
        self.narrowed = nn.LayerNorm(WIDTH, 1e-12)
        self.drop = nn.Dropout(0.1)

    def forward(self, states: Tensor) -> Tensor:
        batch = states.shape[0]
        query, key, value = self.attend(states).view(batch, -1, 3, HEADS, WIDTH // HEADS).permute(2, 0, 3, 1, 4).unbind()
        # Heads this small are several times slower in bf16.
        with torch.autocast("cpu", enabled=False):
            attended = functional.scaled_dot_product_attention(query.float(), key.float(), value.float())
        attended = attended.transpose(1, 2).reshape(batch, -1, WIDTH)
        states = self.merged(states + self.drop(self.merge(attended)))
        return self.narrowed(states + self.drop(self.narrow(functional.gelu(self.widen(states)))))


class Encoder(nn.Module):
    """The part that starts as MiniLM."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces = nn.Embedding(VOCABULARY, WIDTH).requires_grad_(False)
        self.places = nn.Parameter(torch.zeros(WINDOW + 2, WIDTH))
        self.norm = nn.LayerNorm(WIDTH, 1e-12)
        self.drop = nn.Dropout(0.1)
        self.layers = nn.Sequential(*(Layer() for _ in range(LAYERS)))

    def forward(self, pieces: Tensor, shapes: Tensor) -> Tensor:
        return self.layers(self.drop(self.norm(self.pieces(pieces) + self.places[: pieces.shape[1]]) + shapes))


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder()
        self.shapes = Dense(SHAPES, WIDTH)
        self.lstm = nn.LSTM(WIDTH + SHAPES, 128, batch_first=True, bidirectional=True)
        self.heads = Dense(WIDTH + 2 * 128, sum(SIZES))
        self.drop = nn.Dropout(0.15)

    def forward(self, pieces: Tensor, shapes: Tensor) -> tuple[Tensor, ...]:
        states = self.drop(self.encoder(pieces, self.shapes(shapes)))
        ordered = self.drop(self.lstm(torch.cat([states, 2 * shapes], -1))[0])
        scores = self.heads(torch.cat([states, ordered], -1)).float()
        return tuple(head.log_softmax(-1) for head in scores.split(SIZES, -1))


def linking_words(examples: list[Example]) -> list[str]:
    """Words that stand between clauses and mean nothing there. A button's verb is never one."""
    counts: Counter[str] = Counter()
    verbs = set()
    for example in examples:
        inside = {index for clause in example.clauses for index in range(clause.start, clause.end)}
        counts.update(word.key for index, word in enumerate(example.words) if index not in inside)
        spans = [span for clause in example.clauses for span in clause.spans]
        verbs |= {example.words[start].key for role, start, _ in spans if role == "a"}
    return sorted(key for key, count in counts.items() if count >= 3 and key.isalpha() and key not in verbs)


class Pieces:
    """An instruction as the network reads it. Each piece has its word's shape."""

    def __init__(self, words: list[Word], ids: dict[str, int]) -> None:
        spelled = [word.pieces(ids) for word in words]
        counts = [len(pieces) for pieces in spelled]
        self.marks = ids["[CLS]"], ids["[SEP]"]
        self.ids = [ids[piece] for pieces in spelled for piece in pieces]
        self.shapes = np.array([word.shape for word in words], np.float32).repeat(counts, 0)
        self.firsts = np.cumsum([0, *counts[:-1]])

    def inputs(self, start: int) -> dict[str, NDArray[np.generic]]:
        """The window that begins there, between its marks."""
        window = slice(start, start + WINDOW)
        return {
            "pieces": np.array([self.marks[0], *self.ids[window], self.marks[1]], np.int64),
            "shapes": np.pad(self.shapes[window], ((1, 1), (0, 0))),
        }


def targets(example: Example) -> NDArray[np.int64]:
    """A row for each word and a column for each output."""
    rows = np.tile(np.array([OUTSIDE, UNSCORED, UNSCORED, 0], np.int64), (len(example.words), 1))
    for clause in example.clauses:
        rows[clause.start : clause.end, :3] = CONTINUES, ACTS.index(clause.act), clause.optional
        rows[clause.start, 0] = BEGINS
        for role, start, end in clause.spans:
            rows[start:end, 3] = 2 + 2 * ROLES.index(role)
            rows[start, 3] -= 1
    return rows


def piece_targets(example: Example, pieces: Pieces, start: int) -> NDArray[np.int64]:
    """A row for each piece of the window. A word's first piece bears its labels."""
    spread = np.full((len(pieces.ids), len(OUTPUTS)), UNSCORED, np.int64)
    spread[pieces.firsts] = targets(example)
    return np.pad(spread[start : start + WINDOW], ((1, 1), (0, 0)), constant_values=UNSCORED)
