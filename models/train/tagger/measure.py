"""Scores the exported network on held-out lines. It decodes as src/language/decode.rs does, with no later mending."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from tagger.markup import ACTS, ROLES, Clause, Example
from tagger.network import BEGINS, CONTINUES, OUTPUTS, OUTSIDE, WINDOW, Pieces
from tagger.words import Word

Scores = NDArray[np.float32]
# The context that a piece keeps on each side where a long instruction is cut.
MARGIN = 32
_NO_ORDERS = {"keep", "info"}


def best_runs(outside: Scores, begins: Scores, continues: Scores) -> list[tuple[int, int, int]]:
    """The likeliest (label, start, end) runs, where a run continues only under the label it began with."""
    best: tuple[float, list[tuple[int, int, int]]] = (0.0, [])
    running = [(-np.inf, best[1])] * begins.shape[1]
    for at in range(len(outside)):
        for label, (score, runs) in enumerate(running):
            if score + continues[at, label] > best[0] + begins[at, label]:
                running[label] = score + continues[at, label], [*runs[:-1], (label, runs[-1][1], at + 1)]
            else:
                running[label] = best[0] + begins[at, label], [*best[1], (label, at, at + 1)]
        best = max([(best[0] + outside[at], best[1]), *running], key=lambda path: path[0])
    return best[1]


def decode(boundary: Scores, act: Scores, optional: Scores, role: Scores) -> list[Clause]:
    clauses = []
    runs = best_runs(boundary[:, OUTSIDE], boundary[:, [BEGINS]] + act, boundary[:, [CONTINUES]] + act)
    for label, start, end in runs:
        roles = role[start:end]
        spans = best_runs(roles[:, 0], roles[:, 1::2], roles[:, 2::2])
        no, yes = optional[start:end].sum(0)
        named = [(ROLES[index], start + first, start + last) for index, first, last in spans]
        clauses.append(Clause(ACTS[label], bool(yes > no), start, end, named))
    return clauses


class Tagger:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
        vocabulary = self.session.get_modelmeta().custom_metadata_map["vocabulary"].split("\n")
        self.ids = {piece: index for index, piece in enumerate(vocabulary)}

    def scores(self, words: list[Word]) -> list[Scores]:
        pieces = Pieces(words, self.ids)
        done, total, kept = 0, len(pieces.ids), []
        while done < total:
            start = max(done - MARGIN, 0)
            end = total if start + WINDOW >= total else start + WINDOW - MARGIN
            outputs = self.session.run(OUTPUTS, {name: value[None] for name, value in pieces.inputs(start).items()})
            kept.append([output[0, 1 + done - start : 1 + end - start] for output in outputs])
            done = end
        return [np.concatenate(windows)[pieces.firsts] for windows in zip(*kept, strict=True)]


def _meaning(clause: Clause) -> tuple[object, ...]:
    return clause.act, clause.optional, clause.spans


def _shown(example: Example, clause: Clause) -> str:
    words = [word.text for word in example.words]
    for role, start, end in clause.spans:
        words[start] = f"[{role} {words[start]}"
        words[end - 1] += "]"
    return f"{{{clause.act}{'?' * clause.optional} {' '.join(words[clause.start : clause.end])}}}"


def _is_read_as(acts: set[str], clause: Clause, near: list[Clause]) -> bool:
    """Whether most of its words are in clauses with those acts."""
    shared = sum(min(clause.end, other.end) - max(clause.start, other.start) for other in near if other.act in acts)
    return 2 * shared > clause.end - clause.start


def measure(examples: list[Example], readings: list[list[Clause]], mistakes: Path) -> str:
    """A clause is right when its act, its optional mark and all its role spans are."""
    right, whole, dropped, obeyed, report = [], [], [], [], []
    for example, found in zip(examples, readings, strict=True):
        whole.append(list(map(_meaning, found)) == list(map(_meaning, example.clauses)))
        for clause in example.clauses:
            near = [other for other in found if other.start < clause.end and other.end > clause.start]
            right.append(_meaning(clause) in map(_meaning, near))
            if not right[-1]:
                report.append(f"{_shown(example, clause)}  <>  {' '.join(_shown(example, c) for c in near)}")
            if clause.act not in _NO_ORDERS:
                dropped.append(_is_read_as(_NO_ORDERS, clause, near))
            elif clause.act == "keep":
                obeyed.append(_is_read_as(set(ACTS) - _NO_ORDERS - {"unclear"}, clause, near))
    mistakes.write_text("\n".join(report) + "\n", "utf-8")
    shares = {
        "clauses right": right,
        "instructions right": whole,
        "orders read as info or keep": dropped,
        "constraints read as orders": obeyed,
    }
    return "\n".join(f"{np.mean(cases):6.1%} {name} ({sum(cases)} of {len(cases)})" for name, cases in shares.items())
