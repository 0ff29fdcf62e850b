"""Plain text and formulas on a slide."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from svmviz.ui.slide.layout import Part
from svmviz.ui.style import Style

_WRAP = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignTop


@dataclass
class Text(Part):
    text: str
    tone: str = "foreground"  # a colour of the theme
    bold: bool = False
    centred: bool = False
    size: float = 13

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        metrics = QFontMetricsF(style.font(self.size, self.bold))
        height = metrics.boundingRect(QRectF(0, 0, width - 2, 0), _WRAP, self.text).height()
        return (height, height) if self.text else (0, 0)

    def paint(self, painter: QPainter, rect: QRectF, style: Style, vector: bool) -> None:
        painter.setFont(style.font(self.size, self.bold))
        painter.setPen(QColor(getattr(style.theme, self.tone)))
        side = Qt.AlignmentFlag.AlignHCenter if self.centred else Qt.AlignmentFlag.AlignLeft
        painter.drawText(rect, _WRAP | side | Qt.TextFlag.TextDontClip, self.text)


def heading(text: str) -> Text:
    return Text(text, bold=True, centred=True)
