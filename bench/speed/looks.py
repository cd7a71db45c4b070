"""Sight by itself: beside PP-OCRv6 small, after a change, on larger screens, and on a GPU."""

import json
import os
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import kit
import numpy as np
from PIL import Image

from evaluate import tally
from speed.watch import BINARY

REPEATS = 3
READ = "characters read, missed lines included"
Timer = Callable[[list[list[Path]], float], list[list[float]]]


@contextmanager
def stopwatch(device: str, env: dict[str, str]) -> Iterator[Timer]:
    """Times runs of looks at a scale. Each time is the least of a few."""
    command = [BINARY, "time-looks", "--device", device]
    with kit.process(
        command, env={**os.environ, **env}, text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=None
    ) as child:

        def once(runs: list[list[Path]], scale: float) -> Any:
            assert child.stdin and child.stdout
            print(json.dumps({"runs": runs, "scale": scale}, default=str), file=child.stdin, flush=True)
            reply = json.loads(child.stdout.readline() or "{}")
            if reply.get("provider") != device:
                raise SystemExit(f"The looks did not run on {device} alone.")
            return reply["seconds"]

        yield lambda runs, scale: np.min([once(runs, scale) for _ in range(REPEATS)], 0).tolist()


def beside_ocr(truths: list[Path], timer: Timer) -> dict[str, float]:
    from rapidocr import RapidOCR

    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    ocr = RapidOCR(params={"Global.use_cls": False, "Global.log_level": "error", **threads})
    assert {(it.ocr_version.value, it.model_type.value) for it in (ocr.cfg.Det, ocr.cfg.Rec)} == {("PP-OCRv6", "small")}
    ocr(str(truths[0].with_suffix(".png")))
    ours, theirs, counts = [], [], {who: (Counter[str](), Counter[str]()) for who in ("ours", "ocr")}
    for truth in truths:
        picture = truth.with_suffix(".png")
        pixels, began = np.asarray(Image.open(picture).convert("RGB"))[..., ::-1].copy(), time.process_time()
        read = ocr(pixels)
        theirs.append(time.process_time() - began)
        ours.append(timer([[picture]], 1)[0][0])
        boxes = [[*corners.min(0), *corners.max(0)] for corners in read.boxes]
        lines = [{"kind": "text", "box": box, "text": text, "icon": None} for box, text in zip(boxes, read.txts, strict=True)]
        seen = subprocess.run([BINARY, "see", picture, "--device", "cpu", "--json"], capture_output=True, check=True).stdout
        for who, elements in ("ours", json.loads(seen)["elements"]), ("ocr", lines):
            tally(json.loads(truth.read_text()), elements, *counts[who])
    return {
        "screens": len(truths),
        "full": median(ours),
        "ocr": median(theirs),
        "full_to_ocr": sum(ours) / sum(theirs),
        "characters": counts["ours"][1][READ],
        **{f"read_by_{who}": right[READ] / total[READ] for who, (right, total) in counts.items()},
    }


def after_changes(truths: list[Path], timer: Timer) -> dict[str, float]:
    figures: dict[str, float] = {}
    for change in "typed", "scrolled":
        shares, seconds = [], []
        for after in (path for truth in truths if (path := truth.with_suffix(f".{change}.png")).exists()):
            earlier = [after.with_suffix("").with_suffix(ending) for ending in (".png", ".typed.png")]
            before = [path for path in earlier if path.exists() and path != after][-1]
            seconds.append(timer([[before, after]], 1)[0][1])
            shares.append(seconds[-1] / timer([[after]], 1)[0][0])
        figures |= {change: median(seconds), f"{change}_to_full": median(shares), f"{change}_screens": len(shares)}
    return figures


def on_larger_screens(truths: list[Path], timer: Timer, scratch: Path) -> dict[str, float]:
    """Four times the pixels: four screens as one, and one screen at twice the scale."""
    large, tiled, doubled = scratch / "large.png", [], []
    for first in range(len(truths) // 4):
        four = [truth.with_suffix(".png") for truth in truths[first :: len(truths) // 4][:4]]
        each = [timer([[picture]], 1)[0][0] for picture in four]
        wall = Image.new("RGB", (2560, 1600))
        for at, picture in enumerate(four):
            wall.paste(Image.open(picture), (at % 2 * 1280, at // 2 * 800))
        wall.save(large)
        tiled.append(timer([[large]], 1)[0][0] / (sum(each) / 4))
        Image.open(four[0]).resize(wall.size, Image.Resampling.LANCZOS).save(large)
        doubled.append(timer([[large]], 2)[0][0] / each[0])
    return {"tiled_to_full": median(tiled), "doubled_to_full": median(doubled)}


def on_one_thread(truths: list[Path], scratch: Path) -> dict[str, float]:
    with stopwatch("cpu", {"HANDEYE_THREADS": "1"}) as timer:
        return beside_ocr(truths, timer) | after_changes(truths, timer) | on_larger_screens(truths, timer, scratch)


def looks_a_second(truths: list[Path], device: str) -> dict[int, float]:
    """By the number of workers, each of which makes one full look at a screen of its own."""
    pictures = [truth.with_suffix(".png") for truth in truths]
    with stopwatch(device, {}) as timer:
        return {workers: workers / max(map(sum, timer([[it] for it in pictures[:workers]], 1))) for workers in (1, 2, 4)}
