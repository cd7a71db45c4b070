#!/usr/bin/env python3
"""Draws docs/demo.gif from the folder of a run: each step's screen, with its target marked and its summary below. Needs Pillow."""

import json
import sys
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageFont

MARK, BAR, STEP_MILLIS, END_MILLIS = "#e51870", 76, 1500, 3500


def frame(screen: Path, task: str, caption: str, box: list[int] | None = None) -> Image.Image:
    picture = Image.open(screen).convert("RGB")
    canvas = Image.new("RGB", (picture.width, picture.height + BAR), "#1b1f27")
    canvas.paste(picture)
    pen = ImageDraw.Draw(canvas)
    if box:
        pen.rounded_rectangle((box[0] - 5, box[1] - 5, box[2] + 5, box[3] + 5), 5, outline=MARK, width=3)
    for text, top, size, colour in (task, 12, 14, "#9aa3b2"), (caption, 40, 16, "white"):
        pen.text((16, picture.height + top), text, colour, ImageFont.truetype("LiberationSans-Regular.ttf", size))
    return canvas


def main(run: Path) -> None:
    lines = [json.loads(line) for line in (run / "trajectory.jsonl").read_text("utf-8").splitlines()]
    latest: dict[str, Any] = {line["type"]: line for line in lines}
    task, ending, frames = latest["start"]["task"], latest["end"], []
    for step in (line for line in lines if line["type"] == "step"):
        taken = step["candidates"][step["taken"]]
        caption = f"{step['number']}. {taken['summary']}"
        frames.append(frame(run / "images" / step["image"], task, caption, taken["aim"] and taken["aim"]["box"]))
    frames.append(
        frame(run / "images" / latest["last"]["image"], task, f"{ending['status']}: {ending['reason'].split(': ', 1)[-1]}")
    )
    times = [STEP_MILLIS] * (len(frames) - 1) + [END_MILLIS]
    frames[0].save(Path(__file__).parents[2] / "docs/demo.gif", save_all=True, append_images=frames[1:], duration=times, loop=0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
