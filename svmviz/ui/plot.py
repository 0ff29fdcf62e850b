"""A pyqtgraph plot for the docks, in the document's theme and with none of the stock menus."""

import pyqtgraph as pg
from PySide6.QtWidgets import QFrame, QGraphicsWidget

from svmviz.engine.polynomial import raised
from svmviz.figure.numerals import number
from svmviz.live.document import Document


def decade(power: int) -> str:
    """The label of a tick on a logarithmic axis."""
    return number(10.0**power) if -3 <= power <= 3 else f"10{'⁻' * (power < 0)}{raised(abs(power))}"


def set_margins(item: pg.PlotItem, left: float, top: float, right: float, bottom: float) -> None:
    """Through Qt's own method: `item.layout` is the layout or that method, by pyqtgraph's version."""
    layout = QGraphicsWidget.layout(item)
    layout.setContentsMargins(left, top, right, bottom)
    layout.activate()


class _Axis(pg.AxisItem):
    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [text.replace("-", "−") for text in super().tickStrings(values, scale, spacing)]


class Plot(pg.PlotWidget):
    """pyqtgraph reads axis names, titles, legends and text items as HTML: escape a user's text for them."""

    def __init__(self, document: Document, name: str, bottom: str = "", left: str = "") -> None:
        super().__init__(enableMenu=False, axisItems={side: _Axis(side) for side in ("bottom", "left")})
        self.document = document
        self._axis_names = {"bottom": bottom, "left": left}
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAntialiasing(True)
        self.setAcceptDrops(False)
        self.setMinimumSize(120, 90)
        self.plotItem.hideButtons()
        set_margins(self.plotItem, 5, 8, 10, 4)
        self.getViewBox().setMouseEnabled(False, False)
        document.style_changed.connect(self._restyle)
        self._restyle()

    def name_axes(self, **names: str) -> None:
        """By side: bottom, left."""
        if names.items() - self._axis_names.items():
            self._axis_names.update(names)
            self._restyle()

    def _restyle(self) -> None:
        style = self.document.style
        self.setBackground(style.theme.paper)
        for side, name in self._axis_names.items():
            axis = self.plotItem.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(style.theme.rule)
            axis.setTextPen(style.theme.muted)
            axis.setTickFont(style.font(11))
            axis.setStyle(maxTickLevel=1)
            axis.setLabel(name, color=style.theme.ink, **{"font-size": f"{style.font(12).pixelSize()}px"})
