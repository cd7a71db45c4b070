"""Where training reads and writes."""

import os
from pathlib import Path

TRAIN = Path(__file__).resolve().parents[1]
MODELS = TRAIN.parent
PACKAGES = TRAIN / "node_modules"
WORK = TRAIN / "work"
BINARY = Path(os.environ.get("HANDEYE", MODELS.parent / "target" / "release" / "handeye"))
STOCK = WORK / "stock"
