"""Reads the truth off a GTK 3 window, from its widgets' allocations and their Pango layouts."""

from collections.abc import Iterator
from typing import Any

from gi.repository import GObject, Gtk, Pango

from desktop.gtk.sheet import Sheet
from desktop.truth import Box, Truth, area, grown, meet, moved, square


def edges(rectangle: Any) -> Box:
    return [rectangle.x, rectangle.y, rectangle.x + rectangle.width, rectangle.y + rectangle.height]


def box_of(widget: Any) -> Box:
    top = widget.get_toplevel()
    (x, y), (_, left, upper) = widget.translate_coordinates(top, 0, 0), top.get_window().get_origin()
    return moved([0, 0, widget.get_allocated_width(), widget.get_allocated_height()], left + x, upper + y)


def within_margin(widget: Any) -> Box:
    """An allocation includes the margin that the theme asks for."""
    box, margin = box_of(widget), widget.get_style_context().get_margin(widget.get_state_flags())
    return [box[0] + margin.left, box[1] + margin.top, box[2] - margin.right, box[3] - margin.bottom]


def children(widget: Any) -> list[Any]:
    found: list[Any] = []
    if isinstance(widget, Gtk.Container):
        widget.forall(found.append)
    return [child for child in found if child.get_mapped() and child.get_opacity() > 0.1]


def descendants(widget: Any) -> Iterator[Any]:
    for child in children(widget):
        yield child
        yield from descendants(child)


def add_layout(truth: Truth, layout: Any, x: float, y: float, clip: Box, **traits: bool) -> None:
    font, written, lines = layout.get_context().get_font_description(), layout.get_text().encode(), layout.get_iter()
    size = font.get_size() / Pango.SCALE * (1 if font.get_size_is_absolute() else 96 / 72)
    traits["vague"] = traits.get("vague", False) or layout.is_ellipsized()
    while True:
        line, (_, room) = lines.get_line_readonly(), lines.get_line_extents()
        text = written[line.start_index : line.start_index + line.length].decode()
        left, baseline = x + room.x / Pango.SCALE, y + lines.get_baseline() / Pango.SCALE
        # Pango adds a hyphen of its own where it breaks a word.
        broken = not lines.at_last_line() and text[-1:].isalnum()
        truth.line(
            text, left, left + room.width / Pango.SCALE, baseline, size, clip, **traits | {"vague": traits["vague"] or broken}
        )
        if not lines.next_line():
            return


def add_label(truth: Truth, label: Any, clip: Box) -> None:
    box, own, (x, y) = box_of(label), label.get_allocation(), label.get_layout_offsets()
    top = box[1] + y - own.y
    add_layout(truth, label.get_layout(), box[0] + x - own.x, top, clip, heading=label.get_name() == "heading")
    if isinstance(label, Gtk.AccelLabel) and label.get_accel()[0]:
        keys = label.create_pango_layout(Gtk.accelerator_get_label(*label.get_accel()))
        # The theme may pad the shortcut, so its ink tells where it ends.
        if ink := truth.ink([box[2] - 24, box[1], box[2] + 2, box[3]]):
            add_layout(truth, keys, ink[2] + 1 - keys.get_pixel_size()[0], top, clip)


def add_image(truth: Truth, image: Any, clip: Box) -> None:
    if image.get_storage_type() != Gtk.ImageType.EMPTY:
        style, state, box = image.get_style_context(), image.get_state_flags(), within_margin(image)
        side, padding = (
            image.get_pixbuf().get_width() if image.get_storage_type() == Gtk.ImageType.PIXBUF else 16,
            style.get_padding(state),
        )
        named = {"icon": image.get_name().removeprefix("icon:")} if image.get_name().startswith("icon:") else {}
        truth.mark("icon", square([box[0] + padding.left, box[1], box[2] - padding.right, box[3]], side), clip, **named)


