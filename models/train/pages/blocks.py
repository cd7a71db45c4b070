"""Parts of a page, built from widgets: forms, tables, menus, dialogs and the like."""

from collections.abc import Callable
from html import escape

from icons.meanings import NAMES
from pages import pictures, text, vocabulary
from pages.widgets import Widgets, meaning

SORTS = [sort for sort, groups in vocabulary.FIELDS.items() for _ in groups]


def row(parts: list[str], gap: int = 6, look: str = "", name: str = "") -> str:
    return f'<div class="{name}" style="display:flex;align-items:center;gap:{gap}px;{look}">{"".join(parts)}</div>'


def several(w: Widgets, low: int, high: int, draw: Callable[[], str]) -> list[str]:
    return [draw() for _ in range(w.rng.randint(low, high))]


def control(w: Widgets, name: str, sort: str, width: int) -> str:
    if sort == "sentence" and w.chance(0.5):
        return w.text_area(name, width)
    if sort == "number" and w.chance(0.5):
        return row([w.slider(name, width), text.value(w.rng, sort) * w.chance(0.5)], 12)
    if sort in vocabulary.CHOICES or w.chance(0.06):
        return w.list_box(name, sort, width) if w.chance(0.2) else w.select(name, sort, width)
    extra = w.rng.choice([""] * 12 + [w.icon(), w.words(w.name(vocabulary.ACTIONS), "link")])
    return row([w.field(name, sort, w.rng.choice([width, width, width, 70, 40])), extra])


def form(w: Widgets) -> str:
    layout = w.rng.choice(["left", "left", "right", "above", "above", "hint"])
    colon, weight = w.rng.choice(["", "", ":", ":", " *"]), w.rng.choice([400, 700])
    width, gap, parts = w.rng.randint(90, w.rng.choice([250, 250, 700])), w.rng.randint(2, 12), []
    rule = f'<div class=xrule style="margin:{w.rng.randint(0, 8)}px 0"></div>' * w.chance(0.3)
    for sort in w.rng.choices(SORTS, k=w.rng.randint(2, 6)):
        name, toggle = w.name(vocabulary.FIELDS[sort]), w.chance(0.12)
        name = w.name(vocabulary.TOGGLES) if toggle else name
        label = f'<span style="font-weight:{weight}">{escape(name)}{colon}</span>'
        drawn = w.toggle("checkbox", name) if toggle else control(w, name, sort, width)
        if layout in ("left", "right"):
            parts.append(row([f'<div style="width:9em;flex:none;text-align:{layout}">{label}</div>', drawn], 8))
        elif toggle:
            parts.append(row([drawn, escape(name)]))
        else:
            parts.append(w.field(name, sort, width, name) if layout == "hint" else f"<div>{label}<div>{drawn}</div></div>")
        if w.chance(0.1):
            parts.append(f'<small style="color:{w.rng.choice(["#888", "#c22"])}">{escape(text.sentence(w.rng, 5))}</small>')
    return f'<div class="{w.style("form")}" style="display:grid;gap:{gap}px">{rule.join(parts)}{buttons(w)}</div>'


def buttons(w: Widgets) -> str:
    look = w.rng.choice(["", "", "", "min-width:7em", "flex:1"])
    parts = several(w, 1, 4, lambda: w.button("" if w.chance(0.1) else None, look))
    return row(parts, w.rng.randint(2, 12), "flex-wrap:wrap")


def toggles(w: Widgets) -> str:
    kind, gap, across = w.rng.choice(["checkbox", "radio"]), w.rng.randint(2, 9), w.chance(0.3)
    names = several(w, 2, 6, lambda: text.scramble(w.rng) if w.chance(0.2) else w.name(vocabulary.TOGGLES))
    parts = "".join(row([w.toggle(kind, name), escape(name)], gap) for name in names)
    look = "flex-wrap:wrap;column-gap:16px" if across else "flex-direction:column"
    return f'<div style="display:flex;gap:{w.rng.choice([0, 0, 2, 4, 7])}px;{look}">{parts}</div>'


def search(w: Widgets) -> str:
    hint, picture = w.rng.choice(["", "Search", "Search…", "Type to search"]), w.chance(0.5)
    if "toggles" in w.classes and w.chance(0.45):
        return w.search_bar(hint)
    field = w.field("Search", "sentence", w.rng.randint(100, 420), hint)
    if picture and w.chance(0.5):
        inside = f'<span style="margin-left:-30px">{w.icon(meaning("search"), 16, False)}</span>'
        return row([field, inside], 0)
    return row([w.icon(meaning("search"), target=False) * picture, field, w.button("Search") * (not hint or not picture)])


