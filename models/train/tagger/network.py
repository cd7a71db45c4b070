"""The network, its tensors, and the labels that it learns."""

from collections import Counter

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from tagger.markup import ACTS, ROLES, Example
from tagger.vectors import WIDTH, Vectors
from tagger.words import SHAPES

OUTPUTS = ["boundary", "act", "optional", "role"]
SIZES = [3, len(ACTS), 2, 1 + 2 * len(ROLES)]
OUTSIDE, BEGINS, CONTINUES = range(3)
UNSCORED = -100
VOCABULARY = 1200


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.known = nn.Embedding(1 + VOCABULARY, 80)
        nn.init.normal_(self.known.weight, std=0.4)
        self.mix = nn.Linear(WIDTH + SHAPES + self.known.embedding_dim, 160)
        self.norm = nn.LayerNorm(160)
        self.lower = nn.LSTM(160, 112, batch_first=True, bidirectional=True)
        self.upper = nn.LSTM(224, 112, batch_first=True, bidirectional=True)
        self.heads = nn.Linear(224, sum(SIZES))
        self.drop = nn.Dropout(0.25)

    def forward(self, vectors: Tensor, shapes: Tensor, words: Tensor) -> tuple[Tensor, ...]:
        mixed = self.norm(self.mix(torch.cat([vectors, 2 * shapes, self.known(words)], -1)))
        lower = self.drop(self.lower(self.drop(mixed))[0])
        scores = self.heads(lower + self.upper(lower)[0])
        return tuple(head.log_softmax(-1) for head in scores.split(SIZES, -1))


def frequent_words(examples: list[Example], vocabulary: list[str]) -> list[str]:
    """Adds to the vocabulary while it has room. The words in it keep their places."""
    counts = Counter(word.key for example in examples for word in example.words)
    new = [key for key, count in counts.most_common() if count >= 20 and key not in vocabulary]
    return (vocabulary + new)[:VOCABULARY]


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


def inputs(example: Example, vectors: Vectors, ids: dict[str, int]) -> dict[str, NDArray[np.generic]]:
    return {
        "vectors": vectors,
        "shapes": np.array([word.shape for word in example.words], np.float32),
        "words": np.array([ids.get(word.key, 0) for word in example.words], np.int64),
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
