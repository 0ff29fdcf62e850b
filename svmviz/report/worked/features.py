"""The user's own features in a worked solution: their values in fractions, and their formulas in LaTeX."""

import math
import operator
from collections.abc import Sequence
from fractions import Fraction

from svmviz.engine.kernels.features import Features
from svmviz.engine.kernels.syntax import Node, point_of
from svmviz.report.worked.notation import LATEX, Number

_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_LARGEST_POWER = 6  # higher powers of long decimals make elimination slow
_LONGEST = 400  # bits of a fraction, which nested powers could otherwise make endless
_FUNCTIONS = {"abs": r"\left|{}\right|", "sqrt": r"\sqrt{{{}}}", "norm": r"\Vert {} \Vert"}


def _exact(node: Node, point: Sequence[Number]) -> Fraction:
    """Raises ArithmeticError unless the formula is rational."""
    if node.form == "number":
        return Fraction(repr(float(node.word)))
    if node.form == "name" and point_of(node) and node.word[1:]:
        return Fraction(point[int(node.word[1:]) - 1])
    if node.form == "name" or (node.form == "call" and node.word != "abs"):
        raise ArithmeticError
    parts = [_exact(part, point) for part in node.parts]
    if node.form == "call":
        return abs(parts[0])
    if node.form == "power":
        size = math.prod(parts[0].as_integer_ratio()).bit_length()
        if parts[1].denominator > 1 or abs(parts[1]) > _LARGEST_POWER or size > _LONGEST:
            raise ArithmeticError
        return parts[0] ** parts[1].numerator
    total = Fraction(node.form == "product")
    for sign, part in zip(node.operators, parts, strict=True):
        total = _OPERATORS[sign](total, part)
    return total


def exact_features(kernel: Features, points: Sequence[Sequence[Number]]) -> list[list[Fraction]] | None:
    """φ of each point, or None where a formula such as sin(x1) has no exact value."""
    try:
        return [[_exact(formula.tree, point) for formula in kernel.phi.formulas] for point in points]
    except ArithmeticError:
        return None


def factor_latex(node: Node) -> str:
    """`formula_latex`, in brackets if a number before it would be misread."""
    text = formula_latex(node)
    return LATEX.brackets.format(text) if node.form == "sum" or text[0].isdigit() else text


def formula_latex(node: Node) -> str:
    if node.form == "number":
        return LATEX.decimal(float(node.word))
    if node.form == "name":
        return f"x_{{{node.word[1:]}}}" if node.word[1:].isdigit() else node.word.replace("pi", r"\pi")
    if node.form == "call":
        form = _FUNCTIONS.get(node.word, rf"\mathrm{{{{{node.word}}}}}{LATEX.brackets}")
        return form.format(formula_latex(node.parts[0]))
    if node.form == "power":
        base, exponent = map(formula_latex, node.parts)
        is_bare = node.parts[0].form in ("name", "number", "call")
        return f"{base if is_bare else LATEX.brackets.format(base)}^{{{exponent}}}"
    pieces = []
    for index, (sign, part) in enumerate(zip(node.operators, node.parts, strict=True)):
        is_leading_minus = node.form == "product" and not index and part.operators == ("-",)
        text = formula_latex(part)
        needs_brackets = part.form == "sum" or (part.form == node.form and sign == "/")
        text = LATEX.brackets.format(text) if needs_brackets and not is_leading_minus else text
        times = r"\cdot " if text[0].isdigit() else r"\, "
        pieces.append({"*": times, "+": "+ "}.get(sign, f"{sign} ") * bool(index or sign == "-") + text)
    return " ".join(pieces)
