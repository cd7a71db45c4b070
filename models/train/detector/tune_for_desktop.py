"""Tunes the detector on windows, into a file of its own: one small network for both sees pages worse."""

from common import loop
from common.paths import MODELS
from detector.train import train

SHARES = {"desktop": 0.8, "train": 0.2}
"""Some are pages, since many desktop programs are drawn like them."""

if __name__ == "__main__":
    chosen = loop.options("detector-desktop", minutes=30, rate=0.0015)
    chosen.resume = chosen.resume or MODELS / "detector.onnx"
    train(chosen, SHARES)
