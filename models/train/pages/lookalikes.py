"""Parts of real applications that are easily taken for something else: fields like selects, icons like ticks, panels like fields."""

from collections.abc import Callable
from html import escape

from icons.meanings import OTHER
from pages import blocks, text, vocabulary
from pages.blocks import row, several
from pages.widgets import DOWN, Widgets, meaning

SHARE = 0.36
"""How many of a dense page's blocks come from here."""
ROUND_ICONS = ["info", "help", "clock", "globe", "settings", "user", "eye", "search", "stop", "calendar", "table", "copy", "edit"]


def arrow(w: Widgets) -> str:
    return w.icon(DOWN, w.rng.randint(10, 16), False)


def adorned_field(w: Widgets) -> str:
    """A field with a picture or a spinner where a select has its arrow."""
    rng, sort = w.rng, w.rng.choice(["sentence", "date", "number", "person", "url"])
    name, width = w.name(vocabulary.FIELDS[sort]), rng.randint(90, 420)
    size = rng.randint(12, 18)
    spinner = f"width:{size}px;height:{size}px;box-sizing:border-box;border:2px {rng.choice(['solid', 'dotted'])} #888;border-left-color:#8883"
    words = rng.choice(["search", "search", "calendar", "clock", "eye", "close", "refresh", "user", "warning", "check", "more"])
    picture = w.icon(meaning(words), size, False)
    if w.chance(0.2):
        picture = f'<span style="{spinner};border-radius:50%" {w.truth("icon", icon="", target=False)}></span>'
    inside = f'<span style="position:absolute;display:flex;right:{rng.randint(3, 10)}px;opacity:{rng.uniform(0.5, 1)};color:#777">{picture}</span>'
    return row([escape(name), row([w.field(name, sort, width), inside], 0, "position:relative")], 8)


