"""Measures sight, through `handeye see`, on pages, applications or windows that were kept out of training."""

import argparse
import json
import subprocess
import sys
from collections import Counter
from typing import Any

from common import images
from common.paths import BINARY

KINDS = ["button", "field", "select", "list", "checkbox", "radio", "tab", "slider"]
LOOKALIKES = str.maketrans("‘’“”−", "''\"\"-")
LEAST = {"held-out": {"controls found": 0.95, "characters read": 0.99}, "real-held-out": {}, "desktop-held-out": {}}
SHORT_LINE = 3


def area(box: list[float]) -> float:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def shared(one: list[float], other: list[float]) -> float:
    return area([max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])])


def overlap(one: list[float], other: list[float]) -> float:
    return shared(one, other) / max(area(one) + area(other) - shared(one, other), 1)


def covers(element: list[float], line: list[float]) -> bool:
    """An element of two lines has only a small share of its box on either."""
    across = min(element[2], line[2]) - max(element[0], line[0])
    return across > 2 and shared(element, line) > 0.5 * across * min(element[3] - element[1], line[3] - line[1])


def edits_within(wanted: str, read: str) -> int:
    """The fewest edits that turn some stretch of `read` into `wanted`, since an element may hold several lines."""
    costs = [0] * (len(read) + 1)
    for row, letter in enumerate(wanted, 1):
        above, costs = costs, [row]
        for column, other in enumerate(read, 1):
            costs.append(min(above[column] + 1, costs[-1] + 1, above[column - 1] + (letter != other)))
    return min(costs)


def tally(truth: Any, seen: list[Any], right: Counter[str], total: Counter[str]) -> None:
    def count(name: str, hits: float, of: float = 1) -> None:
        right[name] += int(hits)
        total[name] += int(of)

    controls = [element for element in seen if element["kind"] in KINDS]
    for thing in truth["marked"]:
        if thing["kind"] in KINDS and thing["whole"]:
            match = next((control for control in controls if overlap(control["box"], thing["box"]) >= 0.5), None)
            count("controls found", match is not None)
            count(f"{thing['kind']}: found as such", match is not None and match["kind"] == thing["kind"])
            if match:
                count("of those, kind right", match["kind"] == thing["kind"])
            if match and "checked" in thing:
                count("of those, state right", match["checked"] == thing["checked"])
    real = [thing["box"] for thing in truth["marked"] if thing["kind"] in KINDS] + truth["ignored"]
    for control in controls:
        count("controls reported that are real", any(overlap(control["box"], box) >= 0.5 for box in real))
    for line in truth["lines"]:
        if line["whole"]:
            over = [element for element in seen if element["text"] and covers(element["box"], line["box"])]
            read = " ".join(element["text"] for element in sorted(over, key=lambda element: element["box"][0]))
            wanted = line["text"].translate(LOOKALIKES)
            letters_right = len(wanted) - edits_within(wanted, read)
            count("lines found", bool(over))
            count("characters read, missed lines included", letters_right, len(wanted))
            if over:
                count("characters read", letters_right, len(wanted))
            if len(wanted) <= SHORT_LINE:
                count("short lines read exactly", wanted in read.split() or wanted == read)
            if over and not any(shared(line["box"], box) for box in real):
                count("bare lines put in no control", all(element["kind"] not in KINDS for element in over))
    for icon in truth["marked"]:
        # An icon in a control is reported as part of it.
        if icon.get("icon") and icon["whole"] and not any(shared(icon["box"], box) for box in real):
            over = [
                it for it in seen if it["kind"] in ("icon", "button") and shared(it["box"], icon["box"]) > 0.3 * area(icon["box"])
            ]
            names = {element["icon"] for element in over} - {None}
            count("bare icons found", bool(over))
            count("bare icons named right", icon["icon"].split(",")[0] in names)
            count("bare icons named wrongly", bool(names) and icon["icon"].split(",")[0] not in names)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Further options go to `handeye see`.")
    parser.add_argument("split", choices=LEAST)
    chosen, options = parser.parse_known_args()
    right, total = Counter[str](), Counter[str]()
    for page in images.pages(chosen.split):
        command = [str(BINARY), "see", str(page.with_suffix(".png")), "--json", *options]
        seen = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["elements"]
        tally(json.loads(page.read_text()), seen, right, total)
    for name in sorted(total, key=lambda name: ":" in name):
        print(f"{right[name] / total[name]:7.2%} of {total[name]:6}  {name}")
    short = [name for name, least in LEAST[chosen.split].items() if right[name] < least * total[name]]
    sys.exit(f"Below the target: {', '.join(short)}" if short else 0)


if __name__ == "__main__":
    main()
