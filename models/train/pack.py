"""Packs the stock and the stored pictures into one small archive, for training on a machine that cannot draw them."""

import argparse
import json
import tarfile
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any

from common import images
from common.paths import STOCK, WORK
from scenery import rewriting

PACKED = WORK / "packed"
SHARES = {"train": 0.44, "real": 0.32, "desktop": 0.24}
NEEDED = {*"lines marked ignored blanks kind box whole checked disabled text words link hint heading ink".split()}


def trimmed(truth: Any) -> Any:
    if isinstance(truth, dict):
        return {key: trimmed(value) for key, value in truth.items() if key in NEEDED}
    if isinstance(truth, list):
        return [trimmed(item) for item in truth]
    return round(truth, 1) if isinstance(truth, float) else truth


def packed(path: Path) -> list[Path]:
    """The files of a small copy, which is made once."""
    copy = PACKED / path.relative_to(WORK)
    if not copy.exists():
        copy.parent.mkdir(parents=True, exist_ok=True)
        page, truth = images.load(path)
        if path.parent.name == "train":
            rewriting.rub_out(page, truth)
        for line in truth["lines"]:
            line["words"] = [{"box": word["box"], "link": True} for word in line["words"] if word["link"]]
        page.save(copy.with_suffix(".webp"), lossless=True, quality=80)
        copy.write_text(json.dumps(trimmed(truth), separators=(",", ":")))
    return [copy, copy.with_suffix(".webp")]


def within(split: str, megabytes: float, rng: Random) -> list[Path]:
    """Small pictures teach most for their bytes, so they are the likeliest to be taken."""
    copies = sorted(map(packed, images.pages(split)), key=lambda files: files[1].stat().st_size * rng.random() ** 1.5)
    totals = accumulate(files[1].stat().st_size + files[0].stat().st_size / 6 for files in copies)
    return [file for files, total in zip(copies, totals, strict=True) if total < megabytes * 1e6 for file in files]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="a .tar.xz to write; unpack it into work/")
    parser.add_argument("--megabytes", type=float, default=48, help="about how much to take beside the stock")
    parser.add_argument("--seed", type=int, default=0, help="chooses the pictures")
    chosen = parser.parse_args()
    files = [file for split, share in SHARES.items() for file in within(split, share * chosen.megabytes, Random(chosen.seed))]
    print(len(files) // 2, "pictures")
    with tarfile.open(chosen.archive, "w:xz", preset=0) as archive:
        archive.add(STOCK, STOCK.name)
        for file in sorted(files, key=lambda file: (file.suffix, file)):
            archive.add(file, file.relative_to(PACKED))


if __name__ == "__main__":
    main()
