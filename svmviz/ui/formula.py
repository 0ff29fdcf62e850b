"""Typeset formulas, alone or within a paragraph. They are set in the background, so no frame waits."""

import math
import re
from contextlib import suppress
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmviz.errors import InputError
from svmviz.figure.latex import Source, Typeset, breakable, known, pieces, typeset
from svmviz.live.document import Document
from svmviz.live.jobs import LatestJob

PAUSE_MS = 100  # a formula whose numbers keep changing is set no more often than this
INLINE = 1.14  # the formula's font is smaller to the eye than the text's

Word = list[str | Typeset]  # what a line may not be broken within; with no parts, a line break


def _typeset_all(parts: list[str | Source]) -> list[str | Typeset]:
    """A formula that cannot be set is shown as it was written."""
    done: list[str | Typeset] = []
    for part in parts:
        try:
            done.append(part if isinstance(part, str) else typeset(part))
        except InputError:
            done.append(part if isinstance(part, str) else part.latex)
    return done


def _with_line_breaks(piece: str | Source) -> list[str | Source]:
    return [piece] if isinstance(piece, str) or piece.inline else ["\n", piece, "\n"]


def _words(parts: list[str | Typeset]) -> list[Word]:
    words: list[Word] = []
    joined = False
    for part in parts:
        for bit in re.findall(r"\n|[ \t]+|[^ \t\n]+", part) if isinstance(part, str) else [part]:
            blank = isinstance(bit, str) and bit[0] in " \t\n"
            if bit == "\n" or not (blank or joined):
                words.append([])
            if not blank:
                words[-1].append(bit)
            joined = not blank
    return words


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
        self._words: list[Word] = []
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
            self._job.submit(lambda _: _typeset_all(parts), self._show).ended.connect(self._pause.start)

    def _show(self, parts: list[str | Typeset]) -> None:
        self._words = _words(parts)
        self._lay_out()

    def _lay_out(self) -> None:
        self.updateGeometry()
        self.update()

    def _flow(self, width: float) -> tuple[list[tuple[str | Typeset, float, float, float]], float]:
        """Each part with its left edge, its baseline and how much it is shrunk; and the height of all."""
        metrics, em = QFontMetricsF(self._document.style.font(self._size)), self._em
        space, leading = metrics.horizontalAdvance(" "), 0.16 * em
        lines: list[list[tuple[str | Typeset, float, float]]] = [[]]
        x = 0.0
        for word in self._words:
            widths = [metrics.horizontalAdvance(p) if isinstance(p, str) else p.width * em for p in word]
            shrink = min(1.0, max(width - 2, 1) / (sum(widths) or 1))
            if not word or (x and x + shrink * sum(widths) > width):
                lines.append([])
                x = 0.0
            for part, advance in zip(word, widths, strict=True):
                lines[-1].append((part, x, shrink))
                x += shrink * advance
            x += space * bool(word)
        placed, top = [], 0.0
        for line in lines if self._words else []:
            formulas = [(part, shrink * em) for part, _, shrink in line if isinstance(part, Typeset)]
            height_share = 1.0 if line else 0.4
            ascent = max([height_share * metrics.ascent(), *(part.ascent * size for part, size in formulas)])
            descent = max(
                [height_share * metrics.descent(), *(part.descent * size for part, size in formulas)]
            )
            indent = 0.0
            if self.centres_displayed_formulas and formulas and not formulas[0][0].inline:
                indent = max(0.0, width - formulas[0][0].width * formulas[0][1]) / 2
            baseline = float(math.ceil(top + ascent))
            placed += [(part, indent + left, baseline, shrink) for part, left, shrink in line]
            top = math.ceil(top + ascent) + descent + leading
        return placed, top

    @property
    def _em(self) -> float:
        return INLINE * self._size * self._document.style.scale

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
                em = self._em * shrink * ratio
                image = _image(part, em, colour)
                left, top = round(x * ratio), round(baseline * ratio) - math.ceil(part.ascent * em)
                box = QRectF(left / ratio, top / ratio, image.width() / ratio, image.height() / ratio)
                painter.drawImage(box, image)


class EquationLine(_Flow):
    """A line of a calculation, set flush left. A long one breaks between its terms rather than shrink."""

    def __init__(self, document: Document, size: float = 14) -> None:
        super().__init__(document, size, "foreground")

    def set_text(self, latex: str) -> None:
        self._set_parts(latex, [part for source in breakable(latex) if latex for part in (source, " ")])


class Paragraph(_Flow):
    """Wrapped plain text with $formulas$. A line break is kept, and a $$formula$$ gets a line of its own."""

    centres_displayed_formulas = True

    def __init__(
        self, document: Document, text: str = "", size: float = 13, tone: str = "foreground"
    ) -> None:
        super().__init__(document, size, tone)
        self.set_text(text)

    def set_text(self, text: str) -> None:
        parts: list[str | Source] = [text]
        with suppress(InputError):  # a lone $ is shown as it is
            parts = [part for piece in pieces(text) for part in _with_line_breaks(piece)]
        self._set_parts(text, parts)
