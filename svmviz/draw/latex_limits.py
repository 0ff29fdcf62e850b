"""The limits on a formula, which keep its typesetting short. docs/lesson-format.md states them."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

MAX_CHARACTERS = 6000
MAX_DEPTH = 8  # groups within groups
MAX_SYMBOLS = 12_000  # ziamath lays out each group twice, so a symbol counts double for each group around it
MAX_SIDE_BY_SIDE = 250  # symbols in one group, whose time grows with the square of their number
MAX_ROWS = 50
MAX_LENGTH = 20  # ems, of one space or rule
MAX_HEIGHT = 100  # ems, of all spaces and rules together

_GROUPS = {"mrow", "mtd", "msqrt", "mpadded", "mphantom", "menclose"}
_DEFINITION = re.compile(r"\\(?:(?:re)?new(?:command|environment)|def|let|DeclareMathOperator)(?![A-Za-z])")
_LONG_COUNT = re.compile(r"(?:\\multi(?:column|row)|alignat\*?\}|alignedat\})\s*\{?\s*\d{3}")
_LENGTH = re.compile(r"([-+]?[\d.]+(?:e[-+]?\d+)?|inf|nan)\s*([a-z%]*)", re.IGNORECASE)
_VERTICAL = ("height", "depth", "voffset", "linethickness", "rowspacing", "minsize")
_LENGTHS = (*_VERTICAL, "width", "lspace", "rspace", "mathsize", "maxsize", "columnspacing")
_EMS = {"in": 7.2, "cm": 2.85, "mm": 0.285, "pc": 1.2, "ex": 0.43, "mu": 1 / 18, "%": 0.01}
_EMS |= dict.fromkeys(("pt", "px", "bp"), 0.1)


def source_fault(latex: str) -> str:
    """Which limit the LaTeX exceeds, as the end of a sentence; empty if none."""
    if len(latex) > MAX_CHARACTERS:
        return f"is longer than {MAX_CHARACTERS:,} characters"
    if found := _DEFINITION.search(latex):
        return f"defines a command with {found[0]}, which a formula may not do"
    if _LONG_COUNT.search(latex):
        return "asks for 100 columns or rows, or more"
    return ""


def _depths(element: Element, depth: int) -> Iterator[int]:
    yield depth
    for child in element:
        yield from _depths(child, depth + (element.tag in _GROUPS))


def _ems(value: str) -> float:
    """The longest of the lengths in an attribute. Raises ValueError for a malformed number."""
    lengths = (abs(float(size)) * _EMS.get(unit, 1.0) for size, unit in _LENGTH.findall(value))
    return max(lengths, default=0.0)


def layout_fault(mathml: Element) -> str:
    """Which limit the MathML exceeds, like `source_fault`. Its tags must have no namespace."""
    depths = list(_depths(mathml, -1))  # the whole formula is a group
    if max(depths) > MAX_DEPTH:
        return f"is nested more than {MAX_DEPTH} deep"
    if sum(2**depth for depth in depths) > MAX_SYMBOLS:
        return "has too many symbols for the depth of its brackets"
    elements = list(mathml.iter())
    if sum(each.tag == "mtr" or each.get("linebreak") == "newline" for each in elements) > MAX_ROWS:
        return f"has more than {MAX_ROWS} rows"
    if max(map(len, elements)) > MAX_SIDE_BY_SIDE:
        return f"has more than {MAX_SIDE_BY_SIDE} symbols side by side"
    lengths = [
        (name, _ems(each.get(name, ""))) for each in elements for name in _LENGTHS if name in each.attrib
    ]
    if not all(length <= MAX_LENGTH for _, length in lengths):
        return f"has a space or a rule of more than {MAX_LENGTH} em"
    if sum(length for name, length in lengths if name in _VERTICAL) > MAX_HEIGHT:
        return f"has spaces and rules that are more than {MAX_HEIGHT} em high together"
    return ""
