"""What the tagger takes from all-MiniLM-L6-v2: its words, a part of its vocabulary, and its lower layers."""

from pathlib import Path

import torch
from safetensors.torch import load_file

from tagger.network import LAYERS, VOCABULARY, WINDOW, Encoder
from tagger.words import MARKS, UNKNOWN, word_pieces

_PARTS = {
    "attend": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "merge": ["attention.output.dense"],
    "merged": ["attention.output.LayerNorm"],
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
    "narrowed": ["output.LayerNorm"],
}


class MiniLM:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.ids = {piece: index for index, piece in enumerate((folder / "vocab.txt").read_text("utf-8").split("\n"))}

    def dictionary(self) -> list[str]:
        """The whole English words of its vocabulary."""
        return sorted(w for w in self.ids if len(w) > 3 and w.isascii() and w.isalpha())

    def vocabulary(self, corpus: str) -> list[str]:
        """The marks, ASCII's characters, the corpus's pieces, and then the commonest, which MiniLM lists first."""
        usable = [piece for piece in self.ids if piece.isascii() and piece.removeprefix("##").isalnum()]
        characters = [piece for piece in usable if len(piece.removeprefix("##")) == 1]
        signs = [sign for sign in [*map(chr, range(33, 127)), *MARKS, *"€£¥°×•"] if sign in self.ids]
        used = sorted(set(word_pieces(corpus, self.ids)) & set(usable))
        ranked = [UNKNOWN, "[CLS]", "[SEP]", "[MASK]", *signs, *characters, *used, *usable]
        return list(dict.fromkeys(ranked))[:VOCABULARY]

    def initialise(self, encoder: Encoder, vocabulary: list[str]) -> None:
        stored = load_file(self.folder / "model.safetensors")
        segment = stored["embeddings.token_type_embeddings.weight"][0]
        state = {
            "pieces.weight": stored["embeddings.word_embeddings.weight"][[self.ids[piece] for piece in vocabulary]],
            "places": stored["embeddings.position_embeddings.weight"][: WINDOW + 2] + segment,
        }
        for kind in ("weight", "bias"):
            state[f"norm.{kind}"] = stored[f"embeddings.LayerNorm.{kind}"]
            for layer in range(LAYERS):
                for ours, theirs in _PARTS.items():
                    joined = torch.cat([stored[f"encoder.layer.{layer}.{name}.{kind}"] for name in theirs])
                    state[f"layers.{layer}.{ours}.{kind}"] = joined.t()
        encoder.load_state_dict(state)