def table(w: Widgets) -> str:
    key = w.rng.choice(["person", "company", "code", "sentence"])
    sorts = [key, *w.rng.sample(SORTS, w.rng.randint(1, 3))]
    columns = [w.name(vocabulary.FIELDS[sort]) for sort in sorts]
    selectable, edited, linked = w.chance(0.4), w.rng.choice(["", "", "", "field", "checkbox", "select"]), w.chance(0.5)
    flag, actions = w.name(vocabulary.TOGGLES), several(w, 0, 2, lambda: w.name(vocabulary.ACTIONS))
    icons, action_kind = w.rng.sample(list(NAMES), len(actions)), w.rng.choice(["button", "link", "icon"])
    columns[-1] = flag if edited == "checkbox" else columns[-1]
    head = [w.toggle("checkbox", "")] * selectable + [w.words(column) for column in columns] + [""]
    lines = ["<tr>" + "".join(f"<th>{cell}</th>" for cell in head)]
    for _ in range(w.rng.randint(2, 7)):
        record = text.value(w.rng, key)
        cells = [w.words(record, "link" if linked else "text")]
        w.context["record"] = record
        for sort, column in zip(sorts[1:], columns[1:], strict=True):
            if column != columns[-1] or not edited:
                cells.append(f"<span {w.truth('cell', column)}>{escape(text.value(w.rng, sort))}</span>")
            elif edited == "checkbox":
                cells.append(w.toggle("checkbox", column))
            else:
                cells.append(w.field(column, sort, 70) if edited == "field" else w.select(column, sort, 60))
        drawn = {
            "button": [w.button(action) for action in actions],
            "link": [w.words(action, "link") for action in actions],
            "icon": [w.icon(icon) for icon in icons],
        }
        cells = [w.toggle("checkbox", "")] * selectable + cells + [row(drawn[action_kind], 10)]
        lines.append("<tr>" + "".join(f"<td>{cell}</td>" for cell in cells))
        del w.context["record"]
    return f'<table class="{w.style("table") or "xtable"}" style="white-space:nowrap">{"".join(lines)}</table>'


def details(w: Widgets) -> str:
    colon, lines = w.rng.choice(["", ":"]), []
    for sort in w.rng.sample(SORTS, w.rng.randint(2, 6)):
        name = w.name(vocabulary.FIELDS[sort])
        lines.append(
            f"<tr><td><b>{escape(name)}{colon}</b><td><span {w.truth('cell', name)}>{escape(text.value(w.rng, sort))}</span>"
        )
    return f"<table class=xtable>{''.join(lines)}</table>"


def prose(w: Widgets) -> str:
    def piece() -> str:
        if w.ideographic:
            return text.ideographs(w.rng) + text.ideographs(w.rng)
        if w.chance(0.35):
            return w.words(text.title(w.rng, 2), "link")
        tag = w.rng.choice(["span"] * 8 + ["b", "i", "code"])
        return f"<{tag}>{escape(text.sentence(w.rng, 8))}</{tag}>"

    return f'<div style="line-height:{w.rng.choice(["normal", 1.15, 1.3, 1.6])}">{" ".join(several(w, 2, 9, piece))}</div>'


def navigation(w: Widgets) -> str:
    kind, pictured = w.rng.choice(["link", "link", "text"]), w.chance(0.25)
    separator = w.rng.choice(["", "", "", "›", "/", "|"])

    def entry() -> str:
        return row([w.icon(target=False) * pictured, w.words(w.name(vocabulary.SECTIONS), kind)], 5)

    entries = [separator.join(several(w, 3, 7, entry))]
    return row(entries, w.rng.randint(4, 7) if separator else w.rng.randint(11, 28), "white-space:nowrap", "xbar" * w.chance(0.5))


def menu(w: Widgets) -> str:
    kind, pictured, padding = w.rng.choice(["link", "text"]), w.chance(0.45), w.rng.randint(0, 7)
    names, tree, ruled = w.rng.choice([vocabulary.SECTIONS, vocabulary.ACTIONS]), w.chance(0.25), w.chance(0.3)
    actions = several(w, 1, 2, lambda: w.name(vocabulary.ACTIONS)) if w.chance(0.25) else []

    def entry() -> str:
        name = w.name(names)
        opener = w.icon(meaning(w.rng.choice(["right", "down", "add", "minus"])), 11, False) * tree
        parts = [
            opener,
            w.icon(meaning("folder") if tree else None, target=False) * pictured,
            w.words(name, kind),
            "<i style=flex:1></i>",
        ]
        w.context["record"] = name
        parts += [w.words(action, "link") + "&ensp;" for action in actions]
        del w.context["record"]
        parts.append(w.rng.choice([""] * 8 + [f"Ctrl+{name[0]}", w.icon(meaning("right"), 11, False)]))
        look = f"padding:{padding}px 6px {padding}px {6 + tree * 14 * w.rng.randint(0, 2)}px;white-space:nowrap"
        return row(parts, 5, look, "xlit" if kind == "text" and w.chance(0.15) else "xrule" * ruled)

    return f'<div class="{"xpanel" * w.chance(0.6)}" style="max-width:{w.rng.randint(14, 26)}em">{"".join(several(w, 3, 8, entry))}</div>'


