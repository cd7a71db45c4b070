"""Desktop icon themes: their icons by meaning, drawn at any size."""

import io
import json
import os
import re
from functools import cache
from pathlib import Path

import gi
import numpy as np
from PIL import Image

from desktop.looks import SHARE
from icons.meanings import MEANING_OF, OTHER

gi.require_version("GdkPixbuf", "2.0")
from gi.repository import GdkPixbuf, GLib  # noqa: E402

Colour = tuple[int, int, int]
CONTEXTS = {"actions", "places", "mimetypes", "mimes", "devices", "status", "legacy", "ui", "categories", "stock", "emblems"}
SCALABLE = 99
# A name with one of these parts may look like an icon that has a meaning, so it is no safe example of having none.
NEAR_MEANINGS = {"arrow", "go", "pan", "format", "document", "edit", "media", "text", "application", "stock", "gtk", "gnome"}


@cache
def files(icon_set: str) -> dict[str, dict[str, str]]:
    """For each name, its files by their size."""
    index = SHARE / "drawn" / f"{icon_set}.json"
    if not index.exists():
        found: dict[str, dict[str, str]] = {}
        theme = icon_set.removesuffix("-symbolic")
        for folder, _, names in sorted(os.walk(SHARE / "icons" / theme)):
            parts = Path(folder).relative_to(SHARE).parts
            size = next((match[1] for part in parts if (match := re.fullmatch(r"(\d+)(x\d+)?", part))), str(SCALABLE))
            for name in names if CONTEXTS.intersection(parts) else []:
                stem, _, ending = name.rpartition(".")
                path = os.path.join(folder, name)
                if ending in ("png", "svg") and ("-symbolic" in stem) == (theme != icon_set) and os.path.exists(path):
                    found.setdefault(stem.partition("-symbolic")[0], {})[size] = os.path.realpath(path)
        index.parent.mkdir(exist_ok=True)
        index.write_text(json.dumps(found))
    stored: dict[str, dict[str, str]] = json.loads(index.read_text())
    return stored


@cache
def by_meaning(icon_set: str) -> dict[str, list[str]]:
    """Themes link many names to one picture, which keeps only the first meaning that claims it."""
    known, taken, found = files(icon_set), set[str](), dict[str, list[str]]()
    unlike = [name for name in sorted(known) if not any(part in MEANING_OF or part in NEAR_MEANINGS for part in name.split("-"))]
    for name in [name for name in MEANING_OF if name in known] + [name for name in unlike if "_" not in name]:
        if taken.isdisjoint(known[name].values()):
            taken.update(known[name].values())
            found.setdefault(MEANING_OF.get(name, OTHER), []).append(name)
    return found


def at_size(path: Path, size: int) -> Image.Image:
    """Blank if the file cannot be drawn."""
    try:
        _, stored = GdkPixbuf.Pixbuf.new_from_file_at_scale(str(path), size, size, False).save_to_bufferv("png", [], [])
    except GLib.Error:
        return Image.new("RGBA", (size, size))
    return Image.open(io.BytesIO(stored)).convert("RGBA")


@cache
def drawn(icon_set: str, name: str, size: int) -> Image.Image:
    copy = SHARE / "drawn" / icon_set / f"{name}-{size}.png"
    if not copy.exists():
        copy.parent.mkdir(exist_ok=True)
        sizes = files(icon_set)[name]
        nearest = min(sizes, key=lambda own: abs(int(own) - size) + 100 * (int(own) < size - 2))
        at_size(Path(sizes[nearest]), size).save(copy)
    return Image.open(copy).convert("RGBA")


def picture(icon_set: str, name: str, size: int, ink: Colour) -> Image.Image:
    """The icon. One that is drawn in a single grey takes the colour of the text, as toolkits give it."""
    pixels = np.array(drawn(icon_set, name, size))
    colours, solid = pixels[..., :3].astype(int), pixels[..., 3] > 60
    if solid.any():
        usual = np.median(colours[solid], axis=0)
        plain = np.abs(colours - usual).max(axis=2) < 14
        if np.ptp(usual) < 30 and plain[solid].mean() > (0.6 if usual.mean() < 110 else 0.97):
            pixels[plain, :3] = ink
    return Image.fromarray(pixels)
