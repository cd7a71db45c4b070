"""Writes the int8 twins of the detectors and the reader beside them."""

import argparse
from pathlib import Path

from common.paths import MODELS
from detector import quantise as detector
from detector import train, tune_for_desktop
from reader import quantise as reader

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=MODELS)
    folder = parser.parse_args().folder
    for name, shares in ("detector", train.SHARES), ("detector-desktop", tune_for_desktop.SHARES):
        if (folder / f"{name}.onnx").exists():
            detector.quantise(folder / f"{name}.onnx", shares)
    if (folder / "reader.onnx").exists():
        reader.quantise(folder / "reader.onnx")