def toolbar(w: Widgets) -> str:
    size = w.rng.choice([12, 14, 16, 16, 16, 18, 20, 22, 24, 28])

    def tool() -> str:
        return w.select("", "category", 70) if w.chance(0.06) else w.icon(size=size)

    look = f"flex-wrap:wrap;opacity:{w.rng.choice([1, 1, 0.6])}"
    return row(several(w, 4, 16, tool), w.rng.randint(1, 18), look, "xbar" * w.chance(0.4))


def feed(w: Widgets) -> str:
    icons, below = w.rng.sample(list(NAMES)[:22], w.rng.randint(1, 4)), w.chance(0.5)
    size, entries = w.rng.randint(11, 20), []
    for _ in range(w.rng.randint(2, 4)):
        name = text.value(w.rng, w.rng.choice(["person", "user"]))
        title = f"<b>{w.words(name)}</b>"
        w.context["record"] = name
        tools = row(
            [w.icon(icon, size) for icon in icons], w.rng.randint(0, 6) + 14 * below, f"opacity:{w.rng.uniform(0.3, 0.9)}"
        )
        del w.context["record"]
        top = row([title, text.value(w.rng, "time") if below else tools], 8, "justify-content:space-between")
        entries.append(f'<div class=xrule style="padding:3px">{top}{escape(text.sentence(w.rng, 7))}{tools * below}</div>')
    return "".join(entries)


def pager(w: Widgets) -> str:
    names = [
        w.rng.choice(["«", "‹", "<", "Previous"]),
        *map(str, range(1, w.rng.randint(3, 9))),
        w.rng.choice(["»", "›", ">", "Next"]),
    ]
    boxed = w.chance(0.4)
    return row([w.button(name) if boxed else w.words(name, "link") for name in names], 2 if boxed else w.rng.randint(8, 18))


def keypad(w: Widgets) -> str:
    keys = w.rng.sample("0123456789+−×÷=.%C()", 12)
    look = f"min-width:0;height:{w.rng.randint(24, 52)}px;padding:0;margin:0"
    grid = f"display:grid;grid-template-columns:repeat(4,{w.rng.randint(30, 72)}px);gap:{w.rng.randint(2, 6)}px"
    return f'<div style="{grid}">{"".join(w.button(key, look) for key in keys)}</div>'


def calendar(w: Widgets) -> str:
    month = f"<b>{w.rng.choice(vocabulary.MONTHS)} {w.rng.randint(1990, 2035)}</b>"
    top = row([w.icon(meaning("left")), month, w.icon(meaning("right"))], 4, "justify-content:space-between")
    cell = w.rng.choice(["", "border:1px solid #8886;background:#8882"]) + f";padding:{w.rng.randint(1, 5)}px"
    days = [f"<b>{day}</b>" for day in "Su Mo Tu We Th Fr Sa".split()] + ["<i></i>"] * w.rng.randrange(7)
    days += [f'<div style="{cell}">{w.words(str(day))}</div>' for day in range(1, 31)]
    grid = f"display:grid;grid-template-columns:repeat(7,1fr);gap:2px;text-align:{w.rng.choice(['center', 'right'])}"
    return f'<div class=xpanel style="width:{w.rng.randint(15, 20)}em">{top}<div style="{grid}">{"".join(days)}</div></div>'


def folds(w: Widgets) -> str:
    def fold() -> str:
        name = w.name(vocabulary.SECTIONS)
        arrow = w.icon(meaning(w.rng.choice(["right", "down"])), 12, False) * w.chance(0.6)
        return f"<div class=xfold {w.truth('button', name)}>{arrow} {escape(name)}</div>"

    return "".join(several(w, 1, 4, fold))


