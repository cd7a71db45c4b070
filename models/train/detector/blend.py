"""Averages a tuned detector with the one that it was tuned from, which keeps what tuning forgot.

The batch norms' statistics do not average, so train the result for a minute at a low rate.
"""

import argparse
from pathlib import Path

from common import checkpoint
from detector.model import Detector
from detector.train import export

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("before", "tuned", "out"):
        parser.add_argument(name, type=Path)
    chosen, before, tuned = parser.parse_args(), Detector(), Detector()
    checkpoint.resume(before, chosen.before)
    checkpoint.resume(tuned, chosen.tuned)
    for old, new in zip(before.parameters(), tuned.parameters(), strict=True):
        new.data.lerp_(old.data, 0.5)
    export(tuned, chosen.out)
