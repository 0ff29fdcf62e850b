"""Numbers and sums as LaTeX that both amsmath and ziamath can set."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise

from svmviz.draw.latex import cuts

Number = Fraction | float

_SIMPLE = 1000  # the largest denominator that is shown
_TERMS_IN_LINE = 6
PAGE_WIDTH = 60  # in digits; a line of LaTeX's article class holds 69


def _digits(value: Number) -> str:
    mantissa, _, exponent = f"{float(value) + 0.0:.5g}".partition("e")
    return mantissa + (rf" \cdot 10^{{{int(exponent)}}}" if exponent else "")


def _simple(value: Number) -> bool:
    return not isinstance(value, float) and value.denominator <= _SIMPLE and abs(value.numerator) < 10**7


def number(value: Number) -> str:
    if isinstance(value, float) or not _simple(value):
        return _digits(value)
    if value.denominator == 1:
        return str(value)
    return rf"{'-' * (value < 0)}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def root(factor: Fraction, radicand: int) -> str:
    """factor·√radicand, for a positive factor."""
    top = str(factor.numerator)
    if radicand > 1:
        top = rf"{top * (factor.numerator > 1)}\sqrt{{{radicand}}}"
    return top if factor.denominator == 1 else rf"\frac{{{top}}}{{{factor.denominator}}}"


def given(value: Number) -> str:
    """An input of the problem in LaTeX: a decimal if it was typed as one, otherwise a fraction."""
    return _digits(value) if Fraction(f"{float(value):.5g}") == value else number(value)


def equals(*values: Number) -> str:
    """The sign to put before these values: ≈ if showing them rounds any."""
    unrounded = all(_simple(value) or Fraction(f"{float(value):.5g}") == value for value in values)
    return "=" if unrounded else r"\approx"


def vector(entries: Iterable[str]) -> str:
    return rf"\left({', '.join(entries)}\right)"


def matrix(rows: Sequence[Sequence[str]]) -> str:
    body = r" \\ ".join(" & ".join(row) for row in rows)
    return rf"\left(\begin{{array}}{{{'r' * len(rows[0])}}} {body} \end{{array}}\right)"


def width(latex: str) -> float:
    """Roughly how wide a formula is set, in digits."""
    latex = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", lambda parts: max(parts.groups(), key=len) + ".", latex)
    latex = re.sub(r"\\(left|right|text)\b|\\[,;]", "", latex).replace(r"\quad", "00")
    operators = len(re.findall(r" [-+=<] |-|\\(?:approx|[lg]eq|cdot|sum|qquad)", latex))
    symbols = re.sub(r"[\s{}_^]", "", re.sub(r"\\[A-Za-z]+", "0", latex))
    return len(symbols) + 1.4 * operators - 0.4 * symbols.count(".")


def column_groups(rows: Sequence[Sequence[str]], room: float) -> list[slice]:
    """The columns of a matrix, in as few equal groups as fit that width."""
    widths = [max(map(width, column)) + 2 for column in zip(*rows, strict=True)]
    count = len(widths)
    for groups in range(1, count + 1):
        size = -(-count // groups)
        found = [slice(first, min(first + size, count)) for first in range(0, count, size)]
        if all(sum(widths[group]) <= room for group in found):
            break
    return found


def page_lines(latex: str) -> list[str]:
    """A formula over as many lines as the page's width needs."""
    places = [0, *cuts(latex), len(latex)]
    first, *parts = (latex[start:end] for start, end in pairwise(places))
    lines = [first]
    for part in parts:
        if width(lines[-1] + part) <= PAGE_WIDTH:
            lines[-1] += part
        else:
            lines.append(r"\qquad {}" + part.removeprefix(r"\quad"))
    return lines


def terms(pairs: Iterable[tuple[str, str]]) -> list[str]:
    """Each (factor, symbol) with its sign, leaving out the factor 1 and terms that are 0."""
    found = []
    for factor, symbol in pairs:
        size = factor.removeprefix("-")
        if size != "0":
            product = symbol if size == "1" and symbol else rf"{size}\,{symbol}" if symbol else size
            found.append(f"{'+' if size == factor else '-'} {product}")
    return [found[0].removeprefix("+ "), *found[1:]] if found else ["0"]


def wrapped(start: str, parts: list[str], end: str = "", width: int = _TERMS_IN_LINE) -> list[str]:
    """A long sum over several lines."""
    lines = [" ".join(parts[first : first + width]) for first in range(0, len(parts), width)]
    lines = [f"{start} {lines[0]}", *(rf"\qquad {line}" for line in lines[1:])]
    return [line.strip() for line in (*lines[:-1], f"{lines[-1]} {end}")]
