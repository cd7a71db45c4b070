"""Sheets of the desktop themes' icons, with their meanings, for the icon namer."""

import json
from random import Random

from PIL import Image

from common.paths import WORK
from desktop import icon_sets, looks
from pages.pictures import OTHER

FOLDER = WORK / "desktop-icons"
CELL, COLUMNS = 44, 28
SIZES = [16, 24, 32]
OTHERS_A_SET = 45
GROUNDS = [((246, 245, 244), (46, 52, 54)), ((255, 255, 255), (0, 0, 0)), ((218, 216, 212), (30, 30, 30))] * 2
GROUNDS += [((53, 53, 53), (238, 238, 236))]


def draw(icon_set: str) -> None:
    rng, named = Random(icon_set), dict(icon_sets.by_meaning(icon_set))
    others = named.get(OTHER, [])
    named[OTHER] = rng.sample(others, min(len(others), OTHERS_A_SET))
    cells = [(meaning, name, size) for meaning, names in named.items() for name in names for size in SIZES for _ in range(2)]
    sheet, marked = Image.new("RGB", (CELL * COLUMNS, CELL * (len(cells) // COLUMNS + 1))), []
    for index, (meaning, name, size) in enumerate(cells):
        paper, ink = rng.choice(GROUNDS)
        left, top = index % COLUMNS * CELL, index // COLUMNS * CELL
        sheet.paste(paper, (left, top, left + CELL, top + CELL))
        left, top, icon = left + (CELL - size) // 2, top + (CELL - size) // 2, icon_sets.picture(icon_set, name, size, ink)
        sheet.paste(icon, (left, top), icon)
        if icon.getbbox():
            marked.append({"kind": "icon", "icon": meaning, "box": [left, top, left + size, top + size], "whole": True})
    sheet.save(FOLDER / f"{icon_set}.png", compress_level=1)
    (FOLDER / f"{icon_set}.json").write_text(json.dumps({"lines": [], "marked": marked, "ignored": []}))


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in sorted(set(looks.ICON_SETS)):
        draw(name)
