"""A paint device that keeps only where a widget puts its text and its pixmaps."""

from dataclasses import dataclass
from typing import Any

from PyQt5.QtCore import QPoint
from PyQt5.QtGui import QFontInfo, QFontMetricsF, QPaintDevice, QPaintEngine, QRegion
from PyQt5.QtWidgets import QWidget

from desktop.truth import Box


@dataclass
class Run:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    space: float
    clip: Box | None


def edges(rectangle: Any) -> Box:
    return [rectangle.x(), rectangle.y(), rectangle.x() + rectangle.width(), rectangle.y() + rectangle.height()]


class Engine(QPaintEngine):
    def __init__(self) -> None:
        super().__init__(QPaintEngine.AllFeatures)
        self.runs: list[Run] = []
        self.pixmaps: list[Box] = []

    def begin(self, *_: Any) -> bool:
        return True

    def type(self) -> Any:
        return QPaintEngine.User

    def skip(self, *_: Any) -> None:
        pass

    end = begin
    updateState = drawPath = drawPolygon = drawRects = drawLines = drawEllipse = drawPoints = drawImage = drawTiledPixmap = skip

    def drawPixmap(self, target: Any, *_: Any) -> None:
        self.pixmaps.append(edges(self.painter().combinedTransform().mapRect(target)))

    def drawTextItem(self, start: Any, item: Any) -> None:
        painter, font = self.painter(), item.font()
        transform = painter.combinedTransform()
        at, clip = transform.map(start), edges(transform.mapRect(painter.clipBoundingRect())) if painter.hasClipping() else None
        space = QFontMetricsF(font).horizontalAdvance(" ")
        self.runs.append(Run(item.text(), at.x(), at.x() + item.width(), at.y(), QFontInfo(font).pixelSize(), space, clip))


class Recorder(QPaintDevice):
    def __init__(self, widget: Any) -> None:
        super().__init__()
        self.engine, self.widget = Engine(), widget
        widget.render(self, QPoint(), QRegion(), QWidget.RenderFlags())

    def paintEngine(self) -> Engine:
        return self.engine

    def metric(self, which: Any) -> int:
        sizes = {self.PdmWidth: self.widget.width(), self.PdmHeight: self.widget.height(), self.PdmDepth: 32}
        ratios = {self.PdmDevicePixelRatio: 1, self.PdmDevicePixelRatioScaled: int(self.devicePixelRatioFScale())}
        return int((sizes | ratios).get(which, 96))

    def lines(self) -> list[Run]:
        """Joins runs that touch. Embossed or selected text is drawn twice, and counts once."""
        lines: list[Run] = []
        for run in self.engine.runs:
            level = [line for line in lines if abs(line.baseline - run.baseline) < 2.5]
            if twin := next(
                (line for line in level if run.text in line.text and line.left - 2.5 < run.left < line.right - 1), None
            ):
                twin.clip = None
            elif before := next((line for line in level if abs(line.right - run.left) < 1), None):
                before.text, before.right = before.text + run.text, run.right
            else:
                lines.append(run)
        for line in lines:
            line.right -= line.space * (len(line.text) - len(line.text.rstrip()))
        return lines
