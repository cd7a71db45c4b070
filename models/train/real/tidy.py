"""Checks a real page's truth against its screenshot, and adds what the grounder's questions need."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from common.images import whole_pixels
from icons.meanings import MEANING_OF
from pages import vocabulary

LEAST_CONTRAST = 20
SORTS = {word.lower(): sort for sort, groups in vocabulary.FIELDS.items() for group in groups for word in group}
ICON_CLASS = re.compile(r"\b(?:fa|fe|octicon|glyphicon|ion|icon-tabler|ui-icon)-([\w-]+)")


def contrast(pixels: NDArray[np.uint8], box: list[float]) -> int:
    left, top, right, bottom = (max(edge, 0) for edge in whole_pixels(box))
    part = pixels[top:bottom, left:right]
    return int(np.ptp(part)) if part.size else 0


def squared(box: list[float]) -> list[float]:
    """Generated icons have square boxes, with room around a small arrow."""
    width, height = box[2] - box[0], box[3] - box[1]
    x, y, half = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2, max((width + height) / 4, 5.5)
    return [x - half, y - half, x + half, y + half]


def tidied(truth: Any, picture: Image.Image) -> Any:
    """The DOM also tells of text and icons that are transparent, or whose font or file is missing."""
    pixels, marked = np.asarray(picture.convert("L")), []
    for thing in truth["marked"]:
        kind, input_type = thing["kind"], thing.pop("type", "")
        if kind == "icon":
            names = ICON_CLASS.findall(thing.pop("classes"))
            thing["box"], thing["icon"] = squared(thing["box"]), next((MEANING_OF[n] for n in names if n in MEANING_OF), "")
            thing["target"] &= bool(thing["icon"])
        elif kind in ("field", "select", "list", "slider"):
            thing["sort"] = input_type if input_type in vocabulary.FIELDS else SORTS.get(thing["name"].lower(), "sentence")
        if kind not in ("icon", "link", "text", "cell") or contrast(pixels, thing["box"]) >= LEAST_CONTRAST:
            marked.append(thing)
    lines = [line for line in truth["lines"] if contrast(pixels, line["box"]) >= LEAST_CONTRAST]
    return {**truth, "lines": lines, "marked": marked}
