"""Zim (GTK), a desktop wiki, as the notebook of a theatre company; the wording of the tasks is model-written."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from random import Random

import kit

from suites._screen import Move, Screen, offer

TOPICS = "Auditions Catering Costumes Lighting Makeup Posters Props Rehearsals Scenery Sound Tickets Transport".split()
TOWNS = "Alnwick Bakewell Cromer Devizes Hexham Ludlow Malvern Ripon Tenby".split()
PEOPLE = "Agnes Bashir Corinne Dougal Esther Fintan Gwen Idris".split()
JOBS = [
    "Book the van",
    "Order the programmes",
    "Return the wigs",
    "Test the smoke machine",
    "Paint the backdrop",
    "Ring the caretaker",
]
HEADER = "Content-Type: text/x-zim-wiki\nWiki-Format: zim 0.6\n\n====== {} ======\n{}\n"


def plain(text: str) -> list[str]:
    """The lines of a page without its header, date, blank lines and final full stops."""
    lines = [line.strip().removesuffix(".") for line in text.splitlines()]
    return [
        line for line in lines if line and not line.startswith(("Content-Type:", "Wiki-Format:", "Creation-Date:", "Created "))
    ]


class Notebook:
    """Newly drawn pages, open in the program, and the text that they are expected to end with."""

    def __init__(self, screen: Screen, rng: Random) -> None:
        self.screen, self.folder = screen, screen.home / "Company"
        self.unused, *self.topics = rng.sample(TOPICS, 9)
        self.jobs, self.seats = rng.sample(JOBS, 5), dict(zip(rng.sample(TOWNS, 6), rng.sample(range(120, 900), 6), strict=True))
        self.pages = {
            topic: f"{rng.choice(PEOPLE)} is in charge.\nThe budget is {rng.randint(50, 99)} pounds." for topic in self.topics
        }
        self.pages |= {"Home": "Notes for the spring tour.", "Checklist": "\n".join(f"[ ] {job}" for job in self.jobs)}
        self.pages["Venues"] = "One page for each town."
        for town, seats in self.seats.items():
            self.pages[f"Venues/{town}"] = f"Ask for {rng.choice(PEOPLE)} at the stage door.\nNumber of seats: {seats}"
        for name in self.pages:
            screen.put(f"Company/{name}.txt", self.source(name))
        screen.put("Company/notebook.zim", "[Notebook]\nversion=0.4\nname=Company\nhome=Home\n")
        screen.show("Company", "zim", "--standalone", self.folder)

    def source(self, name: str) -> str:
        return HEADER.format(name.split("/")[-1], self.pages[name])

    def trial(
        self, steps: str, goal: str, moves: list[Move], also: Callable[[], bool] = lambda: True, answer: object = None
    ) -> kit.Trial:
        def holds() -> bool:
            files = {str(path.relative_to(self.folder))[:-4].replace("_", " "): path for path in self.folder.rglob("*.txt")}
            stored = {name: plain(path.read_text()) for name, path in files.items()}
            return stored == {name: plain(self.source(name)) for name in self.pages} and also()

        return self.screen.trial(steps, goal, holds, moves, answer, grace=17)  # Zim saves by itself every 15 seconds.


def jump(page: str) -> list[Move]:
    return ["<ctrl+j>", page, "<Return>"]


def new_page(book: Notebook, rng: Random) -> kit.Trial:
    name, text = book.unused, f"{rng.choice(PEOPLE)} needs {rng.randint(2, 9)} volunteers for this"
    book.pages[name] = text
    steps = [
        f'Choose File > New Page, enter "{name}" as the Page Name and click OK. Type "{text}" on the empty line below the date, and '
        "save with Ctrl+S.",
        f"1. Press Ctrl+N.\n2. Page Name: {name}\n3. Click OK.\n4. At the end of the new page, write: {text}\n5. File > Save.",
        f"We have nowhere for notes on {name.lower()} yet. Make a new page (File menu) called '{name}', leave the heading and date that "
        f"it starts with, and put '{text}' underneath. Then save it, please.",
    ]
    goal = f'The notebook should have a new top-level page "{name}" that says "{text}" under its heading.'
    return book.trial(rng.choice(steps), goal, ["<ctrl+n>", name, "<Return>", "<ctrl+End>", text, "<ctrl+s>"])


def tick_jobs(book: Notebook, rng: Random) -> kit.Trial:
    first, second = done = rng.sample(book.jobs, 2)
    book.pages["Checklist"] = "\n".join(f"[{'*' if job in done else ' '}] {job}" for job in book.jobs)
    steps = [
        f'Click Checklist in the Index on the left. Click the checkbox in front of "{first}" once, and that in front of "{second}" '
        "once. Save with Ctrl+S.",
        f"1. Open the page Checklist.\n2. Tick {first}.\n3. Tick {second}.\n4. Choose File > Save.",
        f"Good news: '{first}' and '{second}' are both done. Tick them off on the Checklist page and save. One click on each box is "
        "enough; a second one turns the tick into a cross.",
    ]
    moves: list[Move] = [*jump("Checklist"), *((221, 193 + 23 * book.jobs.index(job)) for job in done), "<ctrl+s>"]
    return book.trial(rng.choice(steps), f'On the Checklist page, "{first}" and "{second}" should be ticked.', moves)


def delete_page(book: Notebook, rng: Random) -> kit.Trial:
    name = book.topics[0]
    del book.pages[name]
    steps = [
        f"Click {name} in the Index, choose File > Delete Page and confirm with OK.",
        f'1. Open the page "{name}".\n2. Open the File menu and pick Delete Page.\n3. In the Trash Page dialog, click OK.',
        f"The theatres are handling {name.lower()} themselves this year, so our {name} page can go. Open it from the list on the left "
        "and delete it through the File menu. It asks before it moves the page to the trash; that's OK.",
    ]
    return book.trial(rng.choice(steps), f'The page "{name}" should be deleted.', [*jump(name), (20, 58), (70, 413), (792, 563)])


def change_preferences(book: Notebook, rng: Random) -> kit.Trial:
    options = [
        ("recursive_checklist", "Checking a checkbox also changes any sub-items", 497),
        ("auto_reformat", "Reformat wiki markup on the fly", 524),
        ("autolink_files", "Automatically turn file paths into links", 346),
        ("autolink_camelcase", 'Automatically turn "CamelCase" words into links', 238),
    ]
    (key_on, on, y_on), (key_off, off, y_off) = rng.choice(options[:2]), rng.choice(options[2:])
    switches = dict.fromkeys(
        "show_edit_bar read_only_cursor recursive_checklist auto_reformat toggle_on_ctrlspace".split(), False
    )
    switches |= {f"autolink_{kind}": True for kind in ("camelcase", "page", "anchor", "interwiki", "files")}
    switches |= dict.fromkeys(
        "autoselect unindent_on_backspace cycle_checkbox_type recursive_indentlist follow_on_enter".split(), True
    )
    wanted = {f"{key}={value}" for key, value in (switches | {key_on: True, key_off: False}).items()}
    file = book.screen.home / ".config/zim/preferences.conf"
    steps = [
        f"Open Edit > Preferences and click the Editing tab. Tick '{on}', untick '{off}' and click OK.",
        f"1. Edit > Preferences\n2. Go to Editing.\n3. Switch on: {on}\n4. Switch off: {off}\n5. OK",
        f"I keep getting links that I never asked for. In the preferences, at the bottom of the Edit menu, clear '{off}' on the Editing "
        f"tab. While you're there, enable '{on}' as well, and confirm.",
    ]
    goal = f"Zim should have the option '{on}' on and the option '{off}' off."
    moves: list[Move] = ["<alt+e>", "<Up Return>", (468, 198), (353, y_on), (353, y_off), (902, 640)]
    return book.trial(rng.choice(steps), goal, moves, lambda: file.exists() and wanted <= {*file.read_text().split()})


def look_up_seats(book: Notebook, rng: Random) -> kit.Trial:
    town = rng.choice(list(book.seats))
    steps = [
        f"In the Index, expand Venues with the small arrow and click {town}. Tell me the number of seats given on that page.",
        f"1. Press Ctrl+J.\n2. Enter Venues:{town} and press Enter.\n3. Report the number of seats.",
        f"I'm about to order the tickets for {town}. How many seats does the hall have? Each town has its own page, tucked under Venues "
        "in the list on the left.",
    ]
    moves: list[Move] = [*jump(f"Venues:{town}"), "<ctrl+End Left ctrl+shift+Left ctrl+c>"]
    return book.trial(rng.choice(steps), f"Tell me how many seats the venue in {town} has.", moves, answer=book.seats[town])


def rename_and_add_line(book: Notebook, rng: Random) -> kit.Trial:
    old, other = book.topics[:2]
    new, text = f"{old} {rng.choice(['archive', 'plan', 'ideas'])}", f"Next meeting is in room {rng.randint(11, 48)}"
    book.pages[new] = book.pages.pop(old)
    book.pages[other] += f"\n{text}"
    steps = [
        f'Open the page {old}, choose File > "Rename or Move Page", change the Name to "{new}" and click OK. Then open the page {other}, '
        f'add "{text}" as a new line at the end and press Ctrl+S.',
        f"1. Click {old} in the Index.\n2. Press F2, enter {new} as the name and click OK.\n3. Click {other} in the Index.\n"
        f"4. Below its last line, type: {text}\n5. Save.",
        f"Two things from last night. The {old} page should be called '{new}' from now on (renaming is in the File menu; let it update "
        f"the heading). And at the bottom of the {other} page, add the line '{text}' so that people know where to go, then save.",
    ]
    goal = f'The page "{old}" and its heading should be renamed "{new}", and the page "{other}" should end with a new line, "{text}".'
    return book.trial(
        rng.choice(steps), goal, [*jump(old), "<F2>", new, (732, 503), *jump(other), "<ctrl+End>", text, "<ctrl+s>"]
    )


def start(workdir: Path) -> AbstractContextManager[kit.Tasks]:
    tasks = [new_page, tick_jobs, delete_page, change_preferences, look_up_seats, rename_and_add_line]
    return offer(workdir, Notebook, tasks, "zim", "adwaita-icon-theme", "librsvg2-common")
