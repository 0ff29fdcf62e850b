"""Words and typeset formulas, broken into lines."""

import math
import re
from contextlib import suppress

from PySide6.QtGui import QFontMetricsF

from svmviz.draw.latex import Source, Typeset, breakable, pieces, typeset
from svmviz.errors import InputError
from svmviz.ui.style import Style

INLINE = 1.14  # the formula's font is smaller to the eye than the text's

Word = list[str | Typeset]  # what a line may not be broken within; with no parts, a line break
Placed = tuple[str | Typeset, float, float, float]  # a part, its left edge, its baseline, and its shrinkage


def typeset_all(parts: list[str | Source]) -> list[str | Typeset]:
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


def words(parts: list[str | Typeset]) -> list[Word]:
    found: list[Word] = []
    joined = False
    for part in parts:
        for bit in re.findall(r"\n|[ \t]+|[^ \t\n]+", part) if isinstance(part, str) else [part]:
            blank = isinstance(bit, str) and bit[0] in " \t\n"
            if bit == "\n" or not (blank or joined):
                found.append([])
            if not blank:
                found[-1].append(bit)
            joined = not blank
    return found


def paragraph_parts(text: str) -> list[str | Source]:
    """Of plain text with $formulas$. A lone $ is shown as it is."""
    with suppress(InputError):
        return [part for piece in pieces(text) for part in _with_line_breaks(piece)]
    return [text]


def equation_parts(latex: str) -> list[str | Source]:
    """Of a line of a calculation, which may break between its terms."""
    return [part for source in breakable(latex) if latex for part in (source, " ")]


def em(style: Style, size: float) -> float:
    """The em of a formula in text of this size, in pixels."""
    return INLINE * size * style.scale


def flow(
    words: list[Word], width: float, style: Style, size: float, centres_displayed: bool = False
) -> tuple[list[Placed], float]:
    """The parts in lines of this width, and the height of all."""
    metrics, unit = QFontMetricsF(style.font(size)), em(style, size)
    space, leading = metrics.horizontalAdvance(" "), 0.16 * unit
    lines: list[list[tuple[str | Typeset, float, float]]] = [[]]
    x = 0.0
    for word in words:
        widths = [metrics.horizontalAdvance(p) if isinstance(p, str) else p.width * unit for p in word]
        shrink = min(1.0, max(width - 2, 1) / (sum(widths) or 1))
        if not word or (x and x + shrink * sum(widths) > width):
            lines.append([])
            x = 0.0
        for part, advance in zip(word, widths, strict=True):
            lines[-1].append((part, x, shrink))
            x += shrink * advance
        x += space * bool(word)
    placed, top = [], 0.0
    for line in lines if words else []:
        formulas = [(part, shrink * unit) for part, _, shrink in line if isinstance(part, Typeset)]
        height_share = 1.0 if line else 0.4
        ascent = max([height_share * metrics.ascent(), *(part.ascent * own for part, own in formulas)])
        descent = max([height_share * metrics.descent(), *(part.descent * own for part, own in formulas)])
        indent = 0.0
        if centres_displayed and formulas and not formulas[0][0].inline:
            indent = max(0.0, width - formulas[0][0].width * formulas[0][1]) / 2
        baseline = float(math.ceil(top + ascent))
        placed += [(part, indent + left, baseline, shrink) for part, left, shrink in line]
        top = math.ceil(top + ascent) + descent + leading
    return placed, top
