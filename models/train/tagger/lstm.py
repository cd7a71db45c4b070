"""The tagger's second network: two BiLSTM layers over MiniLM's frozen word vectors."""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from tagger import weights
from tagger.markup import Example
from tagger.network import SIZES, targets
from tagger.vectors import WIDTH, Encoder, Vectors
from tagger.words import SHAPES

VOCABULARY = 1200
BATCH_WORDS = 400
# It starts from nothing, and so learns this much faster than the tuned encoder.
HASTE = 10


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


def inputs(example: Example, vectors: Vectors, ids: dict[str, int]) -> dict[str, NDArray[np.generic]]:
    return {
        "vectors": vectors,
        "shapes": np.array([word.shape for word in example.words], np.float32),
        "words": np.array([ids.get(word.key, 0) for word in example.words], np.int64),
    }


def batches(examples: list[Example], vectors: list[Vectors], ids: dict[str, int]) -> Iterator[list[Tensor]]:
    """Endless batches, each of examples of one length, so that nothing is padded."""
    by_length = defaultdict(list)
    for example, embedded in zip(examples, vectors, strict=True):
        by_length[len(example.words)].append((*inputs(example, embedded, ids).values(), targets(example)))
    random = Random(0)
    while True:
        epoch = []
        for length, alike in by_length.items():
            random.shuffle(alike)
            size = max(BATCH_WORDS // length, 6)
            epoch += [alike[start : start + size] for start in range(0, len(alike), size)]
        random.shuffle(epoch)
        for batch in epoch:
            yield [torch.from_numpy(np.stack(column)) for column in zip(*batch, strict=True)]


def fit(network: Network, data: Iterator[list[Tensor]], options: argparse.Namespace) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    network.train()
    cpu, clock, seen, smoothed = time.process_time(), time.monotonic(), 0, 0.0
    for step, (vectors, shapes, words, wanted) in enumerate(data):
        done = max((time.process_time() - cpu) / options.seconds, (time.monotonic() - clock) / 60 / options.minutes)
        if done >= 1:
            return
        optimiser.param_groups[0]["lr"] = options.rate * HASTE * min(done / 0.03, 1, (1 - done) / 0.7)
        # Hiding words makes the network read their context, as it must for words that it never saw.
        vectors = vectors.float() * (torch.rand(*words.shape, 1) > 0.08)
        vectors = vectors * (torch.rand(len(words), 1, WIDTH) > 0.2) / 0.8
        outputs = network(vectors, shapes, words * (torch.rand(words.shape) > 0.35))
        losses = [
            functional.nll_loss(output.flatten(0, 1), wanted[..., head].flatten(), reduction="sum")
            for head, output in enumerate(outputs)
        ]
        loss = torch.stack(losses).sum() / BATCH_WORDS
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        seen += words.numel()
        smoothed += 0.02 * (loss.item() - smoothed)
        if step % 250 == 0:
            print(f"{done:4.0%}  {seen} words  loss {smoothed:.3f}", flush=True)


def train(options: argparse.Namespace, path: Path, examples: list[Example], encoder: Encoder) -> None:
    network = Network()
    vocabulary = frequent_words(examples, weights.load(network, path) if options.resume else [])
    ids = {key: index for index, key in enumerate(vocabulary, 1)}
    fit(network, batches(examples, encoder.embed(examples, batch=8), ids), options)
    save(network, path, vocabulary)


def save(network: Network, path: Path, vocabulary: list[str]) -> None:
    example = {
        "vectors": torch.zeros(1, 5, WIDTH),
        "shapes": torch.zeros(1, 5, SHAPES),
        "words": torch.zeros(1, 5, dtype=torch.int64),
    }
    weights.save(network, path, example, {"vocabulary": vocabulary})
