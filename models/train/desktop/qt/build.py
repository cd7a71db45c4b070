"""Qt 5 widgets for the parts of a scene."""

from random import Random
from typing import Any

from PyQt5 import QtWidgets as W
from PyQt5.QtCore import QSize, Qt
from PyQt5.QtGui import QFont, QIcon, QImage, QPixmap

from desktop import icon_sets
from desktop.scenes import Part

TOOLBAR_STYLES = {"": Qt.ToolButtonIconOnly, "beside": Qt.ToolButtonTextBesideIcon, "below": Qt.ToolButtonTextUnderIcon}
GROWING = {"tabs", "split", "panes", "tree", "icons", "sheet", "document"}


class Builder:
    """Each kind of part has a method of its name. A widget's own name tells desktop/qt/measure.py what Qt cannot."""

    def __init__(self, rng: Random, icon_set: str, ink: icon_sets.Colour) -> None:
        self.rng, self.icon_set, self.ink = rng, icon_set, ink
        self.gap, self.mnemonics = rng.choice([2, 4, 6, 6, 10]), rng.random() < 0.6

    def build(self, part: Part) -> Any:
        widget = getattr(self, f"a_{part.kind}")(part)
        widget.setEnabled(part.enabled)
        return widget

    def caption(self, part: Part) -> str:
        at = self.rng.choice([0, 0, 0, self.rng.randrange(len(part.text) or 1)])
        marked = self.mnemonics and part.text[at : at + 1].isalpha()
        return part.text[:at] + "&" * marked + part.text[at:]

    def icon(self, name: str, size: int = 16) -> Any:
        if not name:
            return QIcon()
        pixels = icon_sets.picture(self.icon_set, name, size, self.ink).tobytes()
        return QIcon(QPixmap.fromImage(QImage(pixels, size, size, QImage.Format_RGBA8888).copy()))

    def a_picture(self, part: Part) -> Any:
        return W.QLabel(pixmap=self.icon(part.icon, part.size).pixmap(part.size))

    def a_label(self, part: Part) -> Any:
        return W.QLabel(part.text, textFormat=Qt.PlainText)

    def laid_out(self, layout: Any, margin: int = 0) -> Any:
        layout.setContentsMargins(*[margin] * 4)
        layout.setSpacing(self.gap)
        (widget := W.QWidget()).setLayout(layout)
        return widget

    def a_row(self, part: Part) -> Any:
        layout = W.QHBoxLayout()
        layout.addStretch(part.style == "end")
        for child in part.parts:
            layout.addWidget(self.build(child), 9 * (child.style == "wide" or bool(part.text) and child is part.parts[0]))
        if part.style != "end" and not part.text and part.parts[-1].style != "wide":
            layout.addStretch(1)
        return self.laid_out(layout)

    def a_column(self, part: Part) -> Any:
        layout = W.QVBoxLayout()
        for child in part.parts:
            layout.addWidget(self.build(child), child.kind in GROWING)
        layout.addStretch(0)
        return self.laid_out(layout, 8 * (part.style == "padded"))

    def a_panes(self, part: Part) -> Any:
        layout = W.QHBoxLayout()
        for child in part.parts:
            layout.addWidget(self.build(child))
        return self.laid_out(layout)

    def a_split(self, part: Part) -> Any:
        splitter = W.QSplitter()
        for child in part.parts:
            splitter.addWidget(self.build(child))
        splitter.widget(0).setMinimumWidth(130)
        splitter.setSizes([self.rng.randint(140, 220), 600])
        return splitter

    def a_form(self, part: Part) -> Any:
        layout = W.QFormLayout(labelAlignment=Qt.AlignRight if part.style == "right" else Qt.AlignLeft)
        for line in part.parts:
            layout.addRow(line.text, self.build(line))
        return self.laid_out(layout)

    def a_group(self, part: Part) -> Any:
        group = W.QGroupBox(part.text)
        W.QVBoxLayout(group).addWidget(self.build(part.parts[0]))
        return group

    def a_tabs(self, part: Part) -> Any:
        tabs = W.QTabWidget(tabsClosable=part.style == "closable", iconSize=QSize(16, 16))
        tabs.setTabPosition(W.QTabWidget.South if part.style == "bottom" else W.QTabWidget.North)
        for page in part.parts:
            index = tabs.addTab(self.build(page.parts[0]) if page.parts else W.QWidget(), self.icon(page.icon), page.text)
            if page.parts:
                tabs.setCurrentIndex(index)
        return tabs

    def a_button(self, part: Part) -> Any:
        return W.QPushButton(self.icon(part.icon), self.caption(part), default=self.rng.random() < 0.15, iconSize=QSize(16, 16))

    def a_checkbox(self, part: Part) -> Any:
        return W.QCheckBox(self.caption(part), checked=part.on)

    def a_switch(self, part: Part) -> Any:
        return W.QCheckBox(checked=part.on)

    def a_radio(self, part: Part) -> Any:
        button = W.QRadioButton(self.caption(part), autoExclusive=False)
        button.setChecked(part.on)
        return button

    def sized(self, widget: Any, part: Part) -> Any:
        widget.setMinimumWidth(part.size)
        if part.style != "wide" and part.size < 150:
            widget.setMaximumWidth(part.size + 60)
        return widget

    def a_field(self, part: Part) -> Any:
        edit = W.QLineEdit(echoMode=W.QLineEdit.Password if part.style == "password" else W.QLineEdit.Normal)
        (edit.setPlaceholderText if part.style == "hint" else edit.setText)(part.text)
        if part.icon:
            edit.addAction(self.icon(part.icon), W.QLineEdit.LeadingPosition)
        return self.sized(edit, part)

    def a_select(self, part: Part) -> Any:
        combo = W.QComboBox(editable=part.kind == "combo")
        combo.addItems([part.text, *part.cells])
        return self.sized(combo, part)

    a_combo = a_select

    def a_spin(self, part: Part) -> Any:
        spin = W.QDoubleSpinBox(maximum=999, decimals=self.rng.choice([0, 0, 0, 1, 2]))
        spin.setValue(int(part.text))
        spin.setSuffix(self.rng.choice([""] * 5 + [" px", "%", " s"]))
        return spin

    def a_slider(self, part: Part) -> Any:
        return self.sized(W.QSlider(Qt.Horizontal, value=int(part.text)), part)

    def a_progress(self, part: Part) -> Any:
        return W.QProgressBar(value=int(part.text), textVisible=False)

    def a_document(self, part: Part) -> Any:
        edit = W.QPlainTextEdit(part.text, lineWrapMode=W.QPlainTextEdit.NoWrap)
        if part.kind == "area":
            edit.setObjectName("field")
            edit.setFixedHeight(self.rng.randint(60, 110))
        else:
            edit.setFont(QFont(part.style, self.rng.randint(9, 12)))
        return edit

    a_area = a_document

    def a_tree(self, part: Part) -> Any:
        tree = W.QTreeWidget(iconSize=QSize(part.size, part.size), alternatingRowColors=self.rng.random() < 0.25)
        tree.setSelectionMode(W.QTreeWidget.ExtendedSelection)
        tree.setRootIsDecorated(any(item.parts for item in part.parts))
        tree.setHeaderLabels(part.cells or [""])
        tree.setHeaderHidden(not part.cells)

        def add(parent: Any, items: list[Part]) -> None:
            for item in items:
                row = W.QTreeWidgetItem(parent, [item.text, *item.cells])
                row.setIcon(0, self.icon(item.icon, part.size))
                if item.style:
                    row.setCheckState(0, Qt.Checked if item.style == "checked" else Qt.Unchecked)
                add(row, item.parts)
                row.setExpanded(self.rng.random() < 0.7)
                row.setSelected(item.on)

        add(tree, part.parts)
        tree.setColumnWidth(0, self.rng.randint(170, 280) if part.cells else 100)
        if part.kind == "list":
            tree.setObjectName("list")
            tree.setFixedHeight(self.rng.randint(70, 120))
        return tree

    a_list = a_tree

    def a_icons(self, part: Part) -> Any:
        view = W.QListWidget(viewMode=W.QListView.IconMode, iconSize=QSize(part.size, part.size), wordWrap=True)
        view.setSelectionMode(W.QListView.ExtendedSelection)
        view.setResizeMode(W.QListView.Adjust)
        view.setGridSize(QSize(self.rng.randint(84, 130), part.size + self.rng.randint(40, 56)))
        for item in part.parts:
            W.QListWidgetItem(self.icon(item.icon, part.size), item.text, view).setSelected(item.on)
        return view

    def a_sheet(self, part: Part) -> Any:
        table = W.QTableWidget(len(part.parts), len(part.cells), wordWrap=False)
        table.setHorizontalHeaderLabels(part.cells)
        table.setVerticalHeaderLabels([row.text for row in part.parts])
        table.horizontalHeader().setDefaultSectionSize(part.size)
        numbers = table.verticalHeader()
        numbers.setMinimumSectionSize(12)
        numbers.setDefaultSectionSize(numbers.sectionSizeHint(0) + self.rng.randint(-3, 4))
        numbers.setDefaultAlignment(self.rng.choice([Qt.AlignCenter, Qt.AlignCenter, Qt.AlignLeft | Qt.AlignVCenter]))
        numbers.setMinimumWidth(self.rng.randint(20, 46))
        for index, row in enumerate(part.parts):
            for column, value in enumerate(row.cells):
                table.setItem(index, column, item := W.QTableWidgetItem(value))
                item.setTextAlignment(Qt.AlignVCenter | (Qt.AlignRight if value[-1:].isdigit() else Qt.AlignLeft))
        table.setCurrentCell(self.rng.randrange(8), self.rng.randrange(5))
        return table

    def a_toolbar(self, part: Part) -> Any:
        bar = W.QToolBar(iconSize=QSize(part.size, part.size), toolButtonStyle=TOOLBAR_STYLES[part.style])
        bar.setMovable(self.rng.random() < 0.5)
        for child in part.parts:
            if child.kind == "tool":
                action = bar.addAction(self.icon(child.icon, part.size), child.text)
                action.pyqtConfigure(checkable=True, enabled=child.enabled)
                action.setChecked(child.on)
                bar.widgetForAction(action).setProperty("meaning", icon_sets.MEANING_OF.get(child.icon, ""))
            elif child.kind == "separator":
                bar.addSeparator()
            else:
                bar.addWidget(self.build(child))
        return bar

    def add_to_menu(self, menu: Any, part: Part) -> None:
        if part.kind == "separator":
            menu.addSeparator()
        elif part.kind == "menu":
            inner = menu.addMenu(self.caption(part))
            for child in part.parts:
                self.add_to_menu(inner, child)
        else:
            action = menu.addAction(self.icon(part.icon), self.caption(part))
            action.setShortcuts(part.cells)
            action.pyqtConfigure(checkable=part.kind != "item", enabled=part.enabled)
            action.setChecked(part.on)
            if part.kind == "radio":
                W.QActionGroup(menu).addAction(action)
