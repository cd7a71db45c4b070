"""Trains the tagger on one thread. Run `python -m tagger.train --help` in models/train."""

import argparse
import itertools
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from common import paths
from common.loop import CHECKPOINT_SECONDS
from tagger import weights
from tagger.generate import LANGUAGES, VOICES, Generator, read_corpus
from tagger.markup import Example
from tagger.measure import Tagger, decode, measure
from tagger.minilm import MiniLM
from tagger.network import WINDOW, Network, Pieces, linking_words, piece_targets
from tagger.slots import Slots
from tagger.words import SHAPES

WORK = paths.WORK / "tagger"
BATCH_PIECES = 800
# The layers that start from nothing learn this much faster than MiniLM's.
NEW_LAYERS_HASTE = 8
HIDDEN_PIECES = 0.05
SMOOTHING = 0.03
# Without the instruction, bf16 is far slower than f32.
HAS_BF16 = torch.cpu._is_avx512_bf16_supported()


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("--minilm", type=Path, required=True, help="a folder with the two files that models/tagger.md names")
    add("--models", type=Path, default=paths.MODELS, help="the folder with tagger.onnx")
    add("--resume", action="store_true", help="start from that file")
    add("--seconds", type=float, default=2400, help="CPU time to train for; 0 only measures")
    add("--minutes", type=float, default=90, help="finish sooner on a busy machine, after this long by the clock")
    add("--rate", type=float, default=4e-4, help="the encoder's peak learning rate; a fifth of this suits resuming")
    add("--recombined", type=int, default=1200, help="examples made of several lines' clauses, in each epoch")
    add("--favour", metavar="NAME", nargs="+", default=[], help="give these corpus files eight more fills between them")
    add("--seed", type=int, default=0)
    return parser.parse_args()


def epoch(generator: Generator, files: dict[str, list[str]], number: int, options: argparse.Namespace) -> list[Example]:
    """Every line, filled afresh."""
    random = Random(f"{options.seed} {number}")
    examples = [generator.recombined(random.getrandbits(48)) for _ in range(options.recombined)]
    for name, lines in files.items():
        # Templates are short and full of alternatives, so they get more fills.
        fills = (1 if name in VOICES else 2) * (1 + 8 // len(options.favour) if name in options.favour else 1)
        examples += [generator.as_written(line, random.getrandbits(48), english=name not in LANGUAGES) for line in lines * fills]
    random.shuffle(examples)
    return examples


def batches(examples: Iterable[Example], ids: dict[str, int]) -> Iterator[list[Tensor]]:
    """An example waits for others of its length, so that nothing is padded."""
    waiting = defaultdict(list)
    random = Random(0)
    for example in examples:
        pieces = Pieces(example.words, ids)
        start = random.randint(0, max(len(pieces.ids) - WINDOW, 0))
        wanted = piece_targets(example, pieces, start)
        length = len(wanted)
        waiting[length].append((*pieces.inputs(start).values(), wanted))
        if (len(waiting[length]) + 0.5) * length >= BATCH_PIECES:
            yield [torch.from_numpy(np.stack(column)) for column in zip(*waiting.pop(length), strict=True)]


def fit(network: Network, data: Iterator[list[Tensor]], mask: int, save: Callable[[], None], options: argparse.Namespace) -> None:
    old = [parameter for parameter in network.encoder.parameters() if parameter.requires_grad]
    new = [parameter for name, parameter in network.named_parameters() if not name.startswith("encoder")]
    optimiser = torch.optim.AdamW([{"params": old}, {"params": new}], betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    network.train()
    cpu = saved = time.process_time()
    clock, seen, smoothed = time.monotonic(), 0, 0.0
    for step, (pieces, shapes, wanted) in enumerate(data):
        done = max((time.process_time() - cpu) / options.seconds, (time.monotonic() - clock) / 60 / options.minutes)
        if done >= 1:
            break
        for group, haste in zip(optimiser.param_groups, (1, NEW_LAYERS_HASTE), strict=True):
            group["lr"] = haste * options.rate * min(done / 0.05, (1 - done) / 0.95)
        # Hiding pieces makes the network read their context, as it must for words that it never saw.
        with torch.autocast("cpu", enabled=HAS_BF16):
            outputs = network(pieces.masked_fill(torch.rand(pieces.shape) < HIDDEN_PIECES, mask), shapes)
        losses = [
            functional.cross_entropy(output.flatten(0, 1), labels.flatten(), reduction="sum", label_smoothing=SMOOTHING)
            for output, labels in zip(outputs, wanted.unbind(-1), strict=True)
        ]
        loss = torch.stack(losses).sum() / BATCH_PIECES
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        seen += pieces.numel()
        smoothed += max(0.02, 1 / (step + 1)) * (loss.item() - smoothed)
        if step % 100 == 0:
            print(f"{done:4.0%}  {seen} pieces  loss {smoothed:.3f}", flush=True)
        if time.process_time() - saved > CHECKPOINT_SECONDS:
            save()
            saved = time.process_time()
    save()


def train(options: argparse.Namespace, path: Path, minilm: MiniLM, generator: Generator, files: dict[str, list[str]]) -> None:
    network = Network()
    fillers = [entries for name, entries in generator.slots.lists.items() if name != "any"]
    vocabulary = minilm.vocabulary(" ".join(itertools.chain(*files.values(), *fillers)))
    minilm.initialise(network.encoder, vocabulary)
    if options.resume:
        weights.load(network, path)
    ids = {piece: index for index, piece in enumerate(vocabulary)}
    linking = linking_words([example for number in range(3) for example in epoch(generator, files, number, options)])
    examples = (example for number in itertools.count() for example in epoch(generator, files, number, options))
    fit(network, batches(examples, ids), ids["[MASK]"], lambda: save(network, path, vocabulary, linking), options)


def save(network: Network, path: Path, vocabulary: list[str], linking: list[str]) -> None:
    example = {"pieces": torch.zeros(1, 5, dtype=torch.int64), "shapes": torch.zeros(1, 5, SHAPES)}
    weights.save(network, path, example, {"vocabulary": vocabulary, "linking": linking})


def main() -> None:
    options = arguments()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(options.seed)
    WORK.mkdir(parents=True, exist_ok=True)
    minilm = MiniLM(options.minilm)
    files, held_out = read_corpus()
    english = [line for name, lines in files.items() if name not in LANGUAGES for line in lines]
    generator, path = Generator(english, Slots(minilm.dictionary())), options.models / "tagger.onnx"
    if options.seconds > 0:
        train(options, path, minilm, generator, files)
    tagger = Tagger(path)
    groups = {"English": [name for name in VOICES if name not in LANGUAGES], "other": LANGUAGES}
    for group, names in groups.items():
        tests = [generator.as_written(line, fill, vary=False) for name in names for line in held_out[name] for fill in range(2)]
        readings = [decode(*tagger.scores(test.words)) for test in tests]
        print(group, measure(tests, readings, WORK / f"mistakes-{group}.txt"), sep="\n")
    print(f"{time.process_time():.0f} s of CPU in all; mistakes are in {WORK}")


if __name__ == "__main__":
    main()
