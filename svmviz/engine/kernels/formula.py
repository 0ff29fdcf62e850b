"""Arithmetic formulas of a point's coordinates: a feature, a true curve, or the g of g(x)·K·g(z).

`syntax` parses them, and they are worked out here with numpy. No typed text is ever run as Python.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any, Self

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.kernels.syntax import Node, parse, point_of
from svmviz.errors import InputError

_NUMPY_NAMES = "exp log log2 log10 sqrt abs sign sin cos tan arctan sinh cosh tanh"
FUNCTIONS = {name: name for name in _NUMPY_NAMES.split()} | {"ln": "log", "atan": "arctan", "norm": "abs"}
CONSTANTS = {"pi": math.pi, "e": math.e}
_OPERATORS = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}


@dataclass(frozen=True)
class Formula:
    """A function of one point, in its coordinates x1, x2, …

    >>> Formula.parse("x1^2 + sin(x2)", columns=2)(np.array([[3.0, 0.0]])).tolist()
    [9.0]
    """

    text: str  # in one fixed spelling
    tree: Node = field(compare=False, repr=False)

    @classmethod
    def parse(cls, text: str, columns: int | None = None) -> Self:
        """Raises ExpressionError, an InputError, if it is no formula for rows of this many numbers."""
        return cls.of(parse(text, "formula"), columns)

    @classmethod
    def of(cls, node: Node, columns: int | None) -> Self:
        for part in node.walk():
            _check_name(part)
        node = _on_a_line(node) if columns in (1, None) else node
        check(node, columns)
        return cls(_bare_text(node, "x"), node)

    def __call__(self, items: Floats) -> Floats:
        """Its value at each of the rows (n, d). Raises InputError where it has none."""
        found = np.broadcast_to(values(self.tree, items), len(items))
        require_finite(found, items, f"The formula {self.text}")
        return found

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        """Its value at every (x, y), shaped (len(ys), len(xs)), and NaN where it has none."""
        with np.errstate(all="ignore"):
            found = _value(self.tree, (xs[None, :], ys[:, None]))
        return np.broadcast_to(np.where(np.isfinite(found), found, np.nan), (len(ys), len(xs)))

    def code(self, rows: str) -> str:
        """Python for its values at the rows in the variable of that name, with numpy as np."""
        source = code(self.tree) if points_in(self.tree) else f"np.full(len(X), {code(self.tree)})"
        return source.replace("X", rows)


def _check_name(node: Node) -> None:
    if point_of(node) == "z":
        raise node.error("A formula is a function of one point: use its coordinates x1, x2, …")
    if node.form == "call" and node.word not in FUNCTIONS:
        close = get_close_matches(node.word.lower(), FUNCTIONS, 1)
        advice = f"did you mean {close[0]}?" if close else f"use {', '.join(FUNCTIONS)}."
        raise node.error(f"There is no function named {node.word!r}: {advice}")
    if node.form == "name" and node.word in FUNCTIONS:
        raise node.error(f"{node.word} takes one value, as in {node.word}(x1).")
    if node.form == "name" and not point_of(node) and node.word not in CONSTANTS:
        raise node.error(f"A formula cannot use {node.word!r}: the columns are x1, x2, …, as in x1*x2.")


def _on_a_line(node: Node) -> Node:
    """With x1 in place of x, which means the same where there is one column."""
    if node.form == "name" and node.word == "x":
        return replace(node, word="x1")
    return node if node.parts and _is_norm(node) else replace(node, parts=tuple(map(_on_a_line, node.parts)))


def require_finite(found: Floats, items: Floats, subject: str) -> None:
    if not np.isfinite(found).all():
        point = ", ".join(f"{value:g}" for value in items[np.isfinite(found).argmin()][:6])
        raise InputError(f"{subject} has no finite value at x = ({point}).")


def points_in(node: Node) -> set[str] | None:
    """Which of x and z a formula depends on; None if the node is no formula."""
    points = set()
    for part in node.walk():
        if point := point_of(part):
            points.add(point)
        elif part.form in ("name", "call") and part.word not in (
            FUNCTIONS if part.form == "call" else CONSTANTS
        ):
            return None
    return points


def _is_norm(node: Node) -> bool:
    return node.form == "call" and node.word in ("norm", "abs") and node.parts[0].word in ("x", "z")


def check(node: Node, columns: int | None) -> None:
    """Refuse a formula that cannot be worked out on rows of this many numbers."""
    if node.form == "call" and node.operators != ("",):
        raise node.error(f"{node.word} takes one value, as in {node.word}(x1).")
    if _is_norm(node):
        return
    if point := point_of(node):
        if not int(node.word[1:] or 0):
            raise node.error(f"Use a coordinate ({point}1, {point}2, …) or the length norm({point}).")
        if columns is not None and int(node.word[1:]) > columns:
            raise node.error(f"There is no {node.word}: the last coordinate here is {point}{columns}.")
    if node.form == "number" and math.isinf(float(node.word)):
        raise node.error("This number is too large.")
    for part in node.parts:
        check(part, columns)


def _value(node: Node, items: Floats | Sequence[Floats]) -> Any:
    """`items` has an entry for each coordinate. The entries are broadcast together."""
    if node.form == "number":
        return np.float64(node.word)
    if node.form == "name":
        return items[int(node.word[1:]) - 1] if point_of(node) else np.float64(CONSTANTS[node.word])
    if _is_norm(node):
        return np.sqrt(sum(coordinate * coordinate for coordinate in items))
    parts = [_value(part, items) for part in node.parts]
    if node.form == "call":
        return getattr(np, FUNCTIONS[node.word])(parts[0])
    if node.form == "power":
        return parts[0] ** parts[1]
    total = 0.0 if node.form == "sum" else 1.0
    for operator, part in zip(node.operators, parts, strict=True):
        total = _OPERATORS[operator](total, part)
    return total


def values(node: Node, items: Floats) -> Floats:
    """A checked formula of one point, at each item."""
    with np.errstate(all="ignore"):
        return _value(node, items.T)


def number(node: Node) -> float:
    if points_in(node) != set():
        raise node.error("The kernel expression needs a number here.")
    check(node, None)
    value = float(values(node, np.empty((0, 0))))
    if not math.isfinite(value):
        raise node.error("This is not a finite number.")
    return value


def canonical_text(node: Node, point: str) -> str:
    """A formula in one fixed spelling, as a function of the point named. It can stand as a factor."""
    text = _bare_text(node, point)
    return f"({text})" if node.form in ("sum", "product") else text


def _bare_text(node: Node, point: str) -> str:
    """`canonical_text` with no brackets round it."""
    if node.form == "number":
        return repr(float(node.word)).removesuffix(".0")
    if node.form == "name":
        return point + node.word[1:] if point_of(node) else node.word
    if node.form == "call":
        return f"{'norm' if _is_norm(node) else node.word}({_bare_text(node.parts[0], point)})"
    if node.form == "power":
        base, exponent = (canonical_text(part, point) for part in node.parts)
        return f"({base})^{exponent}" if node.parts[0].form == "power" else f"{base}^{exponent}"
    text = ""
    for operator, part in zip(node.operators, node.parts, strict=True):
        is_bare = part.form == "product" if node.form == "sum" else not text and part.operators == ("-",)
        sign = operator.strip("+*") if not text else f" {operator} " if node.form == "sum" else operator
        text += sign + (_bare_text if is_bare else canonical_text)(part, point)
    return text


def code(node: Node) -> str:
    """Python for a checked formula, at each row of X."""
    if node.form == "number":
        return repr(float(node.word))
    if node.form == "name":
        return f"X[:, {int(node.word[1:]) - 1}]" if point_of(node) else f"np.{node.word}"
    if _is_norm(node):
        return "np.linalg.norm(X, axis=1)"
    if node.form == "call":
        return f"np.{FUNCTIONS[node.word]}({code(node.parts[0])})"
    if node.form == "power":
        return f"({' ** '.join(map(code, node.parts))})"
    return f"({chain_code(zip(node.operators, node.parts, strict=True))})"


def chain_code(operands: Iterable[tuple[str, Node]]) -> str:
    """Python for a sum or a product, given each operand with the operator before it."""
    (first, node), *rest = operands
    start = {"-": "-", "/": "1 / "}.get(first, "") + code(node)
    return start + "".join(f" {operator} {code(part)}" for operator, part in rest)
