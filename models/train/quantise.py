"""Writes the int8 twins of the detector and the reader beside them."""

import argparse
from pathlib import Path

from common.paths import MODELS
from detector import quantise as detector
from reader import quantise as reader

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=MODELS)
    folder = parser.parse_args().folder
    for name, quantise in ("detector", detector.quantise), ("reader", reader.quantise):
        if (folder / f"{name}.onnx").exists():
            quantise(folder / f"{name}.onnx")
