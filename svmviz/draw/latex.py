"""Typeset LaTeX as SVG, and split text into plain parts and $formulas$."""

import re
import threading
from collections import OrderedDict
from dataclasses import dataclass
from functools import cached_property
from xml.etree import ElementTree

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.latex_limits import layout_fault, source_fault
from svmviz.engine.data.arrays import Floats
from svmviz.errors import InputError

KEPT = 600
_SHORTEST_CUT = 40  # characters
PATH_EM = 100  # the size at which outlines are made
_MARGIN = 6  # the margin around a formula, at that size
_DOLLAR = r"(?<!\\)\$"
_FORMULA = re.compile(rf"({_DOLLAR}\$?)((?:[^$]|(?<=\\)\$)+?)(?<!\\)\1")


@dataclass(frozen=True, eq=False)
class Typeset:
    """Lengths are in ems."""

    latex: str
    svg: str  # in black
    width: float
    ascent: float
    descent: float
    inline: bool

    @cached_property
    def path(self) -> str:
        """Its strokes as one SVG path, at the size PATH_EM, with y downwards from the baseline."""
        parts = []
        for node in ElementTree.fromstring(self.svg).iter():
            if node.tag.endswith("rect"):
                box = Box(*(float(node.get(name, 0)) for name in ("x", "y", "width", "height")))
                parts.append(f"M {' L '.join(f'{x:g} {y:g}' for x, y in box.corners)} Z")
            elif node.tag.endswith("path"):
                parts.append(node.get("d", ""))
        return " ".join(parts)

    @cached_property
    def path_left(self) -> float:
        """The x, in `path`, of its left end."""
        return float(self.svg.split('viewBox="')[1].split()[0])

    @cached_property
    def outlines(self) -> list[Floats]:
        """Its strokes as polygons, in ems from the left end of the baseline, with y downwards."""
        return [(_flattened(ring) - (self.path_left, 0)) / PATH_EM for ring in self.path.split("M")[1:]]


def _flattened(path: str) -> Floats:
    """The corners of an SVG path of absolute lines and quadratic curves, which is what ziamath writes."""
    share, points = np.linspace(0.25, 1, 4)[:, None], list[Floats]()
    for part in re.split("[LQZ]", path):
        ends = np.array(part.split(), float).reshape(-1, 2)
        if len(ends) == 2:
            ends = (1 - share) ** 2 * points[-1] + 2 * share * (1 - share) * ends[0] + share**2 * ends[1]
        points.extend(ends)
    return np.array(points)


@dataclass(frozen=True)
class LatexSource:
    latex: str
    inline: bool = False


_kept: OrderedDict[LatexSource, Typeset] = OrderedDict()
_cache_lock = threading.Lock()
_render_lock = threading.Lock()  # ziamath's fonts are read through one shared file position


def _adapted(latex: str) -> str:
    """ziamath stretches \\Vert unasked, spaces a sign like a subtraction and crowds a matrix's columns."""
    latex = re.sub(r"(?<!\\left)(?<!\\right)\\[lr]?Vert\b", r"\\|", latex)
    if r"\begin{array}" in latex:
        latex = latex.replace(" & ", r" & \; ")
    return re.sub(r"([=<>,]|\\left\(|\\approx|\\[lg]eq?|& \\;)\s*-", r"\1 \\text{−}", latex)


def _render(source: LatexSource) -> Typeset:
    import ziamath
    from ziamath.zmath import denamespace, tex2mml

    ziamath.config.svg2 = False  # Qt cannot draw symbols that are referred to
    latex = source.latex
    start = f"The formula “{latex if len(latex) <= 60 else latex[:59] + '…'}”"
    if fault := source_fault(latex):
        raise InputError(f"{start} {fault}.")
    unescaped = re.sub(r"\\.", "", latex)
    if unescaped.count("{") != unescaped.count("}"):
        raise InputError(f"{start} has a brace without a partner.")
    try:
        mathml = tex2mml(_adapted(latex), inline=source.inline)
        if fault := layout_fault(denamespace(ElementTree.fromstring(mathml))):
            raise InputError(f"{start} {fault}.")
        formula = ziamath.Latex(_adapted(latex), size=PATH_EM, inline=source.inline, margin=_MARGIN)
        svg, names = formula.svg(), [node.text or "" for node in formula.mathml.iter()]
    except InputError:
        raise
    except Exception as error:  # the converter has a dozen exceptions and no base class
        raise InputError(f"{start} is incomplete, or is not LaTeX that can be set.") from error
    for name in names:
        if re.fullmatch(r"\\[A-Za-z]+", name):
            raise InputError(f"{start} has the unknown command {name}.")
    _, top, width, height = (
        float(part) / PATH_EM for part in svg.split('viewBox="')[1].split('"')[0].split()
    )
    return Typeset(latex, svg, width, -top, height + top, source.inline)


def known(source: LatexSource) -> Typeset | None:
    """The cached result, if any. It never waits for a thread that is typesetting."""
    with _cache_lock:
        if source in _kept:
            _kept.move_to_end(source)
        return _kept.get(source)


def typeset(source: LatexSource) -> Typeset:
    """Typeset and cache, in tens of milliseconds on any thread. Raises InputError for bad LaTeX."""
    if found := known(source):
        return found
    with _render_lock:
        found = _render(source)
    with _cache_lock:
        _kept[source] = found
        if len(_kept) > KEPT:
            _kept.popitem(last=False)
    return found


def pieces(text: str) -> list[str | LatexSource]:
    """Text, $inline$ formulas and $$displayed$$ ones, in order. \\$ is a dollar sign."""
    parts = _FORMULA.split(text)
    if any(re.search(_DOLLAR, plain) for plain in parts[::3]):
        raise InputError("A $ opens a formula that no $ closes. Write \\$ for a dollar sign.")
    found: list[str | LatexSource] = [parts[0].replace("\\$", "$")]
    for dollars, latex, plain in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        found += [LatexSource(latex, inline=dollars == "$"), plain.replace("\\$", "$")]
    return found


def cuts(latex: str) -> list[int]:
    """Where a line may break: before a sum's sign or a \\quad, outside all braces and brackets."""
    found, depth = [], 0
    for token in re.finditer(r"\\(?:left|right|begin|end)\b|\\quad\b| [-+] |\\.|[{}]", latex):
        depth += token[0] in ("{", r"\left", r"\begin")
        depth -= token[0] in ("}", r"\right", r"\end")
        if not depth and token[0] in (" + ", " - ", r"\quad"):
            found.append(token.start())
    return found


def breakable(latex: str) -> list[LatexSource]:
    """A long sum or list of statements, cut where a line may break: outside all braces and brackets."""
    starts = [0]
    for cut in cuts(latex):
        if cut - starts[-1] >= _SHORTEST_CUT:
            starts.append(cut)
    parts = (latex[start:end].strip() for start, end in zip(starts, [*starts[1:], None], strict=True))
    return [
        LatexSource(re.sub(r"^([-+]) ", r"\1 \\; ", part) if index else part)
        for index, part in enumerate(parts)
    ]


def check_text(text: str) -> None:
    """Raise InputError, with the cause, if a formula in the text cannot be typeset."""
    for piece in pieces(text):
        if isinstance(piece, LatexSource):
            typeset(piece)
