"""Model-written words of desktop programs."""

import string
from random import Random

from pages import text, vocabulary

MENUS = """View Insert Format Tools Go Search Data Options Settings Window Bookmarks Document Project Image Table Layer
Navigate Actions Select Play Build Sheet Text Run Tabs""".split()
COMMANDS = """New;Open…;Open Recent;Save;Save As…;Save All;Revert;Print…;Print Preview;Page Setup…;Close;Close Tab;Quit;Undo;Redo
Cut;Copy;Paste;Paste Special…;Delete;Select All;Invert Selection;Find…;Find Next;Replace…;Go to Line…;Preferences;Zoom In
Zoom Out;Normal Size;Full Screen;Toolbar;Status Bar;Side Pane;Word Wrap;Line Numbers;Sort;By Name;By Size;Ascending;Reload
New Window;New Folder…;Rename…;Move to Trash;Properties;Open With;Export…;Import…;Font…;Rows;Columns;Cells…;About;Contents
Up;Back;Home;Indent;Encoding;Language;Show Hidden;Icons;List;Compact;Duplicate;Clear;Fill;Merge;Hide""".replace("\n", ";").split(
    ";"
)
SHORT_WORDS = (
    "OK No Yes Up Go To At On Off All Add Cut Set Run New Top Tab ID X: Y: px pt mm cm in of by to or INS OVR Ln Col".split()
)
PLACES = (
    "Home Desktop Documents Downloads Music Pictures Videos Trash Recent Computer Network Templates Public bin src tmp".split()
)
COLUMNS = {"Size": "size", "Type": "category", "Modified": "date", "Owner": "user", "Time": "time", "No.": "number"}
KEYS = [*string.ascii_uppercase * 2, *"0123456789", "Delete", "Home", "Left", "Up", *(f"F{number}" for number in range(1, 13))]
ENDINGS = "txt txt pdf png jpg csv odt zip md py ogg html tar.gz".split()


def phrase(rng: Random, groups: list[list[str]]) -> str:
    draw = rng.random()
    if draw < 0.3:
        return rng.choice(SHORT_WORDS) if draw < 0.08 else text.title(rng, 2)
    return rng.choice([word for word in rng.choice(groups) if not word.startswith("~")])


def command(rng: Random) -> str:
    chosen = rng.choice(COMMANDS) if rng.random() < 0.6 else phrase(rng, vocabulary.ACTIONS)
    return chosen.replace("…", "...") if rng.random() < 0.6 else chosen


def shortcut(rng: Random) -> str:
    key = rng.choice(KEYS)
    return rng.choice(["Ctrl+"] * 4 + ["Ctrl+Shift+", "Alt+"] + [""] * 6 * (len(key) > 1)) + key


def file_name(rng: Random, is_folder: bool = False) -> str:
    words = [
        text.word(rng) if rng.random() < 0.8 else str(rng.choice([rng.randint(1, 30), rng.randint(1990, 2035)])) for _ in "abc"
    ]
    stem = rng.choice(" _-").join(words[: rng.choice([1, 1, 1, 2, 2, 3])])
    return (stem.capitalize() if rng.random() < 0.35 else stem) + ("" if is_folder else f".{rng.choice(ENDINGS)}")


def value(rng: Random, sort: str) -> str:
    if sort == "size":
        return (
            f"{rng.choice([rng.randint(0, 999), rng.randint(10, 999) / 10])} {rng.choice(['bytes', 'kB', 'KiB', 'MB', 'items'])}"
        )
    return text.value(rng, sort)


def status(rng: Random) -> str:
    number, other = rng.randint(1, 99), rng.randint(0, 40)
    usual = [f"{number} items", f"Ln {number}, Col {other}", f"Line: {number}", f"Sum = {other}", f"{number}%", "Ready", "UTF-8"]
    return rng.choice([*usual, f"Page {other} of {number}", rng.choice(SHORT_WORDS), text.title(rng, 4)])


def column_letters(number: int) -> str:
    """Counts from 0."""
    return (column_letters(number // 26 - 1) if number >= 26 else "") + string.ascii_uppercase[number % 26]
