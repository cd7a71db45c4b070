"""Checks the splitter against the fixture that the Rust tests read: `python -m unittest tagger.test_words`.

The fixture's first line is a small vocabulary. Each other line is a text and its words.
"""

import json
import unittest
from pathlib import Path

from tagger.words import split


def described(text: str, vocabulary: list[str]) -> list[list[str]]:
    return [[w.text, " ".join(w.pieces(vocabulary)), w.key, "".join(str(int(bit)) for bit in w.shape)] for w in split(text)]


class Words(unittest.TestCase):
    def test_the_fixture(self) -> None:
        vocabulary, *cases = map(json.loads, Path(__file__).with_name("words.jsonl").read_text("utf-8").splitlines())
        for text, expected in cases:
            self.assertEqual(described(text, vocabulary), expected)
