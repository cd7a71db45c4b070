"""Where training reads and writes."""

from pathlib import Path

TRAIN = Path(__file__).resolve().parents[1]
MODELS = TRAIN.parent
PACKAGES = TRAIN / "node_modules"
WORK = TRAIN / "work"
BINARY = MODELS.parent / "target" / "release" / "handeye"
