"""Fitting LaTeX sums and matrices into the width of a page."""

import re
from collections.abc import Sequence
from itertools import pairwise

from svmviz.draw.latex import cuts

_TERMS_IN_LINE = 6
PAGE_WIDTH = 60  # in digits; a line of LaTeX's article class holds 69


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


def wrapped(start: str, parts: list[str], end: str = "", width: int = _TERMS_IN_LINE) -> list[str]:
    """A long sum over several lines."""
    lines = [" ".join(parts[first : first + width]) for first in range(0, len(parts), width)]
    lines = [f"{start} {lines[0]}", *(rf"\qquad {line}" for line in lines[1:])]
    return [line.strip() for line in (*lines[:-1], f"{lines[-1]} {end}")]
