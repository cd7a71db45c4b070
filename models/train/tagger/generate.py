"""Makes examples from the corpus: its lines as written, and new instructions from their clauses."""

import re
from pathlib import Path
from random import Random
from zlib import crc32

from tagger.markup import Example, Part, Stretch, between, label, parse
from tagger.slots import SLOT, Slots
from tagger.variation import PROSE, Variation, is_order, recase_start
from tagger.words import OPAQUE

CORPUS = Path(__file__).with_name("corpus")
LANGUAGES = "german french spanish italian portuguese dutch".split()
VOICES = (
    "office terse chatty brief entry errands lists backoffice manuals requests colleagues documents programs desks dialogs "
    "handovers walkthroughs everyday outcomes conditions workstations teams admins lookups chains utilities "
    "asides services widgets benches"
).split() + LANGUAGES
_JOINS = [", ", ", ", " and ", " and ", ", then ", " then ", " and then ", ", and ", "; "]
_STOPS = [". "] * 12 + [". Then ", ". Next, ", ". After that, ", ". Finally, ", ". Now ", ". Please ", ".\n"]
_OPENINGS = [""] * 20 + ["Please ", "First ", "Can you ", "I need you to ", "Could you please ", "Now "]
_NEGATIONS = ["do not ", "don't ", "never ", "don't ", "do NOT ", "you must not ", "no need to ", "dont "]
_QUOTES = ['""'] * 6 + ["''", "''", "“”", "‘’", "``"]


def read_corpus() -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """The lines to train on, and the twelfth of the voices' lines that is held out, both by file."""
    files: dict[str, list[str]] = {}
    held_out: dict[str, list[str]] = {name: [] for name in VOICES}
    for path in sorted(CORPUS.glob("*.txt")):
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            if not line.strip() or line.startswith("#"):
                continue
            try:
                parse(line, Random(0))
            except ValueError as error:
                raise SystemExit(f"{path}:{number}: {error}") from error
            held = path.stem in VOICES and crc32(line.encode()) % 12 == 0
            (held_out if held else files).setdefault(path.stem, []).append(line)
    return files, held_out


class Generator:
    def __init__(self, lines: list[str], slots: Slots) -> None:
        self.slots = slots
        self.lines = lines
        self.variation = Variation(lines)

    def as_written(self, line: str, number: int, vary: bool = True, english: bool = True) -> Example:
        random = Random(f"{number} {line}")
        stretches = parse(line, random)
        if vary and stretches[-1].act and random.random() < 0.5:
            stretches.append(between("."))
        if vary and random.random() < 0.6:
            recase_start(stretches[0], upper=True)
        return self._finish(self.variation.apply(stretches, random) if vary and english else stretches, random, vary)

    def recombined(self, number: int) -> Example:
        random = Random(number)
        phrases = [self._phrase(random) for _ in range(random.choice([1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 8]))]
        bullet = random.choice(["\n{}. ", "\n{}) ", "\n- ", "\n", " {}. ", " ({}) ", "\nStep {}: ", "\n* "])
        listed = len(phrases) > 1 and random.random() < 0.15
        stretches: list[Stretch] = []
        for index, phrase in enumerate(phrases):
            if listed:
                join = (random.choice([".", ""]) if index else "") + bullet.format(index + 1)
            elif index == 0:
                join = random.choice(_OPENINGS) if is_order(phrase[0]) else ""
            elif phrase[0].act == "keep" and random.random() < 0.4:
                join = random.choice([", but ", " but ", ", and ", "; ", " - "])
            elif not is_order(phrase[0]):
                join = ". "
            else:
                join = random.choice(_STOPS if stretches[-1].act in PROSE else _JOINS * 3 + _STOPS)
            recase_start(phrase[0], upper=listed or not join or join.strip() == ".")
            stretches += [between(join), *phrase]
        stretches.append(between(random.choice([".", ".", ""])))
        return self._finish(self.variation.apply(stretches, random), random, vary=True)

    def _phrase(self, random: Random) -> list[Stretch]:
        """A clause that can stand alone, with the fragments that lean on it."""
        phrases: list[list[Stretch]] = []
        gap = between("")
        for stretch in parse(random.choice(self.lines), random):
            if stretch.act is None:
                gap = stretch
                continue
            if not phrases or is_order(stretch) or re.search(r"[.!?]\s", gap.text):
                phrases.append([stretch])
            else:
                phrases[-1] += [gap, stretch]
            gap = between("")
        phrase = random.choice(phrases)
        first = phrase[0]
        if is_order(first) and first.act in ("click", "submit", "open", "set", "confirm", "key", "off"):
            if random.random() < 0.04:
                recase_start(first, upper=False)
                return [Stretch("keep", [Part(random.choice(_NEGATIONS) + first.text)])]
        return phrase

    def _finish(self, stretches: list[Stretch], random: Random, vary: bool) -> Example:
        quotes = random.choice(_QUOTES)
        quoting = random.choice([0, 0, 0, 0.3, 0.9]) if vary else 0
        unquoting = vary and random.random() < 0.2
        variables = 0.6 if vary and random.random() < 0.08 else 0
        for stretch in stretches:
            parts = stretch.parts
            for index, part in enumerate(parts):
                slot = SLOT.fullmatch(part.text)
                kind = slot[1] if slot else ""
                is_name = not kind.startswith("thing") if slot else bool(re.fullmatch(r"[A-Z][\w ]*", part.text))
                part.text = self.slots.fill(part.text, random)
                if part.role not in ("t", "v", "r", "p", "u", "w") or not vary:
                    continue
                quoted = index > 0 and parts[index - 1].text[-1:] in tuple("\"'“‘`")
                if slot and part.role != "w":
                    part.text = _recased(part.text, kind, random)
                if slot and random.random() < variables * (0.2 if part.role in "tp" else 1):
                    part.text = OPAQUE
                if quoted and unquoting and kind != "text" and index + 1 < len(parts):
                    if parts[index - 1].text[-1] == '"' == parts[index + 1].text[:1]:
                        parts[index - 1].text = parts[index - 1].text[:-1]
                        parts[index + 1].text = parts[index + 1].text[1:]
                elif not quoted and is_name and random.random() < quoting:
                    part.text = quotes[0] + part.text + quotes[1]
        if vary:
            case = random.choices(range(3), [90, 9, 1])[0]
            for stretch in stretches:
                for part in stretch.parts:
                    part.text = (part.text, part.text.lower(), part.text.upper())[case]
        return label(stretches)


def _recased(text: str, kind: str, random: Random) -> str:
    weights = [50, 0, 20, 28, 2] if kind == "field" else [84, 9, 3, 2, 2]
    return random.choices([text, text.lower(), text.title(), text.capitalize(), text.upper()], weights)[0]
