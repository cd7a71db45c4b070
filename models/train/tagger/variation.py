"""Changes to an instruction that must not change how the rest of it is read."""

import re
from collections import defaultdict
from collections.abc import Iterator
from random import Random

from tagger.conventions import read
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
_WISH = re.compile(
    r"please\b|(could|can|would) you|let('s)? |.*\b(should|needs?|wants?|must|ought|ha(s|ve) to|(would|'d) like)\b|"
    r"(add|make|give|put|get|take|send|stop|order|set|create|change|move|turn|find|delete|remove|cancel|book) ",
    re.IGNORECASE,
)
# Ways to ask. They belong to the clause, so that their words do not become linking words.
_FRAMES = [
    "(I'd like|I want|I would like|we need|we'd like|I'm asking|I was told to ask) you to",
    "(you'll need to|you have to|you should|you must|you can|you'll want to|you're to|you ought to|you may as well)",
    "(I need to|I want to|I'd like to|we have to|we should|we need to|let's|I'm trying to|help me)",
    "(go ahead and|be sure to|remember to|make sure to|make sure you|try to|kindly|just|simply|also|do|don't forget to)",
    "(your task|the job|the next step|the last step|what I need you to do|all you have to do|the only thing left) is to",
    "(when you get a chance|if you would|if you don't mind|as soon as you can|when you're ready|while you're at it),",
    "(it would be great if you could|I'd appreciate it if you could|I was hoping you could|do me a favour and)",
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
_DEEDS = set("delete remove archive approve reject cancel publish duplicate restore reopen".split())
_SWAPPED_SPANS = 0.12
_RARER = {"<button>": "<label>", "<check>": "<label>", "<word>": "<label>", "<option>": "<longoption>"}


def is_order(clause: Stretch) -> bool:
    """Whether it opens with its verb, and so can open a sentence."""
    if clause.act in PROSE or not clause.parts:
        return False
    first = clause.parts[0]
    return first.role == "a" or (first.role is None and first.text.lower().split(" ")[0] in _ORDERS)


def is_goal(clause: Stretch) -> bool:
    """Whether it is background that is worded as a wish."""
    return clause.act == "info" and bool(_WISH.match(clause.text))


def recase_start(stretch: Stretch, upper: bool) -> None:
    first = stretch.parts[0]
    if first.text in ("<verb>", "<capverb>"):
        first.text = "<capverb>" if upper else "<verb>"
    elif first.role in (None, "a") and not first.text.startswith(("I ", "I'")):
        first.text = (first.text[:1].upper() if upper else first.text[:1].lower()) + first.text[1:]


class Variation:
    def __init__(self, lines: list[str]) -> None:
        corpus = "\n".join(lines)
        self.hints = re.findall(r"\(\((\{info [^{}\[\]]*\})\)\)", corpus)
        self.constraints = re.findall(r"\{keep [^{}]*\}", corpus)
        spans = defaultdict(set)
        self.asides: list[str] = []
        for line in lines:
            self.asides += _asides(line)
            for clause in read(line, Random(0)):
                for setting, part in _settings(clause):
                    spans[setting].add(part.text)
        self.spans = {setting: sorted(texts) for setting, texts in spans.items()}

    def apply(self, stretches: list[Stretch], random: Random) -> list[Stretch]:
        varied: list[Stretch] = []
        for index, stretch in enumerate(stretches):
            before = "".join(earlier.text for earlier in stretches[:index])
            after = "".join(later.text for later in stretches[index + 1 :])
            varied.append(stretch)
            if stretch.act is None:
                continue
            for setting, part in _settings(stretch):
                if random.random() < _SWAPPED_SPANS and setting in self.spans:
                    part.text = random.choice(self.spans[setting])
            _rename(stretch, random)
            _describe(stretch, random)
            if random.random() < 0.015:
                _mistype(stretch, random)
            if stretch.act in PROSE or before.count("(") > before.count(")"):
                continue
            opens_sentence = re.search(r"(^|[.!?] |\n)$", before)
            if is_order(stretch) and random.random() < (0.12 if opens_sentence else 0.015):
                _set_scene(stretch, random)
            elif is_order(stretch) and opens_sentence and random.random() < 0.08:
                _frame(stretch, random)
            if random.random() < 0.04 and not after.lstrip().startswith(("(", '"')):
                varied += self._remark(random)
            elif random.random() < 0.01:
                _interrupt(stretch, random)
        return self._surround(varied, random)

    def _surround(self, stretches: list[Stretch], random: Random) -> list[Stretch]:
        """Puts another line's background or constraint before or after the instruction."""
        if stretches[0].text[:1].isupper() and random.random() < 0.07:
            stretches = [*read(random.choice(self.asides), random), between(". "), *stretches]
        if stretches[-1].text.endswith((".", "?")) and random.random() < 0.1:
            stretches = [*stretches, between(" "), *read(random.choice(self.asides), random), between(".")]
        return stretches

    def _remark(self, random: Random) -> list[Stretch]:
        [pool] = random.choices([self.hints, ["{info <hint>}"], self.constraints], [45, 45, 10])
        [remark] = parse(random.choice(pool), random)
        recase_start(remark, upper=False)
        return [between(" ("), remark, between(")")]


def _asides(line: str) -> list[str]:
    """Its whole sentences that order nothing wherever they stand."""
    sentences = re.findall(r"(?:^|(?<=\. ))\{(?:info|keep) [A-Z(][^{}\[\]]*\}(?=\.|$)", line)
    clauses = [(sentence, parse(sentence, Random(0))[0]) for sentence in sentences]
    return [
        sentence
        for sentence, clause in clauses
        if clause.act == "keep" or not (is_goal(clause) or clause.text.split()[0].lower() in _ORDERS)
    ]


def _settings(clause: Stretch) -> Iterator[tuple[tuple[object, ...], Part]]:
    """Names and values, each with its surroundings. Another line's span with the same ones fits in its place."""
    for index, part in enumerate(clause.parts[1:], 1):
        before = clause.parts[index - 1]
        if part.role in ("t", "v", "r", "p") and before.role is None and before.text.strip():
            after = "".join(later.role or later.text for later in clause.parts[index + 1 : index + 2]).split()[:1]
            yield (clause.act, part.role, before.text.split()[-1].lower(), part.text[0].isupper(), *after), part


def _rename(clause: Stretch, random: Random) -> None:
    for part in clause.parts:
        stand_ins = _STAND_INS.get((clause.act or "", part.role or "")) or _STAND_INS.get(("", part.role or ""))
        if part.role in ("t", "v") and part.text in _RARER and random.random() < 0.15:
            part.text = _RARER[part.text]
        elif stand_ins and re.fullmatch(r"[A-Z][\w ]*", part.text) and random.random() < 0.25:
            part.text = random.choice(stand_ins)
        elif clause.act == "click" and part.role == "a" and part.text.lower() in _DEEDS and random.random() < 0.25:
            part.text = "<capverb>" if part.text[0].isupper() else "<verb>"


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


def _mistype(clause: Stretch, random: Random) -> None:
    """Drops a letter of a plain word, doubles it, or swaps it with the next."""
    plain = [part for part in clause.parts if part.role in (None, "a", "n") and "<" not in part.text]
    places = [(part, found.start()) for part in plain for found in re.finditer(r"(?<=[A-Za-z]{2})[a-z](?=[a-z]{2})", part.text)]
    if places:
        part, at = random.choice(places)
        letter, following = part.text[at], part.text[at + 1]
        part.text = part.text[:at] + random.choice([following, letter * 2 + following, following + letter]) + part.text[at + 2 :]


def _opens_upper(clause: Stretch) -> bool:
    return clause.text[0].isupper() or clause.text.startswith("<cap")


def _set_scene(clause: Stretch, random: Random) -> None:
    [scene] = parse(f"{{info {random.choice(_SCENES)}}}", random)
    if any(part.role == "p" for part in clause.parts) and any(part.role for part in scene.parts):
        return
    recase_start(scene, upper=_opens_upper(clause))
    recase_start(clause, upper=False)
    clause.parts[:0] = [*scene.parts, Part(random.choice([", ", ", ", ", ", " "]))]


def _frame(clause: Stretch, random: Random) -> None:
    [frame] = parse(random.choice(_FRAMES) + " ", random)
    recase_start(frame, upper=_opens_upper(clause))
    recase_start(clause, upper=False)
    clause.parts[:0] = frame.parts


def _interrupt(clause: Stretch, random: Random) -> None:
    """A hint in the middle of a clause stays in it, with no role."""
    pairs = enumerate(zip(clause.parts, clause.parts[1:], strict=False), 1)
    gaps = [index for index, (part, following) in pairs if part.role in ("t", "n", "r") and re.match(r" \w", following.text)]
    if gaps:
        clause.parts.insert(random.choice(gaps), Part(" (<hint>)"))
