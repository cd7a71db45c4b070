"""Turns the corpus into batches, on other processes if asked. A batch has one length, so that nothing is padded."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from tagger.generate import LANGUAGES, VOICES, Generator
from tagger.markup import Example
from tagger.network import WINDOW, Pieces, piece_targets

# For each example and piece: its id, its shape and its labels, side by side.
Rows = NDArray[np.int16]
_CHUNK = 1000
# Short instructions would otherwise fill few batches, and get few steps.
_MOST_EXAMPLES = 200


@dataclass
class Lessons:
    generator: Generator
    files: dict[str, list[str]]
    recombined: int
    favour: list[str]
    seed: int

    def epoch(self, number: int) -> Iterator[Example]:
        """Every line, filled afresh."""
        random = Random(f"{self.seed} {number}")
        lines: list[tuple[str, str | None]] = [("", None)] * self.recombined
        for name, written in self.files.items():
            # Templates are short and full of alternatives, so they get more fills.
            fills = (1 if name in VOICES else 2) * (1 + 8 // len(self.favour) if name in self.favour else 1)
            lines += [(name, line) for line in written * fills]
        random.shuffle(lines)
        for name, line in lines:
            seed = random.getrandbits(48)
            yield (
                self.generator.as_written(line, seed, english=name not in LANGUAGES) if line else self.generator.recombined(seed)
            )


def by_length(examples: Iterable[Example], ids: dict[str, int], random: Random) -> list[Rows]:
    groups = defaultdict(list)
    for example in examples:
        pieces = Pieces(example.words, ids)
        spare = max(len(pieces.ids) - WINDOW, 0)
        start = random.choice([0, spare, random.randint(0, spare)])
        rows = np.column_stack([*pieces.inputs(start).values(), piece_targets(example, pieces, start)])
        groups[len(rows)].append(rows.astype(np.int16))
    return [np.stack(group) for group in groups.values()]


def tensors(rows: Rows, device: torch.device) -> tuple[Tensor, Tensor, Tensor]:
    """Pieces, shapes and labels."""
    joined = torch.from_numpy(rows)
    # A copy from pinned memory does not wait for the step before.
    joined = joined.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else joined
    return joined[..., 0].long(), joined[..., 1:-4].float(), joined[..., -4:].long()


class _Chunks(IterableDataset):
    def __init__(self, lessons: Lessons, ids: dict[str, int]) -> None:
        self.lessons, self.ids = lessons, ids

    def __iter__(self) -> Iterator[list[Rows]]:
        worker = get_worker_info()
        numbers = itertools.count(worker.id, worker.num_workers) if worker else itertools.count()
        examples, random = itertools.chain.from_iterable(map(self.lessons.epoch, numbers)), Random(0)
        while True:
            yield by_length(itertools.islice(examples, _CHUNK), self.ids, random)


def batches(lessons: Lessons, ids: dict[str, int], pieces: int, workers: int) -> Iterator[Rows]:
    """An example waits for others of its length."""
    waiting: dict[int, Rows] = {}
    for chunk in DataLoader(_Chunks(lessons, ids), batch_size=None, num_workers=workers, collate_fn=list):
        for rows in chunk:
            length = rows.shape[1]
            rows = np.concatenate([waiting.get(length, rows[:0]), rows])
            size = min(max(pieces // length, 1), _MOST_EXAMPLES)
            while len(rows) >= size:
                yield rows[:size]
                rows = rows[size:]
            waiting[length] = rows
