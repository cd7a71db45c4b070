"""Writes the int8 twins of detectors or of the reader beside them."""

import argparse
from pathlib import Path

from detector import quantise as detector
from reader import quantise as reader

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="such as ../reader.onnx")
    for file in parser.parse_args().files:
        (reader if file.stem == "reader" else detector).quantise(file)
