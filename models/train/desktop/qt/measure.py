"""Reads the truth off a Qt 5 window, from its widgets' geometry and what they paint."""

from typing import Any

from PyQt5 import QtWidgets as W
from PyQt5.QtCore import QPoint, Qt

from desktop.qt.recorder import Recorder, Run, edges
from desktop.truth import Box, Truth, area, grown, meet, moved, square

WORDLESS = (W.QScrollBar, W.QSlider, W.QSplitter, W.QToolBar, W.QMainWindow, W.QStackedWidget, W.QTabWidget, W.QProgressBar)


def placed(widget: Any, rectangle: Any) -> Box:
    origin = widget.mapToGlobal(QPoint())
    return moved(edges(rectangle), origin.x(), origin.y())


def box_of(widget: Any) -> Box:
    return placed(widget, widget.rect())


def add_toggle(truth: Truth, button: Any, clip: Box) -> None:
    is_radio, option = isinstance(button, W.QRadioButton), W.QStyleOptionButton()
    option.initFrom(button)
    part = W.QStyle.SE_RadioButtonIndicator if is_radio else W.QStyle.SE_CheckBoxIndicator
    box = placed(button, button.style().subElementRect(part, option, button))
    truth.mark("radio" if is_radio else "checkbox", square(box, min(box[2] - box[0], 18)), clip, checked=button.isChecked())


def add_combo(truth: Truth, combo: Any, clip: Box) -> None:
    box = box_of(combo)
    if combo.isEditable():
        arrow = [box_of(combo.lineEdit())[2] + 1, *box[1:]]
        truth.mark("field", box, clip, disabled=not combo.isEnabled())
        truth.mark("icon", square(arrow, 12), clip)
    else:
        truth.mark("select", box, clip)


def add_rows(truth: Truth, tree: Any, clip: Box) -> None:
    rows, clip = W.QTreeWidgetItemIterator(tree), meet(clip, box_of(tree.viewport()))
    while row := rows.value():
        option = tree.viewOptions()
        option.rect = tree.visualRect(tree.indexFromItem(row))
        box = placed(tree.viewport(), option.rect)
        if area(box) and row.childCount():
            truth.mark("icon", square([box[0] - tree.indentation(), box[1], box[0], box[3]], 12), clip)
        if area(box) and row.data(0, Qt.CheckStateRole) is not None:
            option.features |= W.QStyleOptionViewItem.HasCheckIndicator
            tick = placed(tree.viewport(), tree.style().subElementRect(W.QStyle.SE_ItemViewItemCheckIndicator, option, tree))
            truth.mark("checkbox", square(tick, min(tick[2] - tick[0], 18)), clip, checked=row.checkState(0) == Qt.Checked)
        rows += 1


def add_menu(truth: Truth, menu: Any, lines: list[Run], clip: Box) -> None:
    words_begin = box_of(menu)[0] + min((line.left for line in lines), default=0)
    for action in menu.actions():
        box = grown(placed(menu, menu.actionGeometry(action)), -2, -1)
        if action.isCheckable():
            kind = "radio" if action.actionGroup() else "checkbox"
            truth.mark_ink(kind, [*box[:2], words_begin - 1, box[3]], clip, checked=action.isChecked())
        elif action.menu():
            truth.mark_ink("icon", [box[2] - 18, box[1] + 1, box[2] - 1, box[3] - 1], clip, 0)


def add_control(truth: Truth, widget: Any, clip: Box) -> None:
    box, parent, disabled = box_of(widget), widget.parent(), not widget.isEnabled()
    if isinstance(widget, W.QCheckBox | W.QRadioButton):
        add_toggle(truth, widget, clip)
    elif isinstance(widget, W.QPushButton):
        truth.mark("button", box, clip, disabled=disabled)
    elif isinstance(widget, W.QToolButton):
        if not isinstance(parent, W.QLineEdit) and (not widget.autoRaise() or widget.isChecked()):
            truth.mark_outlined("button", box, clip, disabled=disabled)
        if isinstance(parent, W.QTabBar) or widget.objectName() == "qt_toolbar_ext_button":
            truth.ignored.append(box)
    elif isinstance(widget, W.QAbstractButton) and isinstance(parent, W.QTabBar):
        truth.mark("icon", square(box, 14), clip)
    elif isinstance(widget, W.QComboBox):
        add_combo(truth, widget, clip)
    elif isinstance(widget, W.QAbstractSpinBox | W.QLineEdit) and not isinstance(parent, W.QAbstractSpinBox | W.QComboBox):
        truth.mark("field", box, clip, disabled=disabled)
    elif isinstance(widget, W.QSlider):
        truth.mark("slider", box, clip)
    elif isinstance(widget, W.QTabBar):
        for index in range(widget.count()):
            truth.mark("tab", placed(widget, widget.tabRect(index)), clip, checked=index == widget.currentIndex())
    elif isinstance(widget, W.QMenuBar | W.QToolBar | W.QHeaderView):
        truth.mark("panel", box, clip)
    elif widget.objectName() in ("field", "list"):
        truth.mark_outlined(widget.objectName(), box, clip)
    if isinstance(widget, W.QTreeWidget):
        add_rows(truth, widget, clip)


def icon_side(widget: Any) -> int:
    """The size of the pixmaps that are icons, since styles draw frames and ticks with pixmaps too."""
    owner = widget.parent() if isinstance(widget.parent(), W.QAbstractItemView) else widget
    if isinstance(owner, W.QHeaderView | W.QTableView) or isinstance(widget.parent(), W.QTabBar):
        return 0
    if isinstance(owner, W.QLabel):
        return owner.pixmap().width() if owner.pixmap() else 0
    if isinstance(owner, W.QMenu) or isinstance(owner.parent(), W.QLineEdit):
        return 16
    if isinstance(owner, W.QPushButton | W.QToolButton | W.QTabBar | W.QAbstractItemView):
        return owner.iconSize().width() if owner.iconSize().isValid() else 16
    return 0


def add_painted(truth: Truth, widget: Any, clip: Box) -> None:
    recorder, (x, y, *_) = Recorder(widget), box_of(widget)
    lines, hint = recorder.lines(), isinstance(widget, W.QLineEdit) and not widget.text()
    for line in lines:
        shown = meet(clip, moved(line.clip, x, y)) if line.clip else clip
        truth.line(line.text, x + line.left, x + line.right, y + line.baseline, line.size, shown, hint=hint)
    if isinstance(widget, W.QMenu):
        add_menu(truth, widget, lines, clip)
    sides, meaning = {icon_side(widget)}, widget.property("meaning")
    # A file dialog's own icons may be smaller than their room.
    if any(sides) and isinstance(widget.window(), W.QFileDialog):
        sides |= {16, 22, 24, 32}
    for box in (moved(box, x, y) for box in recorder.engine.pixmaps if box[2] - box[0] == box[3] - box[1] in sides - {0}):
        taken = (thing["box"] for thing in truth.marked if thing["kind"] in ("checkbox", "radio", "icon"))
        if all(area(meet(box, other)) < 0.3 * area(box) for other in taken):
            truth.mark("icon", box, clip, **{} if meaning is None else {"icon": meaning})


def measure(truth: Truth, widget: Any, clip: Box) -> None:
    clip = meet(clip, box_of(widget))
    if not area(clip):
        return
    add_control(truth, widget, clip)
    if not isinstance(widget, WORDLESS):
        add_painted(truth, widget, clip)
    for child in widget.children():
        if child.isWidgetType() and child.isVisible() and not child.isWindow():
            measure(truth, child, clip)
