"""Questions about a page, each with the boxes in which a click is right. The wording is model-written."""

from functools import cache
from random import Random
from typing import Any

from grounder import near_misses
from pages import text, vocabulary

Box = list[float]
Thing = dict[str, Any]
FIELD_GROUPS = [(sort, group) for sort, groups in vocabulary.FIELDS.items() for group in groups]
GROUPS = vocabulary.ACTIONS + vocabulary.SECTIONS + vocabulary.TOGGLES + [group for _, group in FIELD_GROUPS]
INPUTS = ("field", "select", "list", "slider")
TOGGLES = ("checkbox", "radio")
NOUNS = {
    "button": ["button", "button", "option"],
    "link": ["link", "link", "button", "tab", "section", "menu", "option"],
    "text": ["menu", "option", "item", "link", "tab", "button"],
    "tab": ["tab", "tab", "section"],
    "field": ["field", "text box", "box", "input", "bar"],
    "select": ["dropdown", "list", "field", "menu"],
    "list": ["list", "box"],
    "slider": ["slider"],
    "checkbox": ["checkbox", "box", "option"],
    "radio": ["radio button", "option"],
    "icon": ["icon", "button"],
}
PLAIN_NOUNS = {"button": "button", "field": "field", "select": "dropdown", "slider": "slider", "checkbox": "checkbox", "radio": "radio button"}  # fmt: skip
PADDING = "new current main their this page option entry selected whole".split()
PROSE = "is has been gets goes comes runs stays was them it we our with from at still valid set given known".split()
SORT_WORDS = "button icon menu option bar box field tab link section filter tool".split()
WEIGHTS = {"text": 0.35, "link": 0.7, "icon": 0.6, "cell": 0.6, "field": 2, "select": 2, "list": 2, "slider": 2, "button": 1.4}


def plain(word: str) -> str:
    return word.lstrip("~").lower()


@cache
def synonyms(name: str) -> list[str]:
    found = {plain(word) for group in GROUPS if plain(name) in map(plain, group) for word in group}
    verb, _, rest = plain(name).partition(" ")
    if rest in vocabulary.OBJECTS:
        found |= {f"{other} {rest}" for other in synonyms(verb)}
    return sorted(found - {plain(name)})


def names_of(thing: Thing) -> list[str]:
    names: str = thing["icon" if "icon" in thing else "name"]
    return [name for name in names.lower().split(",") if name]


def centre(box: Box) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def holds(box: Box, point: tuple[float, float]) -> bool:
    return box[0] - 2 <= point[0] <= box[2] + 2 and box[1] - 2 <= point[1] <= box[3] + 2


def suits(want: str, thing: Thing) -> bool:
    kinds = {"enter": INPUTS, "toggle": TOGGLES, "read": ("cell", "field", "select")}
    return thing["kind"] in kinds[want] if want in kinds else thing["kind"] != "cell"


