"""Whole pages."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from pages import application, blocks, lookalikes, skins
from pages.widgets import Widgets

BASE = """
html,body{margin:0!important;padding:0!important;max-width:none!important;overflow:hidden}
*{transition:none!important;animation:none!important}table{table-layout:auto!important}
.xicon{display:inline-flex;vertical-align:middle;flex:none}.xicon *{max-width:none}
"""
SIZES = [9, 10, 10, 11, 11, 12, 12, 12, 13, 13, 13, 14, 14, 14, 15, 16, 16, 18]
ROOMY_SHARE = 0.5
Draw = Callable[[Widgets, skins.Palette], str]
PLAIN_CLASSES = {"button": "b0|b0|b1", "field": "f", "select": "f", "toggles": "any"}


@dataclass
class Page:
    sheet: str
    """The framework's style sheet among the packages, if there is one."""
    body: str


class Composer:
    def __init__(self, rng: Random, framework: skins.Framework | None, held_out: bool) -> None:
        self.rng, self.framework, self.held_out = rng, framework, held_out
        self.colours = skins.palette(rng)
        self.ideographic = not held_out and rng.random() < 0.06
        self.parts = 0

    def font(self) -> str:
        if self.held_out:
            return self.rng.choice(skins.HELD_OUT_FONTS)
        return self.rng.choice(self.rng.choice([skins.WEB_FONTS, skins.SYSTEM_FONTS]))

    def part(self, look: str, draw: Draw = lambda w, _: lookalikes.mixed(w), size: int = 0, cover: bool = False) -> str:
        """One block. Without a framework each has its own style, so that a screenshot holds many."""
        rng, size = self.rng, size or self.rng.choice(SIZES)
        self.parts += 1
        colours = self.colours if self.framework or rng.random() < 0.6 else skins.palette(rng)
        native = not self.framework and rng.random() < 0.3
        css = f"font:{rng.choice([400] * 12 + [300])} {size}px '{self.font()}';overflow:hidden;{look};"
        if self.framework:
            classes = self.framework.classes
        else:
            classes = {} if native else PLAIN_CLASSES
            underline = rng.choice(["none", "underline"])
            css += f"background:{colours.paper};color:{colours.ink};a{{color:{colours.link};text-decoration:{underline}}}"
            css += "" if native else f"accent-color:{rng.choice(['auto', colours.accent])};" + skins.random_controls(rng, colours)
        if not native or rng.random() < 0.4:
            css += "input,button,select,textarea,table{font-family:inherit!important}"
        if native and rng.random() < 0.4:
            css += "input,button,select,textarea{font-size:1em}"
        widgets = Widgets(rng, classes, size)
        widgets.ideographic, widgets.misleading = self.ideographic, not self.held_out
        content = draw(widgets, colours)
        style = f"<style>#p{self.parts}{{{css}{skins.random_parts(rng, colours)}}}</style>"
        return f"{style}<div id=p{self.parts} {'data-cover' * cover}>{content}</div>"

    def body(self, width: int, height: int) -> str:
        rng = self.rng
        if rng.random() < ROOMY_SHARE:
            if self.framework:
                self.colours.paper, self.colours.tint, self.colours.ink = "#8880", "#8882", "currentColor"
            return self.part("height:100vh;line-height:1.4", application.application, rng.randint(13, 17))
        count, spacing = rng.choice([1, 2, 2, 3, 3] if width > 900 else [1, 2, 2]), rng.choice([4, 8, 14, 30])
        columns = (
            f'<div style="flex:{rng.uniform(1, 1.5)};min-width:0">'
            + "".join(self.part(f"padding:{spacing}px") for _ in range(rng.choice([3] + [height // 90] * 6)))
            + "</div>"
            for _ in range(count)
        )
        paper = "" if self.framework else f"background:{self.colours.paper}"
        markup = f'<div style="display:flex;height:100vh;{paper}">{"".join(columns)}</div>'
        if rng.random() < 0.25:
            markup += '<div style="position:fixed;inset:0;z-index:50;background:#0005"></div>' * (rng.random() < 0.3)
            place = f"left:{rng.randrange(width - 300)}px;top:{rng.randrange(height - 250)}px;max-width:380px"
            look = f"position:fixed;z-index:99;{place};box-shadow:0 3px 12px #0006;background:#fff"
            markup += self.part(look, lambda w, _: rng.choice([blocks.dialog, blocks.menu])(w), cover=True)
        return markup


def page(seed: int, held_out: bool, width: int, height: int) -> Page:
    # Pages come in runs of one framework, since loading a style sheet costs more than drawing.
    run = Random(f"run {seed // 5}")
    framework = run.choice(skins.HELD_OUT_FRAMEWORKS if held_out else [*skins.FRAMEWORKS, *[None] * 22])
    body = Composer(Random(seed), framework, held_out).body(width, height)
    return Page(run.choice(framework.sheets) if framework else "", body)