def add_entry(truth: Truth, entry: Any, clip: Box) -> None:
    box, (x, y) = box_of(entry), entry.get_layout_offsets()
    truth.mark_outlined("field", within_margin(entry), clip, disabled=not entry.is_sensitive())
    room = moved(edges(entry.get_text_area()), box[0], box[1])
    shown = meet(clip, [room[0], box[1], room[2], box[3]])
    add_layout(truth, entry.get_layout(), box[0] + x, box[1] + y, shown, hint=not entry.get_text())
    for side in (Gtk.EntryIconPosition.PRIMARY, Gtk.EntryIconPosition.SECONDARY):
        if entry.get_icon_storage_type(side) != Gtk.ImageType.EMPTY:
            truth.mark_ink("icon", grown(moved(edges(entry.get_icon_area(side)), box[0], box[1]), 1, 0), clip)
    if isinstance(entry, Gtk.SpinButton):
        # Its two buttons are no widgets, but each has a window for the pointer.
        for window in entry.get_window().get_children():
            button = moved([0, 0, window.get_width(), window.get_height()], *window.get_origin()[1:])
            if button[0] >= room[2] - 1 and 0 < area(button) < 1.2 * area(meet(button, box)):
                truth.mark("icon", square(button, 16), clip)


def add_button(truth: Truth, button: Any, clip: Box) -> None:
    box, combo = within_margin(button), button.get_ancestor(Gtk.ComboBox)
    if isinstance(button, Gtk.CheckButton) and button.get_mode():
        kind = "radio" if isinstance(button, Gtk.RadioButton) else "checkbox"
        room = [box[0] - 1, box[1] - 1, box_of(button.get_child())[0], box[3] + 1]
        truth.mark_ink(kind, room, clip, checked=button.get_active())
    elif combo and not combo.get_has_entry():
        truth.mark("select", box, clip)
    elif combo:
        truth.mark_outlined("button", box, clip)
        truth.mark("icon", square(box, 16), clip)
    elif not isinstance(button.get_parent(), Gtk.TreeView):
        if button.get_relief() != Gtk.ReliefStyle.NONE or isinstance(button, Gtk.ToggleButton) and button.get_active():
            truth.mark_outlined("button", box, clip, disabled=not button.is_sensitive())


def add_menu_item(truth: Truth, item: Any, clip: Box) -> None:
    box = grown(box_of(item), -1, -1)
    if isinstance(item, Gtk.CheckMenuItem):
        kind = "radio" if item.get_draw_as_radio() else "checkbox"
        truth.mark_ink(kind, [*box[:2], box_of(item.get_child())[0] - 1, box[3]], clip, checked=item.get_active())
    elif item.get_submenu() and isinstance(item.get_parent(), Gtk.Menu):
        truth.mark_ink("icon", [box[2] - 21, box[1], box[2] - 1, box[3]], clip, 0)


def add_tabs(truth: Truth, book: Any, clip: Box) -> None:
    """A tab is no widget. Its label fills it, but for the padding and border of its node in the theme."""
    style = book.get_style_context()
    for node in ("header", "tabs", "tab"):
        path, inner = style.get_path().copy(), Gtk.StyleContext()
        path.iter_set_object_name(path.append_type(GObject.TYPE_NONE), node)
        if node == "header":
            path.iter_add_class(-1, book.get_tab_pos().value_nick)
        inner.set_path(path)
        inner.set_parent(style)
        style = inner
    padding, border = style.get_padding(Gtk.StateFlags.NORMAL), style.get_border(Gtk.StateFlags.NORMAL)
    left, top, right, bottom = (getattr(padding, side) + getattr(border, side) for side in ("left", "top", "right", "bottom"))
    for index, page in enumerate(book.get_children()):
        if (label := book.get_tab_label(page)) and label.get_mapped():
            box = box_of(label)
            box = [box[0] - left, box[1] - top, box[2] + right, box[3] + bottom]
            truth.mark("tab", box, clip, checked=index == book.get_current_page())


def add_cell(truth: Truth, view: Any, cell: Any, box: Box, clip: Box) -> None:
    if isinstance(cell, Gtk.CellRendererText):
        layout, room = view.create_pango_layout(cell.props.text or ""), grown(box, -cell.props.xpad, -cell.props.ypad)
        if cell.props.wrap_width > 0:
            layout.set_width(cell.props.wrap_width * Pango.SCALE)
            layout.set_wrap(cell.props.wrap_mode)
            layout.set_alignment(cell.props.alignment)
        extent = layout.get_pixel_extents()[1]
        x = room[0] + cell.props.xalign * max(room[2] - room[0] - extent.width, 0) - extent.x
        y = room[1] + int(cell.props.yalign * max(room[3] - room[1] - extent.height, 0))
        add_layout(truth, layout, x, y, meet(clip, grown(box, 1, 1)))
    elif isinstance(cell, Gtk.CellRendererToggle):
        truth.mark_ink("checkbox", grown(square(box, box[2] - box[0]), 0, -1), clip, checked=cell.get_active())
    elif isinstance(cell, Gtk.CellRendererPixbuf):
        truth.mark("icon", square(box, cell.props.pixbuf.get_width() if cell.props.pixbuf else 16), clip)


