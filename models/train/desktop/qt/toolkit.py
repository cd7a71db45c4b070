"""Shows a scene as a Qt 5 window."""

from pathlib import Path
from random import Random
from typing import Any

from PyQt5 import QtWidgets as W
from PyQt5 import sip
from PyQt5.QtGui import QColor, QFont, QPalette

from desktop.qt import measure
from desktop.qt.build import Builder
from desktop.qt.recorder import edges
from desktop.scenes import Scene
from desktop.truth import Box, Truth


def chooser(scene: Scene, rng: Random) -> Any:
    dialog = W.QFileDialog(None, scene.title, str(Path.home() / "Documents"), "All files (*);;Text (*.txt)")
    dialog.setOption(W.QFileDialog.DontUseNativeDialog)
    dialog.setViewMode(rng.choice([W.QFileDialog.Detail, W.QFileDialog.List]))
    if scene.body.on:
        dialog.setAcceptMode(W.QFileDialog.AcceptSave)
        dialog.selectFile(scene.body.text)
    return dialog


class QtToolkit:
    def __init__(self, theme: str) -> None:
        style, _, shade = theme.partition("/")[0].partition(":")
        self.application = W.QApplication(["gallery", "-style", style])
        self.application.setCursorFlashTime(0)
        if shade:
            self.application.setPalette(QPalette(QColor(58, 58, 60), QColor(48, 48, 50)))

    def show(self, scene: Scene, rng: Random) -> Any:
        self.application.setFont(QFont(scene.type.font, scene.type.points))
        window = chooser(scene, rng) if scene.kind == "chooser" else self.main_window(scene, rng)
        window.resize(*scene.size)
        window.show()
        if takers := [widget for widget in window.findChildren(W.QWidget) if widget.focusPolicy() and widget.isVisible()]:
            rng.choice(takers).setFocus()
        return window

    def main_window(self, scene: Scene, rng: Random) -> Any:
        window = W.QMainWindow(windowTitle=scene.title)
        builder = Builder(rng, scene.type.icon_set, window.palette().windowText().color().getRgb()[:3])
        for menu in scene.menus:
            builder.add_to_menu(window.menuBar(), menu)
        for toolbar in scene.toolbars:
            window.addToolBar(builder.build(toolbar))
            window.addToolBarBreak()
        window.setCentralWidget(builder.build(scene.body))
        for index, words in enumerate(scene.status):
            (window.statusBar().addPermanentWidget if index else window.statusBar().addWidget)(W.QLabel(words))
        return window

    def pop_up(self, window: Any, rng: Random) -> Any:
        if bar := window.findChild(W.QMenuBar):
            bar.setActiveAction(title := rng.choice(bar.actions()))
            if rng.random() < 0.5 and not (entry := rng.choice(title.menu().actions())).menu():
                title.menu().setActiveAction(entry)
        elif combos := [combo for combo in window.findChildren(W.QComboBox) if combo.isVisible() and combo.isEnabled()]:
            rng.choice(combos).showPopup()
        self.work()
        return self.application.activePopupWidget()

    def work(self) -> None:
        self.application.processEvents()

    def bounds(self, window: Any) -> Box:
        return measure.box_of(window)

    def frame(self, window: Any) -> Box:
        return edges(window.frameGeometry())

    def measure(self, window: Any, truth: Truth) -> None:
        measure.measure(truth, window, self.bounds(window))

    def close(self, window: Any) -> None:
        if popup := self.application.activePopupWidget():
            popup.close()
        window.close()
        sip.delete(window)
        self.work()
