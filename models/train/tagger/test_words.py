"""Checks the splitter against the fixture that the Rust tests read: `python -m unittest tagger.test_words`."""

import json
import unittest
from pathlib import Path

from tagger.words import sentences, split


def described(text: str) -> list[list[list[str]]]:
    return [
        [[w.text, w.spelling, w.key, "".join(str(int(bit)) for bit in w.shape)] for w in run] for run in sentences(split(text))
    ]


class Words(unittest.TestCase):
    def test_the_fixture(self) -> None:
        for line in Path(__file__).with_name("words.jsonl").read_text("utf-8").splitlines():
            text, expected = json.loads(line)
            self.assertEqual(described(text), expected)
