"""The truth about one screenshot, in the format of pages/measure.js."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from common.images import whole_pixels

Box = list[float]
INK = 22
EDGE = 5


def meet(one: Box, other: Box) -> Box:
    return [max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])]


def area(box: Box) -> float:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def moved(box: Box, x: float, y: float) -> Box:
    return [box[0] + x, box[1] + y, box[2] + x, box[3] + y]


def grown(box: Box, x: float, y: float) -> Box:
    return [box[0] - x, box[1] - y, box[2] + x, box[3] + y]


def square(box: Box, side: float) -> Box:
    """About the box's centre."""
    return grown(box, (side - box[2] + box[0]) / 2, (side - box[3] + box[1]) / 2)


class Truth:
    """Boxes are in the screen's pixels until they are stored."""

    def __init__(self, screen: Image.Image) -> None:
        self.screen = screen
        self.lines: list[dict[str, Any]] = []
        self.marked: list[dict[str, Any]] = []
        self.ignored: list[Box] = []

    def pixels(self, box: Box) -> Any:
        return np.asarray(self.screen.crop(whole_pixels(box)), np.int16)

    def shown(self, box: Box, clip: Box) -> dict[str, Any] | None:
        """The part of a box that shows. A scrap is ignored: neither a target nor background."""
        part = meet(box, clip)
        if area(part) < 4:
            return None
        if part[3] - part[1] < min(20, 0.7 * (box[3] - box[1])) or part[2] - part[0] < 0.3 * (box[2] - box[0]):
            self.ignored.append(part)
            return None
        return {"box": part, "whole": area(part) > 0.85 * area(box) and part[2] > box[2] - 1 and part[0] < box[0] + 1}

    def line(self, text: str, left: float, right: float, baseline: float, size: float, clip: Box, **traits: bool) -> None:
        seen = self.shown([left, baseline - 0.9 * size, right, baseline + 0.25 * size], clip) if text.strip() else None
        if seen and np.ptp(self.pixels(grown(seen["box"], 0.5, 0)), axis=1).max() > INK:
            seen["whole"] &= not traits.get("vague") and "●" not in text
            states = {"hint": traits.get("hint", False), "heading": traits.get("heading", False)}
            self.lines.append({"text": text.strip(), **seen, **states, "words": []})

    def mark(self, kind: str, box: Box, clip: Box, **states: Any) -> None:
        if seen := self.shown(box, clip):
            self.marked.append({"kind": kind, **states, **seen})

    def ink(self, box: Box, ground: int = -1) -> Box | None:
        """The bounds of what differs from the box's column `ground`, apart from rules that run right through."""
        if area(box) < 16:
            return None
        pixels = self.pixels(box)
        inked = np.abs(pixels - pixels[:, [ground]]).max(axis=2) > INK
        inked[:, inked[0] & inked[-1] & (inked.mean(axis=0) > 0.95)] = False
        rows, columns = np.flatnonzero(inked.any(axis=1)), np.flatnonzero(inked.any(axis=0))
        if not len(rows):
            return None
        return moved([int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1], round(box[0]), round(box[1]))

    def mark_ink(self, kind: str, within: Box, clip: Box, ground: int = -1, **states: Any) -> None:
        """For a tick or an arrow, of which a toolkit tells only the room that it has. A theme may draw nothing there."""
        if box := self.ink(meet(within, clip), ground):
            sides = box[2] - box[0], box[3] - box[1]
            if 4 <= min(sides) and max(sides) <= 26 and max(sides) < 2.2 * min(sides):
                self.mark(kind, square(box, max(*sides, 12)), clip, **states)
            else:
                self.ignored.append(meet(within, clip))

    def mark_outlined(self, kind: str, box: Box, clip: Box, **states: Any) -> None:
        """A control that the theme draws as bare words or a bare icon is no more than those."""
        middle = (box[1] + box[3]) // 2
        sides = [[box[0] - 1, middle, box[0] + 4, middle + 1], [box[2] - 4, middle, box[2] + 1, middle + 1]]
        base = [box[0] + 6, box[3] - 4, box[0] + 7, box[3] + 1]
        edges = [np.ptp(self.pixels(strip).reshape(-1, 3), axis=0).max() > EDGE for strip in (*sides, base)]
        if sum(edges) >= 2:
            self.mark(kind, box, clip, **states)
        elif any(edges) and kind != "button":
            self.ignored.append(meet(box, clip))

    def cover(self, box: Box) -> None:
        """Forgets what lies under a popup."""
        for things in (self.lines, self.marked):
            for thing in [thing for thing in things if area(meet(thing["box"], box)) > 0]:
                things.remove(thing)
                left, top, right, bottom = thing["box"]
                around = [left, top, box[0], bottom], [box[2], top, right, bottom], [left, box[3], right, bottom]
                if thing.get("kind") == "panel" or area(meet(thing["box"], box)) < 0.1 * area(thing["box"]):
                    things.append({**thing, "whole": False})
                else:
                    self.ignored += [part for side in around if area(part := meet(side, thing["box"]))]

    def store(self, path: Path, bounds: Box) -> None:
        bounds = meet(bounds, [0, 0, *self.screen.size])

        def placed(box: Box) -> Box:
            return [round(edge, 1) for edge in moved(meet(box, bounds), -bounds[0], -bounds[1])]

        def within(things: list[dict[str, Any]]) -> list[dict[str, Any]]:
            shares = ((thing, area(meet(thing["box"], bounds)) / area(thing["box"])) for thing in things)
            return [{**it, "box": placed(it["box"]), "whole": it["whole"] and share > 0.95} for it, share in shares if share > 0]

        ignored = [placed(box) for box in self.ignored if area(meet(box, bounds))]
        self.screen.crop(whole_pixels(bounds)).save(path.with_suffix(".png"), compress_level=1)
        truth = {"lines": within(self.lines), "marked": within(self.marked), "ignored": ignored}
        path.with_suffix(".json").write_text(json.dumps(truth))
