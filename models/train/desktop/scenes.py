"""Seeded plans of windows, which either toolkit can build."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from desktop import icon_sets, looks, wording
from icons.meanings import NAMES, OTHER
from pages import text, vocabulary

USUAL_TOOLS = """file folder save print undo redo cut copy paste search replace bold italic underline align zoom sum sort left
right up home refresh delete""".split()
FILE_ICONS = "text-x-generic image-x-generic audio-x-generic package-x-generic x-office-document x-office-spreadsheet".split()
PLACE_ICONS = "folder folder user-home user-desktop user-trash drive-harddisk folder-documents folder-download computer".split()


@dataclass
class Part:
    """A widget, a container, or an item of a menu or a view."""

    kind: str
    text: str = ""
    parts: list["Part"] = field(default_factory=list)
    icon: str = ""
    size: int = 16
    """Of its icons, or the width of an input."""
    on: bool = False
    enabled: bool = True
    style: str = ""
    cells: list[str] = field(default_factory=list)
    """An item's further columns or its shortcut, or a view's headings."""


@dataclass
class Scene:
    kind: str
    title: str
    size: tuple[int, int]
    type: looks.Type
    menus: list[Part]
    toolbars: list[Part]
    body: Part
    status: list[str]


class Planner:
    def __init__(self, rng: Random, held_out: bool) -> None:
        self.rng, self.type = rng, looks.type_for(rng, held_out)
        self.named = icon_sets.by_meaning(self.type.icon_set)

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def several(self, least: int, most: int, make: Callable[[], Part]) -> list[Part]:
        return [make() for _ in range(self.rng.randint(least, most))]

    def icon(self, among: list[str] | None = None) -> str:
        if present := [name for name in among or [] if name in icon_sets.files(self.type.icon_set)]:
            return self.rng.choice(present)
        usual = [meaning for meaning in NAMES if meaning.startswith(tuple(USUAL_TOOLS))]
        meanings = [meaning for meaning in self.rng.choice([usual, usual, list(NAMES), [OTHER]]) if meaning in self.named]
        return self.rng.choice(self.named[self.rng.choice(meanings or list(self.named))][:60])

    def menu(self, title: str, depth: int = 0) -> Part:
        pictured, toggles = self.rng.choice([0, 0.6]), self.rng.choice([0.1, 0.3, 0.8])

        def entry() -> Part:
            if not depth and self.chance(0.12):
                return self.menu(wording.command(self.rng).rstrip(".…"), 1)
            kind = self.rng.choice(["checkbox", "checkbox", "radio"]) if self.chance(toggles) else "item"
            icon = self.icon() if kind == "item" and self.chance(pictured) else ""
            keys = [wording.shortcut(self.rng)] * self.chance(0.45)
            return Part(kind, wording.command(self.rng), icon=icon, on=self.chance(0.5), enabled=self.chance(0.87), cells=keys)

        groups = [[*self.several(1, 4, entry), Part("separator")] for _ in range(self.rng.randint(2, 4) if not depth else 1)]
        return Part("menu", title, [part for group in groups for part in group][:-1])

    def menu_bar(self) -> list[Part]:
        titles = ["File", "Edit", *self.rng.sample(wording.MENUS, self.rng.randint(1, 6)), "Help"]
        return [self.menu(title if self.chance(0.85) else text.title(self.rng, 1)) for title in titles]

    def toolbar(self) -> Part:
        style, size = self.rng.choice([""] * 5 + ["beside", "below"]), self.rng.choice([16, 16, 16, 22, 24, 24, 24, 32])

        def tool() -> Part:
            draw = self.rng.random()
            if draw < 0.2:
                return (
                    Part("separator") if draw < 0.13 else self.input(self.rng.choice([60, 90, 140]), ["select", "field", "spin"])
                )
            caption = wording.command(self.rng).split()[0].rstrip(".…")
            return Part("tool", caption, icon=self.icon(), size=size, on=self.chance(0.06), enabled=self.chance(0.87))

        return Part("toolbar", parts=self.several(6, 22, tool), size=size, style=style)

    def button(self) -> Part:
        caption = self.rng.choice(["OK", "Cancel", "Apply", "Close"] + [wording.phrase(self.rng, vocabulary.ACTIONS)] * 5)
        icon = self.icon() if self.chance(0.35) else ""
        return Part("button", "" if icon and self.chance(0.3) else caption, icon=icon, enabled=self.chance(0.9))

    def toggle(self, kind: str = "") -> Part:
        kind = kind or self.rng.choice(["checkbox", "checkbox", "radio"])
        return Part(kind, wording.phrase(self.rng, vocabulary.TOGGLES), on=self.chance(0.5), enabled=self.chance(0.9))

    def input(self, width: int, kinds: list[str] | None = None) -> Part:
        kind = self.rng.choice(kinds or ["field"] * 4 + ["select"] * 4 + ["spin"] * 3 + ["combo", "slider", "switch"])
        shown = text.value(self.rng, self.rng.choice(list(vocabulary.FIELDS)))[: max(width // 9, 2)].strip()
        style = self.rng.choice([""] * 7 + ["hint", "password", "search"]) if kind == "field" else ""
        if kind in ("spin", "slider"):
            shown = str(self.rng.choice([self.rng.randint(0, 12), self.rng.randint(0, 100)]))
        elif kind == "field" and self.chance(0.3):
            shown = ""
        icon = self.icon(["edit-find"]) if style == "search" else ""
        options = [text.title(self.rng, 2)[: len(shown) + 3].strip() for _ in range(self.rng.randint(2, 7))]
        return Part(
            kind, shown, icon=icon, size=width, on=self.chance(0.5), enabled=self.chance(0.93), style=style, cells=options
        )

    def form(self) -> Part:
        colon, width = ":" * self.chance(0.7), self.rng.randint(80, 240)

        def line() -> Part:
            label = wording.phrase(self.rng, self.rng.choice(list(vocabulary.FIELDS.values()))) + colon
            after = self.rng.choice([[]] * 6 + [[self.button()], [Part("label", self.rng.choice(wording.SHORT_WORDS))]])
            return Part("row", label, [self.input(width), *after])

        return Part("form", parts=self.several(2, 5, line), style=self.rng.choice(["left", "right"]))

    def toggles(self) -> Part:
        kind = self.rng.choice(["checkbox", "radio", ""])
        return Part("column", parts=self.several(2, 5, lambda: self.toggle(kind)))

    def block(self) -> Part:
        draw = self.rng.random()
        if draw < 0.72:
            content = self.form() if draw < 0.42 else self.toggles()
            heading = wording.phrase(self.rng, vocabulary.SECTIONS)
            return Part("group", heading, [content], on=self.chance(0.5)) if self.chance(0.5) else content
        return self.rng.choice([
            lambda: Part("row", parts=self.several(1, 3, self.button)),
            lambda: Part("row", parts=[self.toggle(), self.input(70)]),
            lambda: Part("row", parts=[Part("picture", icon=self.icon(), size=32), Part("label", text.sentence(self.rng, 5)[:40].strip())]),
            lambda: Part("list", parts=self.several(2, 8, lambda: Part("item", text.title(self.rng), on=self.chance(0.2)))),
            lambda: self.document("area", 4, 4),
            lambda: Part("progress", str(self.rng.randint(0, 100))),
        ])()  # fmt: skip

    def settings(self, columns: int) -> Part:
        return Part("panes", parts=[Part("column", parts=self.several(2, 4, self.block), style="padded") for _ in range(columns)])

    def tabs(self, content: Part, style: str = "", names: Callable[[], str] | None = None) -> Part:
        name = names or (lambda: wording.phrase(self.rng, vocabulary.SECTIONS))
        pictured = self.chance(0.12)
        pages = self.several(1 if style else 2, 5, lambda: Part("page", name(), icon=self.icon() if pictured else ""))
        self.rng.choice(pages).parts = [content]
        return Part("tabs", parts=pages, style=style)

    def document(self, kind: str = "document", lines: int = 22, words: int = 9) -> Part:
        def line() -> str:
            return self.rng.choice(["", text.word(self.rng), *[text.sentence(self.rng, words)] * 4])

        written = "\n".join(line() for _ in range(self.rng.randint(0, lines)))
        return Part(kind, written, style=self.rng.choice(looks.DOCUMENT_FONTS) if kind == "document" else "")

    def file(self, is_folder: bool) -> Part:
        icon = self.icon(["folder"] if is_folder else FILE_ICONS)
        return Part("item", wording.file_name(self.rng, is_folder), icon=icon, on=self.chance(0.1))

    def tree(self, columns: int, nested: bool) -> Part:
        headings = self.rng.sample(list(wording.COLUMNS), columns)
        pictured, ticked = self.chance(0.75), self.chance(0.2)

        def item(depth: int) -> Part:
            parent = nested and depth < 2 and self.chance(0.4)
            made = self.file(parent or self.chance(0.3))
            made.icon, made.parts = made.icon * pictured, self.several(1, 3, lambda: item(depth + 1)) if parent else []
            made.cells = [wording.value(self.rng, wording.COLUMNS[heading]) for heading in headings]
            made.style = self.rng.choice(["checked", "unchecked"]) * ticked
            return made

        size = self.rng.choice([16, 16, 16, 24])
        return Part("tree", parts=self.several(3, 14, lambda: item(0)), size=size, cells=["Name", *headings] if columns else [])

    def side_pane(self) -> Part:
        if self.chance(0.5):
            return self.tree(0, True)
        names = self.rng.sample(wording.PLACES, self.rng.randint(4, 11))
        places = [Part("item", name, icon=self.icon(PLACE_ICONS), on=self.chance(0.12)) for name in names]
        return Part("tree", parts=places, size=self.rng.choice([16, 16, 24]))

    def files(self) -> Part:
        items = self.several(1, 7, lambda: self.file(True)) + self.several(2, 16, lambda: self.file(False))
        icons = Part("icons", parts=items, size=self.rng.choice([32, 48, 48, 48]))
        view = icons if self.chance(0.5) else self.tree(self.rng.randint(1, 4), self.chance(0.3))
        path = Part("field", "/" + "/".join(text.word(self.rng) for _ in range(3)), size=400, style="wide")
        return Part("column", parts=[path] * self.chance(0.6) + [Part("split", parts=[self.side_pane(), view])])

    def spreadsheet(self) -> Part:
        rng = self.rng
        first_row = rng.choice([1] * 5 + [rng.randint(2, 90), rng.randint(90, 990)])
        first_column = rng.choice([0] * 4 + [rng.randint(1, 16), rng.randint(10, 50)])
        sorts = rng.choices(["number"] * 4 + ["amount", "city", "colour", "date", "user", "code"], k=rng.randint(1, 8))
        filled = rng.randint(2, 20)

        def row(index: int) -> Part:
            values = [text.value(rng, sort) if index else text.title(rng, 1) for sort in sorts if index < filled]
            return Part("item", str(first_row + index), cells=[value * self.chance(0.9) for value in values])

        letters = [wording.column_letters(first_column + index) for index in range(22)]
        sheet = Part("sheet", parts=[row(index) for index in range(45)], size=rng.randint(56, 105), cells=letters)
        address = Part(rng.choice(["field", "combo"]), f"{rng.choice(letters)}{first_row + rng.randint(0, 20)}", size=90)
        formula = Part("field", rng.choice(["", "=SUM(B2:B9)", text.value(rng, "number")]), size=300, style="wide")
        bar = Part("row", parts=[address, *self.several(0, 3, lambda: Part("picture", icon=self.icon())), formula])
        return Part("column", parts=[bar, self.tabs(sheet, "bottom", lambda: f"Sheet{rng.randint(1, 9)}")])

    def editor(self) -> Part:
        page = self.document()
        page = self.tabs(page, "closable", lambda: wording.file_name(self.rng)[-18:].strip()) if self.chance(0.7) else page
        page = Part("split", parts=[self.side_pane(), page]) if self.chance(0.35) else page
        find = Part("row", parts=[Part("label", "Find:"), self.input(160, ["field"]), self.button(), self.toggle("checkbox")])
        return Part("column", parts=[page] + [find] * self.chance(0.5))

    def dialog(self) -> Part:
        content = self.settings(self.rng.choice([1, 2, 2]))
        if self.chance(0.15):
            content = Part(
                "column", parts=[Part("label", text.sentence(self.rng, 7)), self.input(260, ["field"])], style="padded"
            )
        elif self.chance(0.6):
            content = self.tabs(content)
        elif self.chance(0.4):
            content = Part("split", parts=[self.side_pane(), content])
        return Part("column", parts=[content, Part("row", parts=self.several(1, 4, self.button), style="end")], style="padded")

    def scene(self) -> Scene:
        rng = self.rng
        kind = rng.choices(["dialog", "spreadsheet", "files", "editor", "chooser"], [7, 4, 4, 2.5, 1])[0]
        title, size = text.title(rng), (rng.randint(640, 960), rng.randint(400, 600))
        if kind == "chooser":
            return Scene(kind, title, size, self.type, [], [], Part(kind, wording.file_name(rng), on=self.chance(0.5)), [])
        if kind == "dialog":
            return Scene(kind, title, (200, 80), self.type, [], [], self.dialog(), [])
        body = {"spreadsheet": self.spreadsheet, "files": self.files, "editor": self.editor}[kind]()
        toolbars = [self.toolbar() for _ in range(rng.choice([0, 1, 1, 1, 2, 2]))]
        status = [wording.status(rng) for _ in range(rng.randint(0, 4))]
        return Scene(kind, title, size, self.type, self.menu_bar(), toolbars, body, status)
