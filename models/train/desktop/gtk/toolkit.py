"""Shows a scene as a GTK 3 window."""

from pathlib import Path
from random import Random
from typing import Any

from gi.repository import Gdk, Gtk

from desktop.gtk import measure
from desktop.gtk.build import Builder
from desktop.scenes import Scene
from desktop.truth import Box, Truth


def chooser(scene: Scene) -> Any:
    action = Gtk.FileChooserAction.SAVE if scene.body.on else Gtk.FileChooserAction.OPEN
    dialog = Gtk.FileChooserDialog(title=scene.title, action=action)
    dialog.add_buttons("Cancel", Gtk.ResponseType.CANCEL, "Save" if scene.body.on else "Open", Gtk.ResponseType.OK)
    dialog.set_current_folder(str(Path.home() / "Documents"))
    if scene.body.on:
        dialog.set_current_name(scene.body.text)
    dialog.show()
    return dialog


class GtkToolkit:
    def show(self, scene: Scene, rng: Random) -> Any:
        Gtk.Settings.get_default().set_properties(
            gtk_font_name=f"{scene.type.font} {scene.type.points}", gtk_enable_animations=False, gtk_cursor_blink=False
        )
        if scene.kind == "chooser":
            return chooser(scene)
        window = Gtk.Window(title=scene.title, default_width=scene.size[0], default_height=scene.size[1])
        ink = window.get_style_context().get_color(Gtk.StateFlags.NORMAL)
        builder = Builder(rng, scene.type.icon_set, (int(255 * ink.red), int(255 * ink.green), int(255 * ink.blue)))
        if rng.random() < 0.15:
            window.set_titlebar(header := Gtk.HeaderBar(title=scene.title, show_close_button=True))
            for tool in [tool for bar in scene.toolbars for tool in bar.parts if tool.kind == "tool"][:5]:
                rng.choice([header.pack_start, header.pack_end])(Gtk.Button(image=builder.a_picture(tool)))
        window.add(column := Gtk.Box(orientation=Gtk.Orientation.VERTICAL))
        if scene.menus:
            column.add(bar := Gtk.MenuBar())
            for menu in scene.menus:
                bar.add(builder.entry_of_a_menu(menu))
        for toolbar in scene.toolbars:
            column.add(builder.build(toolbar))
        column.pack_start(builder.build(scene.body), True, True, 0)
        column.add(status := Gtk.Box(spacing=24, border_width=3 * bool(scene.status)))
        for index, words in enumerate(scene.status):
            (status.pack_end if index else status.pack_start)(Gtk.Label(label=words), False, False, 4)
        window.show_all()
        if takers := [widget for widget in measure.descendants(window) if widget.get_can_focus() and widget.is_sensitive()]:
            rng.choice(takers).grab_focus()
        return window

    def pop_up(self, window: Any, rng: Random) -> Any:
        for widget in measure.descendants(window):
            if isinstance(widget, Gtk.MenuBar):
                widget.select_item(title := rng.choice(widget.get_children()))
                menu = title.get_submenu()
                if rng.random() < 0.5 and not (entry := rng.choice(menu.get_children())).get_submenu():
                    menu.select_item(entry)
                return menu.get_toplevel()
        return None

    def work(self) -> None:
        while Gtk.events_pending():
            Gtk.main_iteration()
        Gdk.flush()

    def bounds(self, window: Any) -> Box:
        return measure.box_of(window)

    def frame(self, window: Any) -> Box:
        return measure.edges(window.get_window().get_frame_extents())

    def measure(self, window: Any, truth: Truth) -> None:
        measure.measure(truth, window, self.bounds(window))

    def close(self, window: Any) -> None:
        window.destroy()
        self.work()