def notice(w: Widgets) -> str:
    hue, words = w.rng.choice([0, 45, 120, 200]), w.rng.choice([*vocabulary.NOTICES, text.sentence(w.rng)])
    look = f"background:hsl({hue} 70% 90%);color:hsl({hue} 60% 22%);padding:9px;border:{w.rng.randint(0, 1)}px solid"
    return row([w.icon(target=False) * w.chance(0.5), escape(words)], 8, look)


def tiles(w: Widgets) -> str:
    """Photographs with captions, or large icons as on a desktop."""
    if w.chance(0.5):
        size = f"width:{w.rng.randint(50, 170)}px;height:{w.rng.randint(50, 120)}px"
        cards = several(
            w,
            1,
            3,
            lambda: f'<div><img src="{pictures.photograph(w.rng)}" style="{size}"><br>{w.words(text.title(w.rng), "link")}</div>',
        )
        return row(cards, 10)
    side = w.rng.choice([32, 40, 48])
    icons = several(
        w,
        2,
        5,
        lambda: f'<div style="text-align:center">{w.icon(size=side, target=False)}<br>{w.words(text.title(w.rng, 1))}</div>',
    )
    wallpaper = (
        f"background:linear-gradient(#0005,#0005),url({pictures.photograph(w.rng)}) 0/cover;color:#fff;text-shadow:0 1px 2px #000"
    )
    return row(icons, 24, "padding:14px;" + wallpaper * w.chance(0.6))


def loose(w: Widgets) -> str:
    """Unlabelled controls with no layout, as on a page that nobody styled."""
    draws: list[Callable[[], str]] = [
        lambda: w.field("", "number", w.rng.choice([30, 45, 80, 150])),
        lambda: w.toggle("radio", "") + w.toggle("radio", ""),
        lambda: w.button(text.word(w.rng)),
        lambda: w.button(look=f"height:{w.rng.randint(24, 80)}px"),
        lambda: w.toggle(w.rng.choice(["checkbox", "radio"]), ""),
        lambda: w.text_area("", w.rng.randint(80, 170)),
        lambda: w.slider("", w.rng.randint(60, 160)),
        lambda: escape(text.title(w.rng)),
    ]
    return "".join(several(w, 3, 7, lambda: w.rng.choice(draws)() + w.rng.choice(["<br>", " ", ""])))


def transfer(w: Widgets) -> str:
    """Two lists with arrows between them."""
    sort, width = w.rng.choice(list(vocabulary.CHOICES)), w.rng.randint(120, 330)
    arrows = f"<div>{w.icon(meaning('right'))}<br>{w.icon(meaning('left'))}</div>"
    return row([w.list_box("", sort, width), arrows, w.list_box("", sort, width)], 10)


def framed(w: Widgets) -> str:
    """Boxes and rules around other things, which are no fields."""
    frame = w.rng.choice(
        [
            "border:1px solid #8886",
            "border:solid #8884;border-width:1px 0",
            "background:#8881",
            "background:#8881;border:1px solid #8883",
        ]
    )
    content = w.rng.choice([search, buttons, prose, toggles, toolbar, navigation, pager, loose])(w)
    title = w.heading(w.name(vocabulary.SECTIONS)) * w.chance(0.5)
    return f'<div style="{frame};padding:{w.rng.randint(4, 16)}px;min-height:{w.rng.choice([0, 0, 90, 170])}px">{title}{content}</div>'


def dialog(w: Widgets) -> str:
    close = w.rng.choice([w.icon(meaning("close")), w.icon(meaning("close"), 12), w.words("×")])
    top = row(
        [f"<b>{escape(w.name(vocabulary.SECTIONS))}</b>", close], 20, "justify-content:space-between", "xbar" * w.chance(0.6)
    )
    return f"<div class=xpanel>{top}{w.rng.choice([form, prose])(w)}{buttons(w)}</div>"


WEIGHTS: dict[Callable[[Widgets], str], float] = {
    form: 7, table: 3.5, toggles: 3, prose: 3, menu: 2.5, navigation: 2.5, toolbar: 2, loose: 3, Widgets.tabs: 2.5,
    search: 2.5, buttons: 1.5, feed: 2, details: 1, tiles: 1.2, pager: 1, notice: 1, folds: 0.6, calendar: 0.4,
    keypad: 0.4, framed: 4, transfer: 0.7, dialog: 0.5,
}  # fmt: skip


def block(w: Widgets) -> str:
    draw = w.rng.choices(list(WEIGHTS), list(WEIGHTS.values()))[0]
    titled = draw in (form, table, toggles, menu, details, prose) and w.chance(0.45)
    return (w.heading(w.name(vocabulary.SECTIONS)) if titled else "") + draw(w)
