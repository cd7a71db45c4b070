"""Fills slots such as <person> with model-written words from fillers.txt, and with random ones."""

import calendar
import re
import string
from pathlib import Path
from random import Random

SLOT = re.compile(r"<([a-z]+)>")
_SYLLABLES = [
    start + vowel + end
    for start in ["", *"bcdfghjklmnprstvwz", "br", "ch", "qu", "st", "th"]
    for vowel in [*"aeiouaeiou", "ae", "ia", "y"]
    for end in ["", "", "", *"lmnrst"]
]


def _read_lists() -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    for block in Path(__file__).with_name("fillers.txt").read_text("utf-8").split("\n[")[1:]:
        name, _, entries = block.partition("]")
        lists[name] = [entry.strip() for entry in re.split(r"[|\n]", entries) if entry.strip()]
    return lists


class Slots:
    def __init__(self, dictionary: list[str]) -> None:
        self.lists = _read_lists() | {"any": dictionary}

    def fill(self, text: str, random: Random) -> str:
        return SLOT.sub(lambda slot: self._draw(slot[1], random), text)

    def _draw(self, name: str, random: Random) -> str:
        if name.startswith("cap"):
            return self._draw(name[3:], random).capitalize()
        if name in self.lists:
            entries = self.lists[name]
            # An entry that holds slots stands for many fillers, so those get a third of the draws at least.
            open_ended = [entry for entry in entries if "<" in entry] if name != "any" else []
            entry = random.choice(open_ended if open_ended and random.random() < 0.33 else entries)
            return self.fill(entry, random)
        match name:
            case "made":
                return "".join(random.choices(_SYLLABLES, k=random.choice([1, 2, 2, 3])))
            case "jumble":
                return "".join(random.choices(string.ascii_letters + string.digits, k=random.randint(2, 8)))
            case "letters":
                return "".join(random.choices(string.ascii_uppercase, k=random.randint(1, 4)))
            case "digits":
                return str(random.randrange(10 ** random.randint(2, 5)))
            case "day":
                return str(random.randint(1, 31))
            case "hour":
                return str(random.randint(1, 12))
            case "mm":
                return f"{random.randint(1, 12):02}"
            case "dd":
                return f"{random.randint(1, 31):02}"
            case "year":
                return str(random.randint(1950, 2040))
            case "month":
                return calendar.month_name[random.randint(1, 12)]
            case "mon":
                return calendar.month_abbr[random.randint(1, 12)]
            case "weekday":
                return random.choice(calendar.day_name[:])
            case "things":
                thing = self._draw("thing", random)
                return re.sub("(?<=[^aeiou])y$", "ie", thing) + ("es" if thing[-1] in "sxh" else "s")
        raise ValueError(f"unknown slot: <{name}>")
