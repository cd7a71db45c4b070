"""Trains the tagger, on a GPU if there is one. Run `python -m tagger.train --help` in models/train."""

import argparse
import itertools
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random

import torch

from common import paths
from tagger import weights
from tagger.batches import Lessons, batches, by_length
from tagger.fit import Course, fit, words_right
from tagger.generate import LANGUAGES, VOICES, Generator, read_corpus
from tagger.markup import Example
from tagger.measure import Tagger, decode, measure
from tagger.minilm import MiniLM
from tagger.network import Network, linking_words
from tagger.slots import Slots
from tagger.teachers import Teachers

WORK = paths.WORK / "tagger"


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add, has_gpu = parser.add_argument, torch.cuda.is_available()
    add("--minilm", type=Path, required=True, help="a folder with the two files that models/tagger.md names")
    add("--models", type=Path, default=paths.MODELS, help="the folder with tagger.onnx")
    add("--resume", action="store_true", help="start from that file")
    add("--as-teacher", type=Path, metavar="FILE", help="round nothing, and write this file in place of tagger.onnx")
    add("--teachers", type=Path, metavar="FILE", nargs="+", help="start from the first, and learn from them all")
    add("--seconds", type=float, default=240 if has_gpu else 7200, help="time to train for; 0 only measures")
    add("--no-figures", action="store_true", help="do not measure the file afterwards")
    add("--rate", type=float, default=3e-4, help="the encoder's peak learning rate; a fifth of this suits resuming")
    add("--nudge", type=float, default=0, help="how far an adversarial second pass moves a piece's vector; 0 for none")
    add("--batch", type=int, default=6000 if has_gpu else 800, help="pieces in a batch")
    add("--workers", type=int, default=4 if has_gpu else 0, help="processes that make examples")
    add("--recombined", type=int, default=4000, help="examples made of several lines' clauses, in each epoch")
    add("--favour", metavar="NAME", nargs="+", default=[], help="give these corpus files eight more fills between them")
    add("--seed", type=int, default=0)
    return parser.parse_args()


def _linking(lessons: Lessons) -> list[str]:
    return linking_words(example for number in range(3) for example in lessons.epoch(number))


def _start(network: Network, minilm: MiniLM, lessons: Lessons, options: argparse.Namespace) -> list[str]:
    """Sets the first weights, and gives their vocabulary."""
    if options.resume:
        return weights.load(network, options.models / "tagger.onnx")
    fillers = [entries for name, entries in lessons.generator.slots.lists.items() if name != "any"]
    vocabulary = minilm.vocabulary(" ".join(itertools.chain(*lessons.files.values(), *fillers)))
    if options.teachers:
        network.load_state_dict(torch.load(options.teachers[0], "cpu"))
    else:
        minilm.initialise(network.encoder, vocabulary)
    return vocabulary


def train(options: argparse.Namespace, minilm: MiniLM, lessons: Lessons, tests: list[Example]) -> None:
    # Counting takes half a minute, which a GPU should not wait for.
    linking = None if options.as_teacher else ProcessPoolExecutor(1).submit(_linking, lessons)
    device, network = torch.device("cuda" if torch.cuda.is_available() else "cpu"), Network()
    vocabulary = _start(network, minilm, lessons, options)
    network.to(device).encoder.round(not options.as_teacher)
    ids = {piece: index for index, piece in enumerate(vocabulary)}
    watched = by_length(tests, ids, Random(0)) if device.type == "cuda" else []

    def checkpoint() -> None:
        if watched:
            print(f"{words_right(network, watched, device):.2%} of held-out words right", flush=True)
        if linking:
            weights.save(network, options.models / "tagger.onnx", {"vocabulary": vocabulary, "linking": linking.result()})
        else:
            torch.save(network.state_dict(), options.as_teacher)

    teachers = Teachers(options.teachers, vocabulary, device) if options.teachers else None
    course = Course(options.seconds, options.rate, options.nudge, ids["[MASK]"], teachers)
    fit(network, batches(lessons, ids, options.batch, options.workers), course, checkpoint)


def main() -> None:
    options = arguments()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    # cuDNN's attention plans afresh for each shape, and batches come in over a hundred.
    torch.backends.cuda.enable_cudnn_sdp(False)
    torch.manual_seed(options.seed)
    minilm = MiniLM(options.minilm)
    files, held_out = read_corpus()
    english = [line for name, lines in files.items() if name not in LANGUAGES for line in lines]
    generator = Generator(english, Slots(minilm.dictionary()))
    groups = {"English": [name for name in VOICES if name not in LANGUAGES], "other": LANGUAGES}
    tests = {
        group: [generator.as_written(line, fill, vary=False) for name in names for line in held_out[name] for fill in range(2)]
        for group, names in groups.items()
    }
    if options.seconds > 0:
        train(options, minilm, Lessons(generator, files, options.recombined, options.favour, options.seed), tests["English"])
    if options.as_teacher or options.no_figures:
        return
    WORK.mkdir(parents=True, exist_ok=True)
    tagger = Tagger(options.models / "tagger.onnx")
    for group, examples in tests.items():
        readings = [decode(*tagger.scores(example.words)) for example in examples]
        print(group, measure(examples, readings, WORK / f"mistakes-{group}.txt"), sep="\n")
    print(f"The mistakes are in {WORK}")


if __name__ == "__main__":
    main()
