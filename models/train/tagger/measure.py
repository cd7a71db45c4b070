"""Scores an exported tagger on held-out lines. It decodes as src/language/decode.rs does, with no later mending."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tagger.markup import ACTS, ROLES, Clause, Example
from tagger.network import BEGINS, CONTINUES, OUTPUTS, OUTSIDE, inputs
from tagger.vectors import Vectors, open_session

Scores = NDArray[np.float32]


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


def _meaning(clause: Clause) -> tuple[object, ...]:
    return clause.act, clause.optional, clause.spans


def _shown(example: Example, clause: Clause) -> str:
    words = [word.text for word in example.words]
    for role, start, end in clause.spans:
        words[start] = f"[{role} {words[start]}"
        words[end - 1] += "]"
    return f"{{{clause.act}{'?' * clause.optional} {' '.join(words[clause.start : clause.end])}}}"


def measure(model: Path, examples: list[Example], vectors: list[Vectors], mistakes: Path) -> str:
    """A clause is right when its act, its optional mark and all its role spans are."""
    session = open_session(model)
    vocabulary = session.get_modelmeta().custom_metadata_map["vocabulary"].split("\n")
    ids = {key: index for index, key in enumerate(vocabulary, 1)}
    right = whole = 0
    report = []
    for example, embedded in zip(examples, vectors, strict=True):
        feed = inputs(example, embedded, ids) | {"vectors": embedded.astype(np.float32)}
        outputs = session.run(OUTPUTS, {name: value[None] for name, value in feed.items()})
        found = decode(*(output[0] for output in outputs))
        whole += list(map(_meaning, found)) == list(map(_meaning, example.clauses))
        for clause in example.clauses:
            near = [other for other in found if other.start < clause.end and other.end > clause.start]
            if _meaning(clause) in map(_meaning, near):
                right += 1
            else:
                report.append(f"{_shown(example, clause)}  <>  {' '.join(_shown(example, c) for c in near)}")
    mistakes.write_text("\n".join(report) + "\n", "utf-8")
    total = right + len(report)
    return f"{right / total:.1%} of {total} clauses, {whole / len(examples):.1%} of {len(examples)} instructions"
