"""Changes to an instruction that must not change how the rest of it is read."""

import re
from random import Random

from tagger.markup import Part, Stretch, between, parse

PROSE = ("keep", "info", "unclear", "cred")
_ORDERS = set(
    "click press hit tap open go navigate visit search look find locate set type enter put fill write change "
    "select choose pick tick check untick uncheck turn switch enable disable log sign submit save confirm "
    "dismiss close read tell report note copy remember paste scroll drag wait hover double-click right-click "
    "use make update filter".split()
)
_SCENES = [
    "(in|in|on|from|within|inside) the [p (<section>|<capthings>|<thing>|<tab>)] (list|list|table|page|screen|section|panel|form|view|tab|area|dialog|window)",
    "(in|in|under|from|over in|back in|while in|once in) [p (<section>|<capthings>|<tab>)]",
    "(in|on|from|using) the [p (sidebar|toolbar|header|footer|side panel|menu bar|navigation bar|table|dialog)]",
    "(on|in) (this|that|the same|the next|the current) (page|screen|window|form|app|site)",
    "(once|when|after|as soon as) (the page|it|the form|the list|everything) (has loaded|loads|opens|is ready|is up)",
    "(to begin|to start with|to finish|for a start|last of all|before anything else|while you are there|once there|from there|when that is done|as usual|this time)",
]
# What may stand in for a name that a line spells out, by act and role.
_STAND_INS = {
    ("click", "t"): ["<button>", "<section>", "<label>"],
    ("on", "t"): ["<check>", "<label>"],
    ("off", "t"): ["<check>", "<label>"],
    ("set", "t"): ["<capfield>"],
    ("read", "t"): ["<capfield>"],
    ("set", "v"): ["<option>", "<longoption>", "<item>", "<person>", "<company>"],
    ("search", "v"): ["<item>", "<person>", "<company>"],
    ("", "p"): ["<section>"],
    ("", "r"): ["<item>", "<person>", "<company>", "<code>"],
}
_RARER = {"<button>": "<label>", "<check>": "<label>", "<word>": "<label>", "<option>": "<longoption>"}


def is_order(clause: Stretch) -> bool:
    """Whether it opens with its verb, and so can open a sentence."""
    if clause.act in PROSE or not clause.parts:
        return False
    first = clause.parts[0]
    return first.role == "a" or (first.role is None and first.text.lower().split(" ")[0] in _ORDERS)


def recase_start(stretch: Stretch, upper: bool) -> None:
    first = stretch.parts[0]
    if first.role in (None, "a") and not first.text.startswith(("I ", "I'")):
        first.text = (first.text[:1].upper() if upper else first.text[:1].lower()) + first.text[1:]


class Variation:
    def __init__(self, lines: list[str]) -> None:
        corpus = "\n".join(lines)
        self.hints = re.findall(r"\(\((\{info [^{}\[\]]*\})\)\)", corpus)
        self.constraints = re.findall(r"\{keep [^{}]*\}", corpus)

    def apply(self, stretches: list[Stretch], random: Random) -> list[Stretch]:
        varied: list[Stretch] = []
        for index, stretch in enumerate(stretches):
            before = "".join(earlier.text for earlier in stretches[:index])
            after = "".join(later.text for later in stretches[index + 1 :])
            varied.append(stretch)
            if stretch.act is None:
                continue
            _rename(stretch, random)
            _describe(stretch, random)
            if stretch.act in PROSE or before.count("(") > before.count(")"):
                continue
            opens_sentence = re.search(r"(^|[.!?] |\n)$", before)
            if is_order(stretch) and random.random() < (0.12 if opens_sentence else 0.015):
                _set_scene(stretch, random)
            if random.random() < 0.04 and not after.lstrip().startswith(("(", '"')):
                varied += self._remark(random)
            elif random.random() < 0.01:
                _interrupt(stretch, random)
        return varied

    def _remark(self, random: Random) -> list[Stretch]:
        [pool] = random.choices([self.hints, ["{info <hint>}"], self.constraints], [45, 45, 10])
        [remark] = parse(random.choice(pool), random)
        recase_start(remark, upper=False)
        return [between(" ("), remark, between(")")]


def _rename(clause: Stretch, random: Random) -> None:
    for part in clause.parts:
        stand_ins = _STAND_INS.get((clause.act or "", part.role or "")) or _STAND_INS.get(("", part.role or ""))
        if part.role in ("t", "v") and part.text in _RARER and random.random() < 0.15:
            part.text = _RARER[part.text]
        elif stand_ins and re.fullmatch(r"[A-Z][\w ]*", part.text) and random.random() < 0.25:
            part.text = random.choice(stand_ins)


def _describe(clause: Stretch, random: Random) -> None:
    """An article and a word for its sort may stand about a record's name, and are no part of it."""
    for index, part in enumerate(clause.parts):
        before = clause.parts[index - 1] if index else Part("")
        is_bare = before.role is None and re.search(r"\b(for|of|to|on|from|about|[oO]pen|[fF]ind) $", before.text)
        after = clause.parts[index + 1].text if index + 1 < len(clause.parts) else ""
        is_record = part.role == "r" or (part.role == "v" and clause.act == "search")
        if is_record and is_bare and not after.startswith(("'", "’")) and random.random() < 0.12:
            part.text = random.choice(["<item>", "<capany> <any>", "<any> <any>"])
            before.text += "the "
            clause.parts[index + 1 : index + 1] = [Part(" <thing>")] * (random.random() < 0.7)
            return


def _set_scene(clause: Stretch, random: Random) -> None:
    [scene] = parse(f"{{info {random.choice(_SCENES)}}}", random)
    if any(part.role == "p" for part in clause.parts) and any(part.role for part in scene.parts):
        return
    recase_start(scene, upper=clause.text[0].isupper())
    recase_start(clause, upper=False)
    clause.parts[:0] = [*scene.parts, Part(random.choice([", ", ", ", ", ", " "]))]


def _interrupt(clause: Stretch, random: Random) -> None:
    """A hint in the middle of a clause stays in it, with no role."""
    pairs = enumerate(zip(clause.parts, clause.parts[1:], strict=False), 1)
    gaps = [index for index, (part, following) in pairs if part.role in ("t", "n", "r") and re.match(r" \w", following.text)]
    if gaps:
        clause.parts.insert(random.choice(gaps), Part(" (<hint>)"))
