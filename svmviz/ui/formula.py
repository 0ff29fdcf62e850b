"""Typeset formulas, alone or within a paragraph. They are set in the background, so no frame waits."""

import math
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmviz.draw.latex import Source, Typeset, known
from svmviz.live.document import Document
from svmviz.live.jobs import LatestJob
from svmviz.ui import text_flow

PAUSE_MS = 100  # a formula whose numbers keep changing is set no more often than this


@lru_cache(maxsize=200)
def _image(formula: Typeset, em: float, colour: str) -> QImage:
    """`em` is in device pixels. The baseline falls between two rows of them, which keeps it sharp."""
    from PySide6.QtSvg import QSvgRenderer

    above = math.ceil(formula.ascent * em)
    size = QSize(math.ceil(formula.width * em) + 1, above + math.ceil(formula.descent * em) + 1)
    image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    box = QRectF(0, above - formula.ascent * em, formula.width * em, (formula.ascent + formula.descent) * em)
    with QPainter(image) as painter:
        renderer = QSvgRenderer(formula.svg.encode())
        renderer.render(painter, box)
        painter.setOpacity(0.5)  # hairlines would fade beside hinted text
        renderer.render(painter, box)
        painter.setOpacity(1.0)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(image.rect(), QColor(colour))
    return image


class _Flow(QWidget):
    """Words and formulas in lines. What it showed stays until all of the new formulas are set."""

    centres_displayed_formulas = False

    def __init__(self, document: Document, size: float, tone: str) -> None:
        """`tone` names a colour of the theme."""
        super().__init__()
        self._document, self._size, self._tone = document, size, tone
        self._text = ""
        self._words: list[text_flow.Word] = []
        self._pending: list[str | Source] | None = None
        self._job = LatestJob(document.jobs, self, document.refused, queue="formulas")
        self._pause = QTimer(self, interval=PAUSE_MS, singleShot=True)
        self._pause.timeout.connect(self._typeset_pending)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        document.style_changed.connect(self._lay_out)

    def text(self) -> str:
        return self._text

    @property
    def busy(self) -> bool:
        """Whether what is shown is older than `text()`."""
        return self._job.busy or self._pending is not None

    def _set_parts(self, text: str, parts: list[str | Source]) -> None:
        if text == self._text:
            return
        self._text = text
        self.setAccessibleName(text)
        found = [part if isinstance(part, str) else known(part) for part in parts]
        if None in found:
            self._pending = parts
            self._typeset_pending()
        else:
            self._job.cancel()
            self._pending = None
            self._show([part for part in found if part is not None])

    def _typeset_pending(self) -> None:
        if self._pending is not None and not (self._job.busy or self._pause.isActive()):
            parts, self._pending = self._pending, None
            self._job.submit(lambda _: text_flow.typeset_all(parts), self._show).ended.connect(
                self._pause.start
            )

    def _show(self, parts: list[str | Typeset]) -> None:
        self._words = text_flow.words(parts)
        self._lay_out()

    def _lay_out(self) -> None:
        self.updateGeometry()
        self.update()

    def _flow(self, width: float) -> tuple[list[text_flow.Placed], float]:
        style, centres = self._document.style, self.centres_displayed_formulas
        return text_flow.flow(self._words, width, style, self._size, centres)

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self._flow(width)[1])

    def sizeHint(self) -> QSize:
        width = round(300 * self._document.style.scale)
        return QSize(width, self.heightForWidth(width))

    def minimumSizeHint(self) -> QSize:
        return QSize(40, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        style, ratio = self._document.style, self.devicePixelRatioF()
        colour = getattr(style.theme, self._tone)
        with QPainter(self) as painter:
            painter.setPen(QColor(colour))
            for part, x, baseline, shrink in self._flow(self.width())[0]:
                if isinstance(part, str):
                    painter.setFont(style.font(max(1.0, self._size * shrink)))
                    painter.drawText(QPointF(x, baseline), part)
                    continue
                em = text_flow.em(style, self._size) * shrink * ratio
                image = _image(part, em, colour)
                left, top = round(x * ratio), round(baseline * ratio) - math.ceil(part.ascent * em)
                box = QRectF(left / ratio, top / ratio, image.width() / ratio, image.height() / ratio)
                painter.drawImage(box, image)


class EquationLine(_Flow):
    """A line of a calculation, set flush left. A long one breaks between its terms rather than shrink."""

    def __init__(self, document: Document, size: float = 14) -> None:
        super().__init__(document, size, "foreground")

    def set_text(self, latex: str) -> None:
        self._set_parts(latex, text_flow.equation_parts(latex))


class Paragraph(_Flow):
    """Wrapped plain text with $formulas$. A line break is kept, and a $$formula$$ gets a line of its own."""

    centres_displayed_formulas = True

    def __init__(
        self, document: Document, text: str = "", size: float = 13, tone: str = "foreground"
    ) -> None:
        super().__init__(document, size, tone)
        self.set_text(text)

    def set_text(self, text: str) -> None:
        self._set_parts(text, text_flow.paragraph_parts(text))
