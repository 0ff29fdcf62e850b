"""Plain text and typeset formulas, cut short or broken into lines, and the part that shows them."""

import math
import re
from bisect import bisect
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from svmviz.draw.box import Box
from svmviz.draw.latex import LatexSource, Typeset, breakable, known, pieces, typeset
from svmviz.draw.layout import Part
from svmviz.draw.painter import Painter
from svmviz.draw.style import Style
from svmviz.errors import InputError

_FORMULA_SIZE = 1.14  # the formulas' font is smaller to the eye than the text's

Content = tuple[str | Typeset, ...]


def elided(
    text: str, width: float, style: Style, size: float = 12, bold: bool = False, cut: float = 1.0
) -> str:
    """The text, or as much as fits in the width with an ellipsis. `cut` is the share that comes before it."""

    def shortened(length: int) -> str:
        before = round(cut * length)
        return f"{text[:before].rstrip()}…{text[len(text) - length + before :]}"

    if style.measure(text, size, bold)[0] <= width + 0.5:
        return text
    lengths = range(1, min(len(text), 400))
    return shortened(
        bisect(lengths, width, key=lambda length: style.measure(shortened(length), size, bold)[0])
    )


def paragraph_sources(text: str) -> list[str | LatexSource]:
    """Of plain text with $formulas$. A $$formula$$ gets a line of its own, and a lone $ is shown as it is."""
    try:
        found = pieces(text)
    except InputError:
        return [text]
    sources: list[str | LatexSource] = []
    for piece in found:
        sources += [piece] if isinstance(piece, str) or piece.inline else ["\n", piece, "\n"]
    return sources


def equation_sources(latex: str) -> list[str | LatexSource]:
    """Of a line of a calculation, which may break between its terms."""
    return [piece for source in breakable(latex) if latex for piece in (source, " ")]


def iter_typeset(sources: Sequence[str | LatexSource]) -> Generator[None, None, Content]:
    """It takes tens of milliseconds for each new formula. One that cannot be set is shown as written."""
    content: list[str | Typeset] = []
    for source in sources:
        if isinstance(source, LatexSource) and not known(source):
            yield None
        try:
            content.append(source if isinstance(source, str) else typeset(source))
        except InputError:
            content.append(source if isinstance(source, str) else source.latex)
    return tuple(content)


@dataclass(frozen=True)
class _Run:
    piece: str | Typeset
    left: float
    baseline: float
    shrink: float  # below 1 for a word that is wider than a line


def _words(content: Content) -> list[list[str | Typeset]]:
    """What a line may not be broken within. A word with no pieces is a line break."""
    words: list[list[str | Typeset]] = []
    joined = False
    for piece in content:
        for bit in re.findall(r"\n|[ \t]+|[^ \t\n]+", piece) if isinstance(piece, str) else [piece]:
            blank = isinstance(bit, str) and bit[0] in " \t\n"
            if bit == "\n" or not (blank or joined):
                words.append([])
            if not blank:
                words[-1].append(bit)
            joined = not blank
    return words


@lru_cache(maxsize=512)
def _flow(
    content: Content,
    width: float,
    style: Style,
    size: float,
    bold: bool,
    align: float,
    centres_formulas: bool,
) -> tuple[list[_Run], float]:
    """The runs of text and the formulas in lines of this width, and the height of all."""
    em = _FORMULA_SIZE * size * style.scale
    space, line_height, text_ascent = style.metrics(" ", size, bold)
    lines: list[list[tuple[str | Typeset, float, float]]] = [[]]
    ends = [0.0]
    for word in (words := _words(content)):
        widths = [
            style.measure(bit, size, bold)[0] if isinstance(bit, str) else bit.width * em for bit in word
        ]
        shrink = min(1.0, max(width - 2, 1) / (sum(widths) or 1))
        if not word or (lines[-1] and ends[-1] + space + shrink * sum(widths) > width):
            lines.append([])
            ends.append(0.0)
        line = lines[-1]
        ends[-1] += space * bool(line)
        for index, (bit, advance) in enumerate(zip(word, widths, strict=True)):
            if line and isinstance(bit, str) and isinstance(line[-1][0], str) and shrink == line[-1][2] == 1:
                line[-1] = (line[-1][0] + " " * (not index) + bit, *line[-1][1:])
            else:
                line.append((bit, ends[-1], shrink))
            ends[-1] += shrink * advance
    runs, top = [], 0.0
    for line, end in zip(lines, ends, strict=True) if words else ():
        formulas = [(bit, shrink * em) for bit, _, shrink in line if isinstance(bit, Typeset)]
        share = 1.0 if line else 0.4
        ascent = max([share * text_ascent, *(bit.ascent * own for bit, own in formulas)])
        descent = max([share * (line_height - text_ascent), *(bit.descent * own for bit, own in formulas)])
        is_displayed = centres_formulas and bool(formulas) and not formulas[0][0].inline
        indent, baseline = max(0.0, width - end) * (0.5 if is_displayed else align), math.ceil(top + ascent)
        runs += [_Run(bit, indent + left, baseline, shrink) for bit, left, shrink in line]
        top = baseline + descent + 0.12 * em
    return runs, top


@dataclass
class Text(Part):
    """Wrapped text. A string is shown as it is; for formulas, give what `iter_typeset` returns."""

    content: str | Content
    tone: str = "foreground"  # a colour of the theme
    bold: bool = False
    align: float = 0.0  # 0 is flush left, ½ centred and 1 flush right
    size: float = 13
    centres_formulas: bool = True  # those that are displayed
    stretch: float = 1

    def _flow(self, width: float, style: Style) -> tuple[list[_Run], float]:
        content = (self.content,) if isinstance(self.content, str) else self.content
        return _flow(content, round(width), style, self.size, self.bold, self.align, self.centres_formulas)

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        height = self._flow(width, style)[1]
        return height, height

    def first_line_middle(self, width: float, style: Style) -> float:
        """How far below the top a bullet beside it belongs."""
        runs, (_, height, ascent) = self._flow(width, style)[0], style.metrics(" ", self.size, self.bold)
        return (runs[0].baseline - ascent if runs else 0) + height / 2

    def paint(self, painter: Painter, box: Box) -> None:
        style, colour = painter.style, getattr(painter.style.theme, self.tone)
        for run in self._flow(box.width, style)[0]:
            left, baseline, size = box.left + run.left, box.top + run.baseline, self.size * run.shrink
            if isinstance(run.piece, Typeset):
                painter.formula(run.piece, left, baseline, _FORMULA_SIZE * size * style.scale, colour)
            else:
                _, height, ascent = style.metrics(" ", size, self.bold)
                painter.text(
                    run.piece, (left, baseline - ascent + height / 2), colour, size, self.bold, anchor=0
                )


def heading(text: str) -> Text:
    return Text(text, bold=True, align=0.5)


class Message(Text):
    """A sentence in place of a picture, in the middle of its box."""

    def __init__(self, text: str) -> None:
        super().__init__(text, "muted", align=0.5)

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        return self._flow(width - 32, style)[1], math.inf

    def paint(self, painter: Painter, box: Box) -> None:
        spare = max(0.0, box.height - self.heights(box.width, painter.style)[0])
        super().paint(painter, box.inset(16, round(spare / 2), 16, 0))


class Caption(Text):
    """On the screen it shrinks only when its width changes, so that new digits do not move a plot."""

    _tallest: tuple[object, float] = (None, 0.0)

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        height = super().heights(width, style)[0]
        if not style.on_page and height:
            key = round(width), style.scale
            height = max(height, self._tallest[1]) if self._tallest[0] == key else height
            self._tallest = key, height
        return height, height