def add_rows(truth: Truth, view: Any, clip: Box) -> None:
    model, (x, y) = view.get_model(), view.get_bin_window().get_origin()[1:]
    clip = meet(clip, [clip[0], y, clip[2], clip[3]])

    def add_row(_: Any, path: Any, row: Any) -> None:
        for column in (column for column in view.get_columns() if column.get_visible()):
            box = moved(edges(view.get_cell_area(path, column)), x, y)
            if not area(meet(box, clip)):
                continue
            column.cell_set_cell_data(model, row, False, False)
            if column == view.get_expander_column() and model.iter_has_child(row):
                truth.mark_ink("icon", [box[0] - 19, box[1] + 1, box[0], box[3] - 1], clip)
            cells, left = [cell for cell in column.get_cells() if cell.get_visible()], box[0]
            for cell in cells:
                right = box[2] if cell is cells[-1] else left + cell.get_preferred_width(view)[1]
                add_cell(truth, view, cell, [left, box[1], right, box[3]], clip)
                left = right + column.get_spacing()

    if model:
        model.foreach(add_row)


def add_items(truth: Truth, view: Any, clip: Box) -> None:
    origin = box_of(view)
    for row in view.get_model():
        for cell in view.get_cells():
            box = moved(edges(view.get_cell_rect(row.path, cell)[1]), origin[0], origin[1])
            add_cell(truth, view, cell, box, clip)


def add_document(truth: Truth, view: Any, clip: Box) -> None:
    buffer, origin = view.get_buffer(), box_of(view)
    for index, text in enumerate(buffer.props.text.split("\n")):
        start = view.get_iter_location(buffer.get_iter_at_line(index))
        x, y = view.buffer_to_window_coords(Gtk.TextWindowType.WIDGET, start.x, start.y)
        add_layout(truth, view.create_pango_layout(text), origin[0] + x, origin[1] + y, clip)


def add_sheet(truth: Truth, sheet: Any, clip: Box) -> None:
    box = box_of(sheet)
    for layout, x, y in sheet.written:
        add_layout(truth, layout, box[0] + x, box[1] + y, meet(clip, box))
    for band in ([*box[:3], box[1] + 24], [*box[:2], box[0] + 40, box[3]]):
        truth.mark("panel", band, clip)


def add_choice(truth: Truth, view: Any, clip: Box) -> None:
    if path := view.get_displayed_row():
        view.get_area().apply_attributes(view.get_model(), view.get_model().get_iter(path), False, False)
        add_cell(truth, view, view.get_cells()[0], box_of(view), clip)


def add_slider(truth: Truth, scale: Any, clip: Box) -> None:
    box = box_of(scale)
    truth.mark("slider", grown(box, -6, min(10 - (box[3] - box[1]) / 2, 0)), clip)


MEASURES = [
    (Gtk.Label, add_label),
    (Gtk.Image, add_image),
    (Gtk.Entry, add_entry),
    (Gtk.Button, add_button),
    (Gtk.MenuItem, add_menu_item),
    (Gtk.Notebook, add_tabs),
    (Gtk.TreeView, add_rows),
    (Gtk.IconView, add_items),
    (Gtk.TextView, add_document),
    (Gtk.CellView, add_choice),
    (Gtk.Scale, add_slider),
    (Sheet, add_sheet),
]


def measure(truth: Truth, widget: Any, clip: Box) -> None:
    for sort, add in MEASURES:
        if isinstance(widget, sort):
            add(truth, widget, clip)
    if isinstance(widget, Gtk.Switch):
        truth.mark("checkbox", box_of(widget), clip, checked=widget.get_active())
    elif isinstance(widget, Gtk.MenuBar | Gtk.Toolbar):
        truth.mark("panel", box_of(widget), clip)
    elif isinstance(widget, Gtk.ScrolledWindow):
        if widget.get_name() in ("field", "list"):
            truth.mark_outlined(widget.get_name(), box_of(widget), clip)
        clip = meet(clip, box_of(widget.get_child()))
    for child in children(widget):
        measure(truth, child, clip)