def filters(w: Widgets) -> str:
    """Fields and selects shoulder to shoulder, so that a neighbour's arrow is near."""

    def part() -> str:
        sort = w.rng.choice(blocks.SORTS)
        name, width = w.name(vocabulary.FIELDS[sort]), w.rng.randint(40, 220)
        drawn = w.select(name, sort, width // 2) if w.chance(0.45) else w.field(name, sort, width)
        return f"<span>{escape(name)}{w.rng.choice(['', ':'])}</span>{drawn}"

    def line() -> str:
        extra = w.rng.choice(["", w.button(), arrow(w), w.toggle("checkbox", "")])
        return row([*several(w, 2, 3, part), extra], w.rng.randint(1, 8), f"white-space:nowrap;margin:{w.rng.randint(1, 5)}px 0")

    return "".join(several(w, 1, 4, line))


def bare_search(w: Widgets) -> str:
    """A magnifier and a placeholder, with little or nothing drawn around them."""
    rng = w.rng
    paint = rng.choice(["", "", "background:#8882", "background:#fff3", "background:#0003", "border-bottom:1px solid #8888"])
    look = f"{paint};width:{rng.randint(150, 330)}px;padding:{rng.randint(4, 10)}px 8px;border-radius:{rng.choice([0, 0, 4])}px"
    hint = rng.choice(["Search", "Search…", "Search...", f"Search {rng.choice(vocabulary.THINGS)}s", "Filter…", "Type to search"])
    plain = "all:unset;flex:1;min-width:0;font:inherit"
    faint = f"<style>.xbare::placeholder{{color:inherit!important;opacity:{rng.uniform(0.45, 0.65)}}}</style>"
    entry = f'<input type=text class=xbare style="{plain}" placeholder="{hint}" {w.truth("entry", target=False)}>'
    parts = [w.icon(meaning("search"), target=False), entry][:: 1 if not paint or w.chance(0.7) else -1]
    truth = w.truth("field", "Search", sort="sentence")
    return f'{faint}<div style="display:flex;align-items:center;gap:8px;{look}" {truth}>{"".join(parts)}</div>'


def search_strip(w: Widgets) -> str:
    tools = several(w, 0, 3, w.icon)
    return row([bare_search(w), *tools], 12, "", "xbar" if w.chance(0.6) else "xrule")


def editor(w: Widgets) -> str:
    name = w.name(vocabulary.FIELDS["sentence"])
    return f"<div>{escape(name)}</div>{blocks.toolbar(w) * w.chance(0.6)}{w.text_area(name, w.rng.randint(350, 1100), 22)}"


def sidebar(w: Widgets) -> str:
    """Light entries on a dark ground, each with an icon."""
    rng = w.rng
    gap, padding, stacked = rng.randint(4, 14), rng.randint(3, 13), w.chance(0.15)
    weight, rule = rng.choice([400, 400, 700]), rng.choice(["", "", "border-bottom:1px solid #fff2"])

    def entry() -> str:
        picture = w.icon(meaning(rng.choice(ROUND_ICONS)) if w.chance(0.3) else None, target=False)
        more = ["<i style=flex:1></i>", w.icon(meaning(rng.choice(["right", "down", "left"])), 12, False)] * w.chance(
            0.3 * (not stacked)
        )
        lit = rng.choice(["background:#fff2", "background:#0005", "background:#27b;color:#fff"]) * w.chance(0.15)
        look = (
            f"padding:{padding}px 14px;white-space:nowrap;font-weight:{weight};{rule};{'flex-direction:column;' * stacked}{lit}"
        )
        return row([picture, w.words(w.name(vocabulary.SECTIONS)), *more], 2 if stacked else gap, look)

    ground = f"hsl({rng.randrange(360)} {rng.choice([0, 15, 30, 60])}% {rng.randint(8, 32)}%)"
    look = f"width:{rng.randint(170, 250)}px;flex:none;background:{ground};color:rgb(255 255 255/{rng.uniform(0.55, 1)})"
    content = bare_search(w) * w.chance(0.3) + "".join(several(w, 4, 11, entry))
    return f'<div style="{look};overflow:hidden" {w.truth("panel", target=False)}>{content}</div>'


def split_buttons(w: Widgets) -> str:
    def group() -> str:
        name, look = w.name(vocabulary.ACTIONS), w.style("button")

        def part(words: str, content: str, shape: str) -> str:
            truth = w.truth("button", words, disabled=False)
            return f'<button class="{look}" style="width:auto;margin:0;white-space:nowrap;{shape}" {truth}>{content}</button>'

        if w.chance(0.3):
            return w.rng.choice([w.icon(meaning("more")), part("", w.icon(meaning("more")), "")])
        first = part(name, escape(name), "border-top-right-radius:0;border-bottom-right-radius:0")
        shape = "border-top-left-radius:0;border-bottom-left-radius:0;padding-inline:6px;border-left:1px solid #0004"
        return f'<div style="display:flex">{first}{part("", arrow(w), shape)}</div>'

    return row(several(w, 1, 4, group), w.rng.randint(6, 20), "flex-wrap:wrap")


def ticks_and_icons(w: Widgets) -> str:
    """Round and square icons in the places where boxes stand, and true boxes on tinted rows."""
    tint, gap = f"hsl({w.rng.randrange(360)} 60% 55% / {w.rng.uniform(0.05, 0.35)})", w.rng.randint(1, 9)

    def line() -> str:
        name = w.name(vocabulary.TOGGLES)
        icon = w.icon(meaning(w.rng.choice(ROUND_ICONS)) if w.chance(0.8) else OTHER, target=False)
        mark = icon if w.chance(0.5) else w.toggle(w.rng.choice(["checkbox", "checkbox", "radio"]), name)
        parts = [mark, escape(name)][:: w.rng.choice([1, 1, -1])]
        return row(parts, gap, f"padding:{gap // 2}px 6px;{f'background:{tint}' * w.chance(0.6)}")

    return "".join(several(w, 3, 7, line))


def panels(w: Widgets) -> str:
    """Boxes of text, rules and progress bars, which are no fields and no sliders."""
    rng = w.rng

    def part() -> str:
        truth, words, share = w.truth("panel", target=False), escape(text.sentence(rng, 9)), rng.randint(5, 95)
        bar = f"linear-gradient(90deg,hsl({rng.randrange(360)} 55% 55%) {share}%,#8883 {share}%)"
        box = f"padding:{rng.randint(6, 14)}px;border:1px {rng.choice(['solid', 'dashed'])} #8885;background:#8881"
        return rng.choice([
            f'<div style="height:{rng.randint(3, 14)}px;width:{rng.randint(30, 95)}%;border-radius:4px;background:{bar}" {truth}></div>',
            f'<div style="border-top:{rng.choice(["1px solid #8888", "2px groove #ccc", "1px dotted", "3px solid #58b"])}" {truth}></div>',
            f'<div style="{box}" {truth}><b>{escape(text.title(rng))}</b><br>{words}{blocks.prose(w)}</div>',
            f'<div data-heading class=xrule style="font-size:1.3em" {truth}>{escape(text.title(rng))}</div>',
            f'<fieldset style="{box}" {truth}><legend style="font-size:1em">{arrow(w)} {escape(text.title(rng))}</legend></fieldset>',
        ])  # fmt: skip

    return f'<div style="display:grid;gap:{rng.randint(6, 16)}px">{"".join(several(w, 2, 4, part))}</div>'


def wiki(w: Widgets) -> str:
    def item() -> str:
        links = " | ".join(several(w, 1, 3, lambda: w.words(text.title(w.rng, 2), "link")))
        return f"<li>({links}) {text.value(w.rng, 'date')} {escape(text.sentence(w.rng, 6))}"

    items = f'<ul style="list-style:{w.rng.choice(["disc", "square", "circle"])};margin:4px 0;padding-left:2em">{"".join(several(w, 2, 5, item))}</ul>'
    return w.heading(text.title(w.rng)) + "<div class=xrule></div>" + blocks.prose(w) + items


WEIGHTS: dict[Callable[[Widgets], str], float] = {
    adorned_field: 4, filters: 3, search_strip: 2, editor: 1, sidebar: 1, split_buttons: 1.5, ticks_and_icons: 2.5, panels: 2, wiki: 1,
}  # fmt: skip


def block(w: Widgets) -> str:
    return w.rng.choices(list(WEIGHTS), list(WEIGHTS.values()))[0](w)


def mixed(w: Widgets) -> str:
    return block(w) if w.misleading and w.chance(SHARE) else blocks.block(w)
