"""Each kind of chart layer as a pyqtgraph item."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from mbdesk.figures.chart import Boxes, Heatmap, Labels, Layer, Line, Points
from mbdesk.gui.charts.marks import outline
from mbdesk.gui.theme import colour_of

PIXELS_PER_POINT = 4 / 3
# Smoothing a longer line takes Qt more time than a repaint may.
LONGEST_SMOOTH_LINE = 2000


def item_of(layer: Layer) -> pg.GraphicsObject:
    match layer:
        case Points():
            return pg.ScatterPlotItem(
                x=np.asarray(layer.x, float),
                y=np.asarray(layer.y, float),
                symbol=outline(layer.shape),
                size=np.round(np.asarray(layer.size) * PIXELS_PER_POINT, 1).tolist(),
                brush=colour_of(layer.colour, layer.opacity),
                pen=None,
                antialias=True,
            )
        case Line():
            pen = pg.mkPen(
                colour_of(layer.colour, layer.opacity),
                width=layer.width * PIXELS_PER_POINT,
                style=Qt.PenStyle.DashLine if layer.dashed else Qt.PenStyle.SolidLine,
            )
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            return pg.PlotCurveItem(
                np.asarray(layer.x, float),
                np.asarray(layer.y, float),
                pen=pen,
                connect="finite",
                antialias=len(layer.x) <= LONGEST_SMOOTH_LINE,
            )
        case Boxes():
            edges = {name: np.asarray(getattr(layer, name)) for name in ("x0", "x1", "y0", "y1")}
            brush = colour_of(layer.colour, layer.opacity)
            return pg.BarGraphItem(**edges, brush=brush, pen=pg.mkPen(None))
        case Labels():
            return _LabelsItem(layer)
        case Heatmap():
            rows, columns = layer.values.shape
            image = pg.ImageItem(
                layer.values,
                axisOrder="row-major",
                levels=(layer.low, layer.high),
                lut=pg.ColorMap(None, list(layer.palette)).getLookupTable(nPts=255),
            )
            image.setRect(QRectF(-0.5, -0.5, columns, rows))
            return image


def is_empty(layer: Layer) -> bool:
    if isinstance(layer, Heatmap):
        return not np.isfinite(layer.values).any()
    return not np.isfinite(np.asarray(layer.y0 if isinstance(layer, Boxes) else layer.y)).any()


class _LabelsItem(pg.GraphicsObject):
    """All of a layer's texts in one item, which is many times quicker than a TextItem each."""

    def __init__(self, labels: Labels) -> None:
        super().__init__()
        self._labels = labels

    def dataBounds(self, axis: int, *_: object, **__: object) -> tuple[float, float]:
        values = np.asarray(self._labels.y if axis else self._labels.x)
        return np.nanmin(values), np.nanmax(values)

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: object) -> None:
        labels = self._labels
        to_screen = painter.transform()
        painter.resetTransform()
        painter.setPen(colour_of(labels.colour))
        metrics = painter.fontMetrics()
        before = {"start": 0.0, "middle": 0.5, "end": 1.0}[labels.anchor]
        for x, y, text in zip(labels.x, labels.y, labels.texts, strict=True):
            shift = QPointF(-before * metrics.horizontalAdvance(text), metrics.capHeight() / 2)
            painter.drawText(to_screen.map(QPointF(x, y)) + shift, text)
