"""MiniLM's word vectors, computed once for each sentence and kept on disk."""

import json
import sqlite3
from collections import defaultdict
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from tagger.markup import Example
from tagger.words import sentences

WIDTH = 384
Vectors = NDArray[np.float16]


def open_session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


class Encoder:
    def __init__(self, folder: Path, cache: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(512)
        self.session = open_session(folder / "model_quantized.onnx")
        self.cache = sqlite3.connect(cache)
        self.cache.execute("CREATE TABLE IF NOT EXISTS vectors (sentence TEXT PRIMARY KEY, data BLOB)")

    def embed(self, examples: list[Example], batch: int) -> list[Vectors]:
        """The int8 model scales a batch as a whole, so only a batch of 1 gives the product's vectors."""
        keys = [[json.dumps([w.spelling for w in run]) for run in sentences(e.words)] for e in examples]
        known = {key for (key,) in self.cache.execute("SELECT sentence FROM vectors")}
        by_length: dict[int, list[tuple[str, Encoding]]] = defaultdict(list)
        for key in sorted({key for runs in keys for key in runs} - known):
            encoding = self.tokenizer.encode(json.loads(key), is_pretokenized=True)
            by_length[len(encoding)].append((key, encoding))
        for alike in by_length.values():
            for start in range(0, len(alike), batch):
                self._store(alike[start : start + batch])
            self.cache.commit()
        return [np.concatenate([self._stored(key) for key in runs]) for runs in keys]

    def _store(self, batch: list[tuple[str, Encoding]]) -> None:
        ids = np.array([encoding.ids for _, encoding in batch], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        for (key, encoding), pieces in zip(batch, self.session.run(None, inputs)[0], strict=True):
            owners = np.array([-1 if word is None else word for word in encoding.word_ids])
            owns = (owners == np.arange(len(json.loads(key)))[:, None]).astype(np.float32)
            means = owns @ pieces / np.maximum(owns.sum(1, keepdims=True), 1)
            self.cache.execute("INSERT INTO vectors VALUES (?, ?)", (key, means.astype(np.float16).tobytes()))

    def _stored(self, key: str) -> Vectors:
        (data,) = self.cache.execute("SELECT data FROM vectors WHERE sentence = ?", (key,)).fetchone()
        return np.frombuffer(data, np.float16).reshape(-1, WIDTH)
