"""Batches for the device. On a GPU, other processes make them, and recent ones are used again while it would wait."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

import torch
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
KEPT_BATCHES = 150
Source = Callable[[Random], Iterator[list[Any]]]
"""Makes batches without end. Each is a list of arrays."""


class Seeded(IterableDataset[list[Any]]):
    def __init__(self, source: Source, seed: int) -> None:
        self.source, self.seed = source, seed

    def __iter__(self) -> Iterator[list[Any]]:
        worker = get_worker_info()
        return self.source(Random(f"{self.seed} {worker.id if worker else 0}"))


def batches(source: Source, seed: int, workers: int) -> Iterator[list[torch.Tensor]]:
    made = iter(DataLoader(Seeded(source, seed), batch_size=None, num_workers=workers, in_order=not workers))
    if not workers:
        yield from ([array.to(DEVICE) for array in batch] for batch in made)
    fresh, used, rng = deque[list[torch.Tensor]](), deque[list[torch.Tensor]](maxlen=KEPT_BATCHES), Random(seed)
    room, count = threading.Semaphore(KEPT_BATCHES), 0

    def fetch() -> None:
        # On a stream of its own, copying does not hold training up.
        training, copying = (torch.cuda.current_stream(), torch.cuda.Stream()) if DEVICE.type == "cuda" else (None, None)
        for batch in made:
            room.acquire()
            with torch.cuda.stream(copying):
                arrays = [array.to(DEVICE) for array in batch]
            for array in arrays if training else []:
                array.record_stream(training)
            fresh.append(arrays)

    fetcher = threading.Thread(target=fetch, daemon=True)
    fetcher.start()
    while fetcher.is_alive():
        if fresh:
            used.append(fresh.popleft())
            room.release()
            if (count := count + 1) % 1000 == 0:
                print(count, "fresh batches", flush=True)
            yield used[-1]
        elif len(used) >= workers:
            yield rng.choice(used)
        else:
            fetcher.join(0.05)
    raise SystemExit("A process that makes batches has failed.")
