"""Stored pages and windows, and the wear that real screenshots show."""

import io
import json
from pathlib import Path
from random import Random
from typing import Any

from PIL import Image

from common.paths import WORK


def pages(split: str) -> list[Path]:
    found = sorted((WORK / split).glob("*.json"))
    if not found:
        raise SystemExit(f"There are no {split} pages. Draw them with `make pages real galleries`.")
    return found


def load(page: Path) -> tuple[Image.Image, Any]:
    picture = page.with_suffix(".png") if page.with_suffix(".png").exists() else page.with_suffix(".webp")
    return Image.open(picture).convert("RGB"), json.loads(page.read_text())


def through_jpeg(image: Image.Image, rng: Random) -> Image.Image:
    stored = io.BytesIO()
    image.save(stored, "JPEG", quality=rng.randint(35, 92), subsampling=rng.choice([0, 2, 2, 2]))
    return Image.open(stored)


def whole_pixels(box: list[float]) -> tuple[int, int, int, int]:
    return round(box[0]), round(box[1]), round(box[2]), round(box[3])
