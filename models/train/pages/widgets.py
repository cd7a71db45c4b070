"""Single controls, each marked with the truth about it in `data-truth`."""

import json
from html import escape
from random import Random

from icons.meanings import NAMES, OTHER
from pages import pictures, text, vocabulary

TICK = '<svg viewBox="0 0 16 16"><path d="M3 8.5l3.3 3.3L13 4.5" fill=none stroke=currentColor stroke-width=2.4 /></svg>'
MEANINGS = list(NAMES)
DOWN = next(meaning for meaning in MEANINGS if meaning.startswith("down arrow"))


def meaning(word: str) -> str:
    return next(words for words in MEANINGS if words.startswith(word))


class Widgets:
    """Draws controls in one style. `context` holds the record, group and column being drawn."""

    def __init__(self, rng: Random, classes: dict[str, str], font_size: int) -> None:
        self.rng, self.classes, self.font_size = rng, classes, font_size
        self.context: dict[str, str] = {}
        self.drawn_toggles = classes.get("toggles") == "drawn" or ("toggles" in classes and rng.random() < 0.35)
        self.ideographic = False
        self.misleading = False
        """Whether the page may hold parts that are made to be mistaken for others."""

    def truth(self, kind: str, name: str = "", **more: object) -> str:
        return f'data-truth="{escape(json.dumps({"kind": kind, "name": name, **self.context, **more}))}"'

    def style(self, *parts: str) -> str:
        return " ".join(self.rng.choice(self.classes.get(part, "").split("|")) for part in parts)

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def name(self, groups: list[list[str]]) -> str:
        if self.ideographic and self.chance(0.8):
            return text.ideographs(self.rng)
        if self.chance(0.2):
            return text.title(self.rng, 2)
        if groups is vocabulary.ACTIONS and self.chance(0.25):
            return f"{self.rng.choice(vocabulary.VERBS)} {self.rng.choice(vocabulary.OBJECTS)}"
        return self.rng.choice([word for word in self.rng.choice(groups) if not word.startswith("~")])

    def words(self, words: str, kind: str = "text") -> str:
        tag = "a href=#" if kind == "link" else "span"
        return f"<{tag} {self.truth(kind, words)}>{escape(words)}</{tag.split()[0]}>"

    def heading(self, words: str) -> str:
        self.context.pop("group", None)
        look = f"font-size:{self.rng.choice([1.05, 1.2, 1.4, 1.7, 2.2])}em;font-weight:{self.rng.choice([700, 700, 400])}"
        if "1.05em" in look or self.chance(0.25):
            markup = f'<div data-heading class=xbar style="font-weight:700">{self.words(words)}</div>'
        else:
            markup = f'<div data-heading style="{look};margin:.2em 0">{self.words(words)}</div>'
        self.context["group"] = words
        return markup

    def icon(self, words: str | None = None, size: int = 0, target: bool = True) -> str:
        if words is None:
            words = OTHER if self.chance(0.3) else self.rng.choice(MEANINGS)
        drawing = pictures.icon(self.rng, words, size or self.font_size + self.rng.randint(-1, 7))
        return f"<span class=xicon {self.truth('icon', icon=words, target=target)}>{drawing}</span>"

    def button(self, name: str | None = None, look: str = "") -> str:
        name = self.name(vocabulary.ACTIONS) if name is None else name
        disabled, picture = self.chance(0.06), ""
        if not name or self.chance(0.15):
            picture = self.icon(target=not name) + " " * bool(name)
        truth = self.truth("button", name, disabled=disabled)
        attributes = f'class="{self.style("button")}" style="width:auto;white-space:nowrap;{look}" {"disabled" * disabled}'
        return f"<button {attributes} {truth}>{picture}{escape(name)}</button>"

    def field(self, name: str, sort: str, width: int, hint: str = "") -> str:
        shown = text.value(self.rng, sort) if not hint and self.chance(0.5) else ""
        kind = sort if sort in ("password", "date", "time") and (sort == "password" or self.chance(0.4)) else "text"
        if kind in ("date", "time"):
            day = f"{self.rng.randint(1990, 2030)}-{self.rng.randint(1, 12):02}-{self.rng.randint(1, 28):02}"
            clock = f"{self.rng.randint(0, 23):02}:{self.rng.randint(0, 59):02}"
            shown, width = shown and (day if kind == "date" else clock), max(width, 13 * self.font_size)
        elif not shown and not hint and self.chance(0.2):
            hint = text.value(self.rng, sort)
        disabled = self.chance(0.04)
        ring = self.focus_ring() if self.chance(0.14) else ""
        return (
            f'<input type={kind} class="{self.style("field")}" style="width:{width}px;max-width:100%;{ring}" '
            f'value="{escape(shown)}" placeholder="{escape(hint)}" {"disabled" * disabled} '
            f"{self.truth('field', name, sort=sort, disabled=disabled)}>"
        )

    def focus_ring(self) -> str:
        colour = f"hsl({self.rng.choice([205, 215, 215, 0, self.rng.randrange(360)])} 80% 55%"
        return self.rng.choice([
            "outline:auto 1px -webkit-focus-ring-color", f"border-color:{colour});box-shadow:0 0 0 3px {colour} / .3)",
            f"border-color:{colour});box-shadow:0 0 8px {colour} / .6)", f"outline:2px solid {colour});outline-offset:{self.rng.randint(-1, 3)}px",
        ])  # fmt: skip

    def search_bar(self, hint: str) -> str:
        """A wide box that holds icons as well as its text."""
        edge = self.rng.choice(["border:0;background:#8883", "border:1px solid #8888", "border:0;box-shadow:0 1px 5px #0006"])
        look = f"display:flex;align-items:center;gap:10px;padding:{self.rng.randint(4, 13)}px 12px;margin:4px;{edge}"
        shape = (
            f"border-radius:{self.rng.choice([0, 4, 30])}px;width:{self.rng.randint(50, 92)}%;white-space:nowrap;overflow:hidden"
        )
        words = escape(self.rng.choice([hint, text.value(self.rng, "url")]))
        first = self.icon(meaning(self.rng.choice(["search", "search", "lock"])), target=False) * self.chance(0.7)
        last = "".join(self.icon(target=False) for _ in range(self.rng.randint(0, 2)))
        content = f'{first}<span style="flex:1;min-height:1.2em">{words}</span>{last}'
        return f'<div style="{look};{shape}" {self.truth("field", "Search", sort="sentence")}>{content}</div>'

    def text_area(self, name: str, width: int, most_rows: int = 7) -> str:
        rows = self.rng.randint(2, most_rows)
        lines = [text.sentence(self.rng)[: int(width / self.font_size * 1.2)] for _ in range(self.rng.choice([0, 1, rows, 9]))]
        look = f"width:{width}px;max-width:100%;height:{rows * 1.5}em;line-height:1.25;white-space:pre;overflow-x:hidden"
        look += f";{self.focus_ring()}" if self.chance(0.14) else ""
        truth, content = self.truth("field", name, sort="sentence", tall=True), escape("\n".join(lines))
        return f'<textarea class="{self.style("field")}" style="{look}" {truth}>{content}</textarea>'

    def select(self, name: str, sort: str, width: int) -> str:
        shown = escape(self.rng.choice([text.value(self.rng, sort)] * 4 + ["", "-----", "Select…"]))
        truth = self.truth("select", name, sort=sort)
        if "toggles" in self.classes and self.chance(0.3):
            look = f"display:inline-flex;justify-content:space-between;align-items:center;min-width:{width}px;gap:8px"
            arrow = pictures.icon(self.rng, DOWN, self.font_size)
            return f'<span class=f style="{look};border:1px solid #999" {truth}><span>{shown}</span>{arrow}</span>'
        look = f"width:auto;min-width:{self.rng.choice([50, width])}px;max-width:100%"
        return f'<select class="{self.style("select")}" style="{look}" {truth}><option>{shown}</select>'

    def list_box(self, name: str, sort: str, width: int) -> str:
        shown = [text.value(self.rng, sort) for _ in range(self.rng.choice([0, 3, 6, 12]))]
        options = "".join(f"<option {'selected' * self.chance(0.15)}>{escape(option)}" for option in shown)
        look = f"width:{width}px;height:{self.rng.randint(60, 230)}px;background-image:none"
        truth = self.truth("list", name, sort=sort)
        return f'<select multiple size=4 class="{self.style("select")}" style="{look}" {truth}>{options}</select>'

    def toggle(self, kind: str, name: str) -> str:
        checked = self.chance(0.42)
        truth, on = self.truth(kind, name, checked=checked), "xon" * checked
        if kind == "checkbox" and self.chance(0.12):
            return f'<span class="xswitch {on}" {truth}></span>'
        if self.drawn_toggles:
            round_one = kind == "radio"
            return f'<span class="xbox {"xdot" * round_one} {on}" {truth}>{TICK * (checked and not round_one)}</span>'
        ring = "outline:auto 1px -webkit-focus-ring-color;outline-offset:2px" if self.chance(0.1) else ""
        return f'<input type={kind} class="{self.style("toggle", kind)}" style="flex:none;{ring}" {"checked" * checked} {truth}>'

    def slider(self, name: str, width: int) -> str:
        truth, position = self.truth("slider", name, sort="number"), self.rng.choice([0, self.rng.randint(0, 92)])
        if self.chance(0.5):
            length = min(width, 110)
            upright = f"width:{length}px;rotate:-90deg;margin:{length / 2}px {12 - length / 2}px"
            look = upright if self.chance(0.2) else f"width:{width}px"
            return f'<span class=xslider style="{look}" {truth}><i style="left:{position}%"></i></span>'
        return f'<input type=range class="{self.style("slider")}" style="width:{width}px" value={position} {truth}>'

    def tabs(self) -> str:
        names = [self.name(vocabulary.SECTIONS) for _ in range(self.rng.randint(2, 5))]
        chosen = self.rng.randrange(len(names))
        strip, tab, on = (
            (self.style(p) for p in ("tabs", "tab", "active")) if "tabs" in self.classes else ("xtabs", "xtab", "xon")
        )
        closable = self.chance(0.15)
        tabs = (
            f'<div class="{tab} {on * (index == chosen)}" {self.truth("tab", name, checked=index == chosen)}>'
            f"{escape(name)}{' ' + self.icon(meaning('close'), 12, False) if closable else ''}</div>"
            for index, name in enumerate(names)
        )
        return f'<div class="{strip}" style="display:flex;flex-wrap:nowrap;white-space:nowrap">{"".join(tabs)}</div>'
