"""GTK 3 widgets for the parts of a scene."""

from random import Random
from typing import Any

from gi.repository import GdkPixbuf, GLib, Gtk, Pango

from desktop import icon_sets
from desktop.gtk.sheet import Sheet
from desktop.scenes import Part

TOOLBAR_STYLES = {"": Gtk.ToolbarStyle.ICONS, "beside": Gtk.ToolbarStyle.BOTH_HORIZ, "below": Gtk.ToolbarStyle.BOTH}
GROWING = {"tabs", "split", "panes", "tree", "icons", "sheet", "document"}


class Builder:
    """Each kind of part has a method of its name. A widget's own name tells desktop/gtk/measure.py what GTK cannot."""

    def __init__(self, rng: Random, icon_set: str, ink: icon_sets.Colour) -> None:
        self.rng, self.icon_set, self.ink = rng, icon_set, ink
        self.gap = rng.choice([2, 4, 6, 6, 10])

    def build(self, part: Part) -> Any:
        widget = getattr(self, f"a_{part.kind}")(part)
        widget.set_sensitive(part.enabled)
        return widget

    def pixbuf(self, name: str, size: int) -> Any:
        if not name:
            return None
        pixels = GLib.Bytes(icon_sets.picture(self.icon_set, name, size, self.ink).tobytes())
        return GdkPixbuf.Pixbuf.new_from_bytes(pixels, GdkPixbuf.Colorspace.RGB, True, 8, size, size, 4 * size)

    def a_picture(self, part: Part) -> Any:
        return Gtk.Image(pixbuf=self.pixbuf(part.icon, part.size), name=f"icon:{icon_sets.MEANING_OF.get(part.icon, '')}")

    def a_label(self, part: Part) -> Any:
        return Gtk.Label(label=part.text, xalign=0)

    def a_row(self, part: Part) -> Any:
        box = Gtk.Box(spacing=self.gap + 2, halign=Gtk.Align.END if part.style == "end" else Gtk.Align.FILL)
        for child in part.parts:
            widget, wide = self.build(child), child.style == "wide" or bool(part.text) and child is part.parts[0]
            widget.set_valign(Gtk.Align.CENTER)
            if part.style == "end":
                widget.set_size_request(85, -1)
            box.pack_start(widget, wide and child.kind != "switch", True, 0)
        return box

    def a_column(self, part: Part) -> Any:
        box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=self.gap, border_width=8 * (part.style == "padded"))
        for child in part.parts:
            box.pack_start(self.build(child), child.kind in GROWING, True, 0)
        return box

    def a_panes(self, part: Part) -> Any:
        box = Gtk.Box()
        for child in part.parts:
            box.pack_start(self.build(child), True, True, 0)
        return box

    def a_split(self, part: Part) -> Any:
        paned = Gtk.Paned(position=self.rng.randint(140, 220))
        paned.pack1(self.build(part.parts[0]), False, False)
        paned.pack2(self.build(part.parts[1]), True, False)
        return paned

    def a_form(self, part: Part) -> Any:
        grid = Gtk.Grid(row_spacing=self.gap, column_spacing=10)
        for index, line in enumerate(part.parts):
            grid.attach(Gtk.Label(label=line.text, xalign=part.style == "right"), 0, index, 1, 1)
            grid.attach(row := self.build(line), 1, index, 1, 1)
            row.set_hexpand(part.style == "left")
        return grid

    def a_group(self, part: Part) -> Any:
        label = Gtk.Label(label=part.text)
        if part.on:
            label.set_markup(f"<b>{GLib.markup_escape_text(part.text)}</b>")
            label.set_name("heading")
        frame = Gtk.Frame(label_widget=label, shadow_type=Gtk.ShadowType.NONE if part.on else Gtk.ShadowType.ETCHED_IN)
        frame.add(content := self.build(part.parts[0]))
        content.set_border_width(8)
        return frame

    def a_tabs(self, part: Part) -> Any:
        book = Gtk.Notebook(tab_pos=Gtk.PositionType.BOTTOM if part.style == "bottom" else Gtk.PositionType.TOP)
        for page in part.parts:
            tab = Gtk.Box(spacing=4)
            if page.icon:
                tab.add(self.a_picture(page))
            tab.pack_start(Gtk.Label(label=page.text), True, True, 0)
            if part.style == "closable":
                cross = Gtk.Image(icon_name="window-close-symbolic", icon_size=Gtk.IconSize.MENU)
                tab.add(Gtk.Button(image=cross, relief=Gtk.ReliefStyle.NONE))
            tab.show_all()
            content = self.build(page.parts[0]) if page.parts else Gtk.Box()
            content.show()
            index = book.append_page(content, tab)
            if page.parts:
                book.set_current_page(index)
        return book

    def a_button(self, part: Part) -> Any:
        button = Gtk.Button(label=part.text or None, always_show_image=True)
        if part.icon:
            button.set_image(self.a_picture(part))
        if self.rng.random() < 0.1:
            button.get_style_context().add_class(self.rng.choice(["suggested-action", "destructive-action"]))
        return button

    def a_checkbox(self, part: Part) -> Any:
        return Gtk.CheckButton(label=part.text, active=part.on)

    def a_radio(self, part: Part) -> Any:
        button = Gtk.RadioButton(label=part.text)
        button.rival = Gtk.RadioButton(group=button)
        (button if part.on else button.rival).set_active(True)
        return button

    def a_switch(self, part: Part) -> Any:
        return Gtk.Switch(active=part.on)

    def a_field(self, part: Part) -> Any:
        entry = Gtk.Entry(width_chars=part.size // 9, visibility=part.style != "password")
        (entry.set_placeholder_text if part.style == "hint" else entry.set_text)(part.text)
        entry.set_icon_from_pixbuf(Gtk.EntryIconPosition.PRIMARY, self.pixbuf(part.icon, 16))
        return entry

    def a_select(self, part: Part) -> Any:
        combo = Gtk.ComboBoxText.new_with_entry() if part.kind == "combo" else Gtk.ComboBoxText()
        for option in (part.text, *part.cells):
            combo.append_text(option)
        combo.set_active(0)
        if part.kind == "combo":
            combo.get_child().set_width_chars(part.size // 9)
        return combo

    a_combo = a_select

    def a_spin(self, part: Part) -> Any:
        spin = Gtk.SpinButton.new_with_range(0, 999, 1)
        spin.set_digits(self.rng.choice([0, 0, 0, 1, 2]))
        spin.set_value(int(part.text))
        return spin

    def a_slider(self, part: Part) -> Any:
        scale = Gtk.Scale(adjustment=Gtk.Adjustment(value=int(part.text), upper=100), draw_value=False)
        scale.set_size_request(part.size, -1)
        return scale

    def a_progress(self, part: Part) -> Any:
        return Gtk.ProgressBar(fraction=int(part.text) / 100)

    def scrolled(self, view: Any, name: str = "") -> Any:
        framed = name or self.rng.random() < 0.5
        window = Gtk.ScrolledWindow(name=name, shadow_type=Gtk.ShadowType.IN if framed else Gtk.ShadowType.NONE)
        window.set_size_request(140, self.rng.randint(70, 110))
        window.add(view)
        return window

    def a_document(self, part: Part) -> Any:
        view = Gtk.TextView(left_margin=self.rng.randint(1, 8), cursor_visible=False)
        view.get_buffer().set_text(part.text)
        if part.style:
            view.override_font(Pango.FontDescription(f"{part.style} {self.rng.randint(9, 12)}"))
        return self.scrolled(view, "field" * (part.kind == "area"))

    a_area = a_document

    def a_tree(self, part: Part) -> Any:
        store = Gtk.TreeStore(bool, GdkPixbuf.Pixbuf, *[str] * max(len(part.cells), 1))
        view, chosen = Gtk.TreeView(model=store, headers_visible=bool(part.cells)), []

        def add(parent: Any, items: list[Part]) -> None:
            for item in items:
                row = store.append(parent, [item.style == "checked", self.pixbuf(item.icon, part.size), item.text, *item.cells])
                chosen.extend([row] * item.on)
                add(row, item.parts)

        add(None, part.parts)
        view.set_show_expanders(any(item.parts for item in part.parts))
        for index, heading in enumerate(part.cells or [""]):
            view.append_column(column := Gtk.TreeViewColumn(title=heading))
            cells = [(Gtk.CellRendererToggle(), "active", 0)] * (not index and bool(part.parts[0].style))
            cells += [(Gtk.CellRendererPixbuf(), "pixbuf", 1)] * (not index and bool(part.parts[0].icon))
            for cell, attribute, source in [*cells, (Gtk.CellRendererText(), "text", index + 2)]:
                column.pack_start(cell, attribute == "text")
                column.add_attribute(cell, attribute, source)
        for row in store:
            if self.rng.random() < 0.7:
                view.expand_row(row.path, self.rng.random() < 0.5)
        view.set_grid_lines(self.rng.choice([Gtk.TreeViewGridLines.NONE] * 5 + [Gtk.TreeViewGridLines.BOTH]))
        view.get_selection().set_mode(Gtk.SelectionMode.MULTIPLE)
        for row in chosen:
            view.get_selection().select_iter(row)
        return self.scrolled(view, "list" * (part.kind == "list"))

    a_list = a_tree

    def a_icons(self, part: Part) -> Any:
        store, width = Gtk.ListStore(GdkPixbuf.Pixbuf, str), self.rng.randint(76, 120)
        view = Gtk.IconView(model=store, selection_mode=Gtk.SelectionMode.MULTIPLE, item_padding=self.rng.randint(1, 6))
        caption = Gtk.CellRendererText(xalign=0.5, yalign=0, alignment=Pango.Alignment.CENTER, wrap_mode=Pango.WrapMode.WORD_CHAR)
        caption.set_properties(wrap_width=width, width=width + 4)
        for source, (cell, attribute) in enumerate([(Gtk.CellRendererPixbuf(), "pixbuf"), (caption, "text")]):
            view.pack_start(cell, False)
            view.add_attribute(cell, attribute, source)
        for item in part.parts:
            row = store.append([self.pixbuf(item.icon, part.size), item.text])
            if item.on:
                view.select_path(store.get_path(row))
        return self.scrolled(view)

    def a_sheet(self, part: Part) -> Any:
        box = Gtk.Box()
        box.pack_start(Sheet(part, self.rng), True, True, 0)
        box.add(Gtk.Scrollbar(orientation=Gtk.Orientation.VERTICAL, adjustment=Gtk.Adjustment(upper=9, page_size=4)))
        return box

    def a_toolbar(self, part: Part) -> Any:
        bar = Gtk.Toolbar(toolbar_style=TOOLBAR_STYLES[part.style])
        for child in part.parts:
            if child.kind == "tool":
                item = Gtk.ToggleToolButton(label=child.text, icon_widget=self.a_picture(child), active=child.on)
                item.set_properties(sensitive=child.enabled, is_important=self.rng.random() < 0.5)
            elif child.kind == "separator":
                item = Gtk.SeparatorToolItem()
            else:
                item = Gtk.ToolItem(valign=Gtk.Align.CENTER)
                item.add(self.build(child))
            bar.add(item)
        return bar

    def entry_of_a_menu(self, part: Part) -> Any:
        if part.kind == "separator":
            return Gtk.SeparatorMenuItem()
        if part.kind in ("checkbox", "radio"):
            item = Gtk.CheckMenuItem(label=part.text, active=part.on, draw_as_radio=part.kind == "radio")
        elif part.icon:
            item = Gtk.ImageMenuItem(label=part.text, image=self.a_picture(part), always_show_image=True)
        else:
            item = Gtk.MenuItem(label=part.text)
        for keys in part.cells:
            *held, key = keys.replace("Ctrl", "Control").split("+")
            item.get_child().set_accel(*Gtk.accelerator_parse("".join(f"<{name}>" for name in held) + key))
        if part.kind == "menu":
            item.set_submenu(menu := Gtk.Menu())
            for child in part.parts:
                menu.add(self.entry_of_a_menu(child))
        item.set_sensitive(part.enabled)
        return item
