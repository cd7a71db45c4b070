"""Reads the corpus's markup, which corpus/README.md describes."""

import re
from dataclasses import dataclass, field
from random import Random

from tagger.words import Word, split

ACTS = (
    "click dclick rclick hover search find open set on off login cred submit confirm dismiss read note "
    "key scroll drag visit back tab closetab wait keep info unclear if ifnot else each"
).split()
ROLES = "a t n v r x f p o s e u w vs ve vc vl".split()


@dataclass
class Part:
    text: str
    role: str | None = None


@dataclass
class Stretch:
    """A clause, or with no act the words between two."""

    act: str | None
    parts: list[Part]
    optional: bool = False

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts)


@dataclass
class Clause:
    """Positions count words, and ends are exclusive."""

    act: str
    optional: bool
    start: int
    end: int
    spans: list[tuple[str, int, int]] = field(default_factory=list)


@dataclass
class Example:
    text: str
    words: list[Word]
    clauses: list[Clause]


def between(text: str) -> Stretch:
    return Stretch(None, [Part(text)])


def parse(line: str, random: Random) -> list[Stretch]:
    """Picks among the line's alternatives, and leaves its slots unfilled."""
    line = line.replace("\\n", "\n").replace("((", "\x01")
    line = re.sub(r"\(([^()]*\|[^()]*)\)", lambda found: random.choice(found[1].split("|")), line)
    line = re.sub(" +", " ", line.replace("\x01", "(").replace("))", ")"))
    stretches = []
    for index, text in enumerate(re.split(r"\{([^{}]*)\}", line)):
        if index % 2:
            stretches.append(_clause(text))
        elif re.search(r"[\[\]{}]", text):
            raise ValueError(f"a bracket outside a clause: {text}")
        elif text:
            stretches.append(between(text))
    return stretches


def _clause(text: str) -> Stretch:
    act, _, body = text.partition(" ")
    if act.rstrip("?") not in ACTS:
        raise ValueError(f"unknown act: {act}")
    parts = []
    for index, piece in enumerate(re.split(r"\[([^\[\]]*)\]", body.strip())):
        role, _, words = piece.partition(" ")
        if re.search(r"[\[\]]", piece) or (index % 2 and role not in ROLES):
            raise ValueError(f"a malformed role: {piece}")
        parts.append(Part(words.strip(), role) if index % 2 else Part(piece))
    return Stretch(act.rstrip("?"), [part for part in parts if part.text], act.endswith("?"))


def label(stretches: list[Stretch]) -> Example:
    """Moves the marks from characters to words. A word that two marks touch goes to the first."""
    text = "".join(stretch.text for stretch in stretches)
    words = split(text)

    def covered(start: int, end: int, free: int) -> list[int]:
        return [i for i in range(free, len(words)) if words[i].start < end and words[i].end > start]

    clauses: list[Clause] = []
    at = 0
    for stretch in stretches:
        inside = covered(at, at + len(stretch.text), clauses[-1].end if clauses else 0)
        if not (stretch.act and inside):
            at += len(stretch.text)
            continue
        clause = Clause(stretch.act, stretch.optional, inside[0], inside[-1] + 1)
        for part in stretch.parts:
            free = clause.spans[-1][2] if clause.spans else clause.start
            if part.role and (span := covered(at, at + len(part.text), free)):
                clause.spans.append((part.role, span[0], span[-1] + 1))
            at += len(part.text)
        clauses.append(clause)
    return Example(text, words, clauses)
