"""Roomy pages in one style, as most applications have: a bar, perhaps a sidebar, and cards on a tinted ground."""

from html import escape

from pages import blocks, lookalikes, text, vocabulary
from pages.skins import Palette
from pages.widgets import Widgets

WIDE_INPUTS = "input:not([type=checkbox],[type=radio]),select,textarea,.xslider{width:100%!important;box-sizing:border-box}"


def panel(w: Widgets, look: str, content: str, tag: str = "div") -> str:
    """Marked, so that training looks at its edges and learns that they are no control's."""
    return f'<{tag} style="{look}" {w.truth("panel", target=False)}>{content}</{tag}>'


def bar(w: Widgets, colours: Palette) -> str:
    rng = w.rng
    paint = rng.choice([
        f"background:{colours.accent};color:#fff", f"background:hsl({rng.randrange(360)} 70% 33%);color:#fff",
        "background:#24292f;color:#eee", f"background:{colours.paper};border-bottom:1px solid {colours.line}",
    ])  # fmt: skip
    brand = f'<b style="font-size:{rng.choice([1, 1.2, 1.5])}em">{w.words(text.title(rng, 2))}</b>'
    links = blocks.several(w, 1, 5, lambda: w.words(w.name(vocabulary.SECTIONS), "link"))
    extra = rng.choice(
        ["", "", "", w.icon(), w.button(), w.field("Search", "sentence", 180, "Search"), lookalikes.bare_search(w)]
    )
    gap = "<i style=flex:1></i>"
    parts = [brand, gap, *links, extra] if w.chance(0.6) else [brand, *links, gap, extra]
    look = f"display:flex;align-items:center;gap:{rng.randint(14, 32)}px;padding:{rng.randint(8, 20)}px 28px;{paint}"
    return f"<style>header a{{color:inherit!important}}</style>{panel(w, look, ''.join(parts), 'header')}"


def sliders(w: Widgets) -> str:
    def slider() -> str:
        name = w.name(vocabulary.FIELDS["number"])
        top = blocks.row([escape(name), text.value(w.rng, "number")], 8, "justify-content:space-between")
        return f'<div style="margin:{w.rng.randint(6, 18)}px 0">{top}{w.slider(name, w.rng.randint(250, 600))}</div>'

    return "".join(blocks.several(w, 1, 4, slider))


def card(w: Widgets, colours: Palette) -> str:
    rng = w.rng
    draws = [blocks.form] * 7 + [blocks.table] * 3 + [blocks.details, blocks.prose, blocks.toggles, blocks.block, sliders]
    draws += [lookalikes.block] * 7 * w.misleading
    title = w.name(vocabulary.SECTIONS)
    heading = w.heading(title)
    content = "".join(blocks.several(w, 1, 2, lambda: f'<div style="margin-top:14px">{rng.choice(draws)(w)}</div>'))
    edge = rng.choice([f"border:1px solid {colours.line}", "border:1px solid #8883", "box-shadow:0 1px 6px #0003", "border:0"])
    look = f"background:{colours.paper};{edge};border-radius:{rng.choice([0, 4, 8, 12])}px;padding:{rng.randint(12, 40)}px"
    look += f";margin-bottom:{rng.randint(10, 30)}px;min-width:0;overflow:hidden"
    if w.chance(0.2):
        legend = f'<legend style="width:auto;margin:0 {rng.choice(["auto", "8px"])};font-size:1em">{w.words(title)}</legend>'
        return panel(w, f"{look};border:1px solid {colours.line}", legend + content, "fieldset")
    return panel(w, look, heading + content)


def application(w: Widgets, colours: Palette) -> str:
    rng = w.rng
    top, side = bar(w, colours) * w.chance(0.85), ""
    if w.chance(0.3):
        look = f"width:{rng.randint(150, 260)}px;flex:none;padding:12px;background:{rng.choice([colours.paper, colours.tint])}"
        side = panel(w, look, blocks.menu(w) + blocks.menu(w))
    elif w.misleading and w.chance(0.4):
        side = lookalikes.sidebar(w)
    cards = "".join(blocks.several(w, 1, 4, lambda: card(w, colours)))
    width = rng.choice([rng.randint(340, 720), rng.randint(600, 1100), 2000])
    stretch = f"<style>main{{{WIDE_INPUTS}}}</style>" * w.chance(0.55)
    main = f'<main style="flex:1;min-width:0;max-width:{width}px;margin:0 auto;padding:{rng.randint(14, 50)}px">{cards}</main>'
    ground = rng.choice([colours.paper, "#8881", "#8881", "#8883", "#0002"])
    return f'{top}{stretch}<div style="display:flex;min-height:100vh;background:{ground}">{side}{main}</div>'