class Asker:
    def __init__(self, truth: Any, size: tuple[int, int], rng: Random) -> None:
        self.rng, self.size, self.lines = rng, size, truth["lines"]
        self.things: list[Thing] = [thing for thing in truth["marked"] if thing.get("target", True)]
        # Few labels have a near miss, so those are asked about more often.
        self.weights = [WEIGHTS.get(thing["kind"], 1) * (3 if self.near_miss(thing)[0] else 1) for thing in self.things]

    def near_miss(self, thing: Thing) -> tuple[str, str]:
        return near_misses.of(thing["name"], thing["kind"] in (*INPUTS, "cell"), self.rng)

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def window(self, box: Box) -> Box:
        """Real screens are often sparser than these pages, so most questions are about a part of one."""
        if self.chance(0.25):
            return [0, 0, *self.size]
        if self.chance(0.12):
            # Little but the thing and its label: being alone does not make it right.
            return [box[0] - self.rng.choice([10, 150]), box[1] - self.rng.choice([6, 30]), box[2] + 10, box[3] + 6]
        x, y = centre(box)
        reach = self.rng.choice([(70, 14), (140, 30), (220, 70), (260, 130), (320, 260), (450, 350)])
        return [
            x - reach[0] * self.rng.uniform(0.8, 1.3),
            y - reach[1] * self.rng.uniform(0.5, 1.5),
            x + reach[0] * self.rng.uniform(0.6, 1),
            y + reach[1] * self.rng.uniform(0.5, 1.5),
        ]

    def reworded(self, name: str) -> str:
        words, draw = name.split(), self.rng.random()
        if draw < 0.3 and synonyms(name):
            return self.rng.choice(synonyms(name))
        if draw < 0.42 and len(words) > 1 and self.chance(0.5):
            # Prose keeps one word of a label: "comes due", for Due date.
            lead = self.rng.sample(PROSE, self.rng.choice([1, 1, 2]))
            return " ".join([*lead, self.rng.choice(words)])
        if draw < 0.4 and len(words) > 1:
            return self.rng.choice([max(words, key=len), " ".join(reversed(words)), " ".join(words[:-1])])
        if draw < 0.5:
            return self.rng.choice(
                [
                    f"{name} {self.rng.choice(vocabulary.THINGS)}",
                    f"{self.rng.choice(PADDING)} {name}",
                    f"{self.rng.choice(vocabulary.THINGS)} {name}",
                ]
            )
        if draw < 0.56:
            return f"{name} {self.rng.choice(SORT_WORDS)}"
        if draw < 0.6:
            return name.removesuffix("s") if name.endswith("s") else name + "s"
        return name

    def ask(self) -> dict[str, Any]:
        thing = self.rng.choices(self.things, self.weights)[0]
        kind, within = thing["kind"], self.window(thing["box"])
        want = "read" if kind == "cell" else "enter" if kind in INPUTS else "toggle" if kind in TOGGLES else "press"
        if kind != "cell" and self.chance(0.2):
            want = "read" if kind in ("field", "select") and self.chance(0.4) else "press"
        shown = [other for other in self.things if holds(within, centre(other["box"])) and suits(want, other)]
        query: dict[str, Any] = {"want": want, "within": within, "quoted": False}
        if want == "enter" and self.chance(0.8):
            query["value"] = text.value(self.rng, thing["sort"])
        if kind in PLAIN_NOUNS and (self.chance(0.12) or not names_of(thing) and "record" not in thing):
            right = self.by_noun(query, thing, shown)
        elif names_of(thing):
            right = self.by_name(query, thing, shown)
        elif "record" in thing:
            query["record"] = thing["record"]
            query["noun"], right = (
                kind,
                [other for other in shown if other.get("record") == thing["record"] and other["kind"] == kind],
            )
        else:
            return self.ask()
        return {**query, "right": [other["box"] for other in right if not other.get("disabled") or want == "read"]}

    def by_noun(self, query: dict[str, Any], thing: Thing, shown: list[Thing]) -> list[Thing]:
        kinds = {"field": ("field", "select"), "select": ("select", "list")}.get(thing["kind"], (thing["kind"],))
        alike = sorted(
            (other for other in shown if other["kind"] in kinds),
            key=lambda other: (centre(other["box"])[1] // 10, other["box"][0]),
        )
        if query["want"] != "enter" or self.chance(0.6):
            query["noun"] = PLAIN_NOUNS[thing["kind"]]
            if len(alike) < 6 and self.chance(0.4):
                query["ordinal"] = alike.index(thing) + 1
        return [thing]

    def by_name(self, query: dict[str, Any], thing: Thing, shown: list[Thing]) -> list[Thing]:
        near_miss, kept = self.near_miss(thing) if self.chance(0.33) else ("", "")
        absent = bool(near_miss) or self.chance(0.4 if query["want"] == "enter" or len(shown) == 1 else 0.25)
        true_name = near_miss or (self.absent_name(thing) if absent else self.rng.choice(names_of(thing)))
        name = near_miss or self.reworded(true_name)
        if absent and "value" in query:
            query["value"] = text.value(
                self.rng, next((sort for sort, group in FIELD_GROUPS if true_name in map(plain, group)), "sentence")
            )
        literal, query["near_miss"] = name == true_name, bool(near_miss)
        query["name"] = thing["name"] if literal and not absent and thing["name"] and self.chance(0.6) else name
        query["quoted"] = literal and "icon" not in thing and self.chance(0.3)
        if self.chance(0.4) and thing["kind"] in NOUNS:
            query["noun"] = self.rng.choice(NOUNS[thing["kind"]])
        # Whatever bears the very words asked for is meant, before anything that only means the same.
        meanings = [[plain(name)], [true_name], [] if query["quoted"] else synonyms(true_name)]
        # A bare "Add" does for "add user", though "Add group" does not.
        meanings += [[kept, *synonyms(kept)]] if kept and not query["quoted"] else []
        matches = ([other for other in shown if set(names_of(other)) & set(words)] for words in meanings)
        right = next((found for found in matches if found), [])
        if thing in right:
            spelt = [other for other in right if other["name"] == query["name"]]
            right = spelt if thing in spelt else right
            right = [other for other in right if other["kind"] == thing["kind"]] if "noun" in query else right
        right = [other for other in right if other["kind"] not in ("text", "icon")] or right
        if not right and query["want"] == "press":
            right = self.plain_words(true_name)
        return self.narrowed(query, thing, right)

    def plain_words(self, name: str) -> list[Thing]:
        """Unmarked text that says the very words asked for is what a person would click."""
        stretches = [part for line in self.lines for part in [line, *line["words"]]]
        return [{"kind": "text", "box": part["box"]} for part in stretches if part["text"].lower().strip(":*.,") == name]

    def absent_name(self, thing: Thing) -> str:
        fields = [group for _, group in FIELD_GROUPS]
        groups = (
            fields
            if thing["kind"] in (*INPUTS, "cell")
            else vocabulary.TOGGLES
            if thing["kind"] in TOGGLES
            else vocabulary.ACTIONS + vocabulary.SECTIONS
        )
        if thing["kind"] in ("button", "link") and self.chance(0.15):
            return f"{self.rng.choice(vocabulary.VERBS)} {self.rng.choice(vocabulary.OBJECTS)}".lower()
        return text.title(self.rng, 2).lower() if self.chance(0.35) else plain(self.rng.choice(self.rng.choice(groups)))

    def narrowed(self, query: dict[str, Any], thing: Thing, right: list[Thing]) -> list[Thing]:
        """Adds the words that tell like controls apart. Without them, controls of several records are all wrong."""
        if "record" in thing and self.chance(0.85):
            if self.chance(0.3):
                query["name"], query["quoted"] = f"{query['name']} {thing['record'].lower().removesuffix('s')}", False
                return [other for other in right if other.get("record") == thing["record"]]
            query["record" if self.chance(0.7) else "place"] = thing["record"]
            return [other for other in right if other.get("record") == thing["record"]]
        if "group" in thing and self.chance(0.4):
            query["record" if self.chance(0.25) else "place"] = thing["group"]
            return [other for other in right if other.get("group") == thing["group"]]
        if self.chance(0.08):
            query["place"] = self.rng.choice(["toolbar", "sidebar", "form", "table", "top menu", "page", "dialog"])
        if len({other.get("record") for other in right} - {None}) > 1:
            return [other for other in right if "record" not in other]
        if self.chance(0.12) and thing in right:
            axis = self.rng.randrange(2)
            middle = centre(query["within"])[axis]
            beyond = centre(thing["box"])[axis] > middle
            query["side"] = [["left", "right"], ["top", "bottom"]][axis][beyond]
            return [other for other in right if (centre(other["box"])[axis] > middle) == beyond]
        return right
