"""Pages whose words are rubbed out take far less room, and get new words in new fonts each time that they are used."""

from dataclasses import replace
from random import Random
from typing import Any

import numpy as np
from PIL import Image

from common.images import whole_pixels
from scenery import materials
from scenery.canvas import Box, Canvas
from scenery.lettering import ABOVE, BELOW, Type

SHORTEST = 5


def rub_out(page: Image.Image, truth: Any) -> None:
    """Only plain lines on a flat ground go. A control's own text tells of its kind, so it stays."""
    controls = [Box(*whole_pixels(it["box"])) for it in truth["marked"] if it["kind"] in ("field", "select", "list")]
    kept, truth["blanks"] = [], []
    for line in truth["lines"]:
        box, links = Box(*whole_pixels(line["box"])).inset(-2, -1), {word["link"] for word in line["words"]}
        pixels = np.asarray(page.crop(box), np.int16)
        rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        is_plain = line["whole"] and len(line["text"]) >= SHORTEST and len(links) == 1 and not line["hint"]
        if not is_plain or (rim != rim[0]).any() or any(control.share_of(line["box"]) for control in controls):
            kept.append(line)
            continue
        colours = pixels.reshape(-1, 3)
        ink = np.median(colours[np.abs(colours - rim[0]).sum(1).argsort()[-5:]], 0).astype(int).tolist()
        page.paste(tuple(rim[0].tolist()), box)
        truth["blanks"].append({"box": line["box"], "ink": ink, "link": links.pop(), "heading": line["heading"]})
    truth["lines"] = kept


def rewrite(page: Image.Image, truth: Any, rng: Random) -> None:
    canvas, faces, underline = Canvas(page), dict[int, Type](), rng.random() < 0.4
    for blank in truth.pop("blanks", []):
        box, ink, link, heading = blank["box"], tuple(blank["ink"]), blank["link"], blank["heading"]
        size = max(round((box[3] - box[1]) / (ABOVE + BELOW)), 8)
        face = replace(faces.setdefault(size, Type.any(rng, size)), bold=rng.random() < (0.8 if heading else 0.12))
        words = round((box[2] - box[0]) / size / 2) + 1
        text = f"{materials.label(rng) if rng.random() < 0.75 else materials.value(rng)} {materials.prose(rng, words)}"
        canvas.text(text, Box(*whole_pixels(box)), face, ink, link=link, heading=heading, underline=link and underline)
    truth["lines"] += canvas.truth["lines"]
