"""The parts of an expression that are no kernels: numbers, and the g of g(x)·K·g(z)."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.kernels.syntax import Node, point_of

FUNCTIONS = {
    name: getattr(np, name) for name in ("exp", "log", "sqrt", "abs", "sin", "cos", "tan", "tanh", "sign")
}
FUNCTIONS["norm"] = np.abs
CONSTANTS = {"pi": math.pi, "e": math.e}
_OPERATORS = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}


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


def _value(node: Node, items: Floats) -> Any:
    if node.form == "number":
        return np.float64(node.word)
    if node.form == "name":
        return items[:, int(node.word[1:]) - 1] if point_of(node) else np.float64(CONSTANTS[node.word])
    if _is_norm(node):
        return np.sqrt(np.einsum("ij,ij->i", items, items))
    parts = [_value(part, items) for part in node.parts]
    if node.form == "call":
        return FUNCTIONS[node.word](parts[0])
    if node.form == "power":
        return parts[0] ** parts[1]
    total = 0.0 if node.form == "sum" else 1.0
    for operator, part in zip(node.operators, parts, strict=True):
        total = _OPERATORS[operator](total, part)
    return total


def values(node: Node, items: Floats) -> Floats:
    """A checked formula of one point, at each item."""
    with np.errstate(all="ignore"):
        return _value(node, items)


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
    if node.form == "number":
        return repr(float(node.word)).removesuffix(".0")
    if node.form == "name":
        return point + node.word[1:] if point_of(node) else node.word
    parts = [canonical_text(part, point) for part in node.parts]
    if node.form == "call":
        return f"{'norm' if _is_norm(node) else node.word}({parts[0]})"
    if node.form == "power":
        return f"({parts[0]})^{parts[1]}" if node.parts[0].form == "power" else "^".join(parts)
    return (
        "("
        + "".join(operator + part for operator, part in zip(node.operators, parts, strict=True)).lstrip("+*")
        + ")"
    )


def code(node: Node) -> str:
    """Python for a checked formula, at each row of X."""
    if node.form == "number":
        return repr(float(node.word))
    if node.form == "name":
        return f"X[:, {int(node.word[1:]) - 1}]" if point_of(node) else f"np.{node.word}"
    if _is_norm(node):
        return "np.linalg.norm(X, axis=1)"
    if node.form == "call":
        return f"np.{'abs' if node.word == 'norm' else node.word}({code(node.parts[0])})"
    if node.form == "power":
        return f"({' ** '.join(map(code, node.parts))})"
    return f"({chain_code(zip(node.operators, node.parts, strict=True))})"


def chain_code(operands: Iterable[tuple[str, Node]]) -> str:
    """Python for a sum or a product, given each operand with the operator before it."""
    (first, node), *rest = operands
    start = {"-": "-", "/": "1 / "}.get(first, "") + code(node)
    return start + "".join(f" {operator} {code(part)}" for operator, part in rest)
