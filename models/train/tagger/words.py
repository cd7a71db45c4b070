"""Splits text into words and describes them, exactly as src/language/words.rs does.

Both are tested against words.jsonl.
"""

import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass

OPAQUE = "\ufffc"  # Stands for a variable or a secret.
SHAPES = 12
UNKNOWN = "[UNK]"
MOST_PIECES = 4
CLOSERS = {'"': '"”', "“": '”"', "„": "“”", "'": "'’", "‘": "’'", "«": "»", "`": "`"}
MARKS = "\"'“”„‘’«»`()[]{}<>,;:=/|→›…—–?!."
_LETTER = rf"[^\s\x00-\x1f{re.escape(MARKS)}]"
_WORD = re.compile(
    r"(?:[A-Za-z]+://|(?<![^\s\x00-\x1f])[~.]?/)[^\s\x00-\x1f\"”<>]*[^\s\x00-\x1f\"”<>.,;:!?)'’`]"
    rf"|{_LETTER}(?:{_LETTER}|\.(?={_LETTER})|(?<=[0-9])[:/,](?=[0-9]))*"
    r"|[^\s\x00-\x1f]"
)


@dataclass(frozen=True)
class Word:
    start: int
    end: int
    text: str
    quoted: bool
    glued: bool
    starts_line: bool

    @property
    def is_mark(self) -> bool:
        return len(self.text) == 1 and self.text in MARKS

    @property
    def _shown(self) -> str:
        return (self.text[1:-1] if self.quoted else self.text)[:24].replace(OPAQUE, "xyz")

    def pieces(self, vocabulary: Container[str]) -> list[str]:
        """What the tagger reads: the first few word pieces, and at least one."""
        pieces = word_pieces(self._shown, vocabulary)[:MOST_PIECES]
        return ['"', *pieces, '"'] if self.quoted else pieces or [UNKNOWN]

    @property
    def key(self) -> str:
        """What lists of words know it by."""
        return '""' if self.quoted else self.text.lower().replace("’", "'")

    @property
    def shape(self) -> list[bool]:
        text = self.text[1:-1] if self.quoted else self.text
        upper, lower = any(c.isupper() for c in text), any(c.islower() for c in text)
        digits = sum(c in "0123456789" for c in text)
        return [
            text[:1].isupper(),
            upper and not lower,
            lower and any(c.isupper() for c in text[1:]),
            digits > 0,
            digits > 0 and not upper and not lower,
            "@" in text,
            "://" in text,
            OPAQUE in text,
            self.is_mark,
            self.quoted,
            self.glued,
            self.starts_line,
        ]


def split(text: str) -> list[Word]:
    """A quotation is one word, so that nothing in it can be taken for an order."""
    words: list[Word] = []
    at = 0
    while match := _WORD.search(text, at):
        start, end = match.span()
        glued = bool(words) and start == at
        closed = None if glued and not words[-1].is_mark else _quotation_end(text, start)
        starts_line = not words or "\n" in text[at:start]
        at = closed or end
        words.append(Word(start, at, text[start:at], closed is not None, glued, starts_line))
    return words


def _quotation_end(text: str, start: int) -> int | None:
    closers = CLOSERS.get(text[start], "")
    for at in range(start + 1, len(text) if closers else 0):
        if text[at] in closers and not re.match(_LETTER, text[at + 1 : at + 2]):
            return at + 1
    return None


def word_pieces(text: str, vocabulary: Container[str]) -> list[str]:
    """BERT's greedy matching, without case or accents. A piece that goes on from a letter or digit starts with ##."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)).lower().replace("’", "'")
    pieces = []
    for run in re.findall(r"[a-z0-9]+|[^\s\x00-\x1f]", plain):
        prefix = ""
        while run:
            end = next((end for end in range(len(run), 0, -1) if prefix + run[:end] in vocabulary), 0)
            pieces.append(prefix + run[:end] if end else UNKNOWN)
            prefix, run = "##", run[end or 1 :]
    return pieces
