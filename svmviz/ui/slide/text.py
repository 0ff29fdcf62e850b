"""Plain text and formulas on a slide."""

from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter
from PySide6.QtSvg import QSvgRenderer

from svmviz.draw.latex import Source
from svmviz.ui import text_flow
from svmviz.ui.slide.layout import GAP, Part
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


@dataclass
class Formulas(Part):
    """Words and formulas in lines, with a remark at the right. The formulas are outlines, not images."""

    parts: list[str | Source]
    remark: str = ""
    tone: str = "foreground"
    size: float = 14

    @cached_property
    def _words(self) -> list[text_flow.Word]:
        return text_flow.words(text_flow.typeset_all(self.parts))

    def _flow(self, width: float, style: Style) -> tuple[list[text_flow.Placed], float]:
        aside = style.measure(self.remark)[0] + GAP * style.scale * bool(self.remark)
        return text_flow.flow(self._words, width - aside, style, self.size)

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        height = self._flow(width, style)[1]
        return height, height

    def paint(self, painter: QPainter, rect: QRectF, style: Style, vector: bool) -> None:
        colour, baseline = getattr(style.theme, self.tone), 0.0
        painter.translate(rect.topLeft())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for part, x, baseline, shrink in self._flow(rect.width(), style)[0]:
            if isinstance(part, str):
                painter.setPen(QColor(colour))
                painter.setFont(style.font(max(1.0, self.size * shrink)))
                painter.drawText(QPointF(x, baseline), part)
            else:
                em = text_flow.em(style, self.size) * shrink
                box = QRectF(
                    x, baseline - part.ascent * em, part.width * em, (part.ascent + part.descent) * em
                )
                QSvgRenderer(part.svg.replace('"black"', f'"{colour}"').encode()).render(painter, box)
        painter.setPen(QColor(style.theme.muted))
        painter.setFont(style.font())
        painter.drawText(QPointF(rect.width() - style.measure(self.remark)[0], baseline), self.remark)
