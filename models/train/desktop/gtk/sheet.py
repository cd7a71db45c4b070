"""A spreadsheet's grid. GTK has none, so programs draw their own, as this does."""

from itertools import accumulate
from random import Random
from typing import Any

from gi.repository import Gtk, Pango, PangoCairo

from desktop.scenes import Part
from desktop.truth import Box

Shade = tuple[float, float, float]
ACCENTS: list[Shade] = [(0.21, 0.52, 0.89), (0.13, 0.45, 0.27), (0.9, 0.4, 0.2), (0.45, 0.45, 0.45), (0.1, 0.1, 0.1)]


class Sheet(Gtk.DrawingArea):
    def __init__(self, part: Part, rng: Random) -> None:
        super().__init__()
        self.part = part
        self.widths = [rng.randint(28, 52)] + [part.size if rng.random() < 0.75 else rng.randint(36, 150) for _ in part.cells]
        self.padding, self.cursor = rng.randint(0, 6), (rng.randint(1, 5), rng.randint(1, 10))
        self.themed, self.bold, self.accent = rng.random() < 0.5, rng.random() < 0.25, rng.choice(ACCENTS)
        self.grey, self.rule, self.lit = rng.uniform(0.82, 0.98), rng.uniform(0.6, 0.88), rng.random() < 0.5
        self.numbers_align = rng.choice([0.5, 0.5, 1])
        self.written: list[tuple[Any, float, float]] = []
        """Each layout that was drawn, with its position."""

    def write(self, canvas: Any, text: str, cell: Box, align: float, ink: Shade, bold: bool) -> None:
        layout = self.create_pango_layout(text)
        if bold:
            layout.set_markup(f"<b>{text}</b>")
        width, height = layout.get_pixel_size()
        if text and width < cell[2] - cell[0] - 4:
            x, y = int(cell[0] + 2 + align * (cell[2] - cell[0] - width - 5)), (cell[1] + cell[3] - height) // 2
            canvas.set_source_rgb(*ink)
            canvas.move_to(x, y)
            PangoCairo.show_layout(canvas, layout)
            self.written.append((layout, x, y))

    def fill(self, canvas: Any, box: Box, shade: Shade) -> None:
        canvas.set_source_rgb(*shade)
        canvas.rectangle(box[0], box[1], box[2] - box[0], box[3] - box[1])
        canvas.fill()

    def heading(self, canvas: Any, style: Any, text: str, cell: Box, align: float, chosen: bool) -> None:
        ink: Shade = (0.1, 0.1, 0.1)
        if self.themed:
            style.set_state(Gtk.StateFlags.ACTIVE if chosen else Gtk.StateFlags.NORMAL)
            for render in (Gtk.render_background, Gtk.render_frame):
                render(style, canvas, cell[0], cell[1], cell[2] - cell[0], cell[3] - cell[1])
            colour = style.get_color(style.get_state())
            ink = colour.red, colour.green, colour.blue
        else:
            grey = self.grey - 0.12 * chosen
            self.fill(canvas, cell, (0.6, 0.6, 0.6))
            self.fill(canvas, [*cell[:2], cell[2] - 1, cell[3] - 1], self.accent if chosen and self.lit else (grey, grey, grey))
            ink = (1, 1, 1) if chosen and self.lit else ink
        self.write(canvas, text, cell, align, ink, self.bold or chosen and not self.lit)

    def do_draw(self, canvas: Any) -> None:
        width, height, self.written = self.get_allocated_width(), self.get_allocated_height(), []
        pitch = self.create_pango_layout("0").get_size()[1] // Pango.SCALE + self.padding + 1
        across = [0, *accumulate(self.widths)]
        down = [pitch * index for index in range(min(len(self.part.parts), height // pitch) + 2)]
        button = Gtk.Button()
        style = button.get_style_context()
        Gtk.render_background(self.get_toplevel().get_style_context(), canvas, 0, 0, width, height)
        self.fill(canvas, [across[1], pitch, width, height], (1, 1, 1))
        for rule in [[x - 1, pitch, x, height] for x in across[2:]] + [[across[1], y - 1, width, y] for y in down[2:]]:
            self.fill(canvas, list(rule), (self.rule, self.rule, self.rule))
        for index, letters in enumerate(["", *self.part.cells]):
            if across[index] < width:
                self.heading(canvas, style, letters, [across[index], 0, across[index + 1], pitch], 0.5, index == self.cursor[0])
        for index, row in enumerate(self.part.parts[: len(down) - 2], 1):
            top, bottom = down[index : index + 2]
            self.heading(canvas, style, row.text, [0, top, across[1], bottom], self.numbers_align, index == self.cursor[1])
            for column, value in enumerate(row.cells, 1):
                cell: Box = [across[column], top, across[column + 1], bottom]
                self.write(canvas, value, cell, value[-1:].isdigit(), (0, 0, 0), False)
        left, top = across[self.cursor[0]] - 1, pitch * self.cursor[1] - 1
        canvas.set_source_rgb(*self.accent)
        canvas.rectangle(left, top, self.widths[self.cursor[0]], pitch)
        canvas.stroke()
        right, bottom = left + self.widths[self.cursor[0]], top + pitch
        self.fill(canvas, [right - 2, bottom - 2, right + 3, bottom + 3], self.accent)
