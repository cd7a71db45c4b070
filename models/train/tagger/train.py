"""Trains models/tagger.onnx on one thread. Run `python -m tagger.train --help` in models/train."""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import onnx
import torch
from torch import Tensor
from torch.nn import functional

from common import paths
from common.checkpoint import export, resume
from tagger.generate import Generator, read_corpus
from tagger.markup import ACTS, ROLES, Example
from tagger.measure import measure
from tagger.network import OUTPUTS, Network, frequent_words, inputs, linking_words, targets
from tagger.slots import Slots
from tagger.vectors import WIDTH, Encoder, Vectors
from tagger.words import SHAPES

WORK = paths.WORK / "tagger"
BATCH_WORDS = 400


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("--minilm", type=Path, required=True, help="a folder with model_quantized.onnx and tokenizer.json")
    add("--model", type=Path, default=paths.MODELS / "tagger.onnx", help="the file to write")
    add("--resume", action="store_true", help="start from that file")
    add("--seconds", type=float, default=420, help="CPU time to train for; 0 only measures")
    add("--minutes", type=float, default=60, help="finish sooner on a busy machine, after this long by the clock")
    add("--rate", type=float, default=4e-3, help="the peak learning rate; a quarter of this suits resuming")
    add("--fills", type=int, default=6, help="examples from each line")
    add("--recombined", type=int, default=8000, help="examples made of several lines' clauses")
    add("--favour", metavar="NAME", help="fill corpus/NAME.txt four times as often, for a short run")
    return parser.parse_args()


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
        optimiser.param_groups[0]["lr"] = options.rate * min(done / 0.03, 1, (1 - done) / 0.7)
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


def train(options: argparse.Namespace, examples: list[Example], encoder: Encoder) -> None:
    network = Network()
    vocabulary: list[str] = []
    if options.resume:
        resume(network, options.model)
        stored = {entry.key: entry.value for entry in onnx.load(options.model).metadata_props}
        vocabulary = stored["vocabulary"].split("\n")
    vocabulary = frequent_words(examples, vocabulary)
    vectors = encoder.embed(examples, batch=8)
    print(f"{len(examples)} examples, {sum(map(len, vectors))} words, {time.process_time():.0f} s", flush=True)
    ids = {key: index for index, key in enumerate(vocabulary, 1)}
    fit(network, batches(examples, vectors, ids), options)
    save(network, options.model, vocabulary, linking_words(examples))


def save(network: Network, path: Path, vocabulary: list[str], linking: list[str]) -> None:
    example = {
        "vectors": torch.zeros(1, 5, WIDTH),
        "shapes": torch.zeros(1, 5, SHAPES),
        "words": torch.zeros(1, 5, dtype=torch.int64),
    }
    lists = {"acts": ACTS, "roles": ROLES, "vocabulary": vocabulary, "linking": linking}
    dynamic = {name: {1: "length"} for name in [*example, *OUTPUTS]}
    export(network.eval(), path, example, OUTPUTS, dynamic, {k: "\n".join(v) for k, v in lists.items()})


def main() -> None:
    options = arguments()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    WORK.mkdir(parents=True, exist_ok=True)
    encoder = Encoder(options.minilm, WORK / "vectors.sqlite")
    files, held_out = read_corpus()
    generator = Generator([line for lines in files.values() for line in lines], Slots(encoder.dictionary()))
    if options.seconds > 0:
        examples = [generator.recombined(number) for number in range(options.recombined)]
        for name, lines in files.items():
            # Templates are short and full of alternatives, so they get more fills.
            fills = options.fills * (3 if name == "clauses" else 1) * (4 if name == options.favour else 1)
            examples += [generator.as_written(line, number) for line in lines for number in range(fills)]
        train(options, examples, encoder)
    tests = [generator.as_written(line, number, vary=False) for line in held_out for number in range(3)]
    print(measure(options.model, tests, encoder.embed(tests, batch=1), WORK / "mistakes.txt"))
    print(f"{time.process_time():.0f} s of CPU in all; mistakes are in {WORK / 'mistakes.txt'}")


if __name__ == "__main__":
    main()
