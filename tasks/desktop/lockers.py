#!/usr/bin/python3
"""A small GTK program to try handeye on. It stores nothing. On Debian it needs python3-gi and gir1.2-gtk-3.0."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402


def menu(entries):
    """Takes each caption with what it does, or with the entries of its submenu."""
    for caption, leads_to in entries.items():
        item = Gtk.MenuItem(label=caption)
        if callable(leads_to):
            item.connect("activate", lambda _, deed=leads_to: deed())
        else:
            item.set_submenu(Gtk.Menu())
            for entry in menu(leads_to):
                item.get_submenu().append(entry)
        yield item


class Lockers(Gtk.Window):
    def __init__(self, title="Lockers"):
        super().__init__(title=title, default_width=520, default_height=400)
        self.fields = {"Name": Gtk.Entry(), "Town": Gtk.Entry(), "Combination": Gtk.Entry(visibility=False)}
        self.floor, self.key = Gtk.ComboBoxText(), Gtk.CheckButton(label="Key issued", halign=Gtk.Align.START)
        for floor in ["Ground", "Attic", "Cellar"]:
            self.floor.append_text(floor)
        self.message = Gtk.Label(xalign=0, wrap=True, max_width_chars=40)

        form = Gtk.Grid(row_spacing=12, column_spacing=16, margin=20)
        for row, (label, control) in enumerate([*self.fields.items(), ("Floor", self.floor)]):
            control.set_hexpand(True)
            form.attach(Gtk.Label(label=label, xalign=0), 0, row, 1, 1)
            form.attach(control, 1, row, 1, 1)
        buttons = Gtk.Box(spacing=12)
        for caption, deed in [("Save", self.save), ("Clear", self.clear)]:
            button = Gtk.Button(label=caption, width_request=90)
            button.connect("clicked", lambda _, deed=deed: deed())
            buttons.add(button)
        for row, control in enumerate([self.key, buttons, self.message], start=4):
            form.attach(control, 1, row, 1, 1)

        exports = {sort: lambda sort=sort: self.say(f"{sort} was sent to the printer.") for sort in ["Summary", "Roster"]}
        bar, page = Gtk.MenuBar(), Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
        for title in menu({"File": {"Print": exports, "Quit": self.destroy}, "Edit": {"Start again": self.clear}}):
            bar.append(title)
        page.add(bar)
        page.add(form)
        self.add(page)
        self.connect("destroy", Gtk.main_quit)
        self.clear()

    def say(self, message):
        self.message.set_text(message)

    def clear(self):
        for field in self.fields.values():
            field.set_text("")
        self.floor.set_active(0)
        self.key.set_active(False)

    def save(self):
        message = f"The locker was saved: {self.floor.get_active_text()}{', with a key' if self.key.get_active() else ''}."
        self.clear()
        self.say(message)


if __name__ == "__main__":
    Lockers().show_all()
    Gtk.main()
