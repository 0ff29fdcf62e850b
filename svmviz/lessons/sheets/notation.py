"""Fractions, sums and roots as plain text. Typesetting the formulas of a whole class would take minutes."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from svmviz.draw import numerals
from svmviz.lessons.sheets.example import Example
from svmviz.lessons.worked.closed_form import square_root, whole_equation

Rational = Fraction | int
NO_BREAK = "\N{NO-BREAK SPACE}"


def unbroken(text: str) -> str:
    """The text with no place for a line to break within a formula."""
    text = re.sub(r", (?=[^()]*\))", f",{NO_BREAK}", text)
    return re.sub(" ([=<>≈≥+−]) ", rf"{NO_BREAK}\1{NO_BREAK}", text)


def number(value: Rational) -> str:
    return str(value).replace("-", "−")


def factor(value: Rational) -> str:
    """In brackets, unless it is a natural number."""
    return number(value) if value >= 0 and value.denominator == 1 else f"({number(value)})"


def vector(values: Iterable[Rational]) -> str:
    return unbroken(f"({', '.join(map(number, values))})")


def label(y: int) -> str:
    return "+1" if y > 0 else "−1"


def linear_sum(terms: Iterable[tuple[Rational, str]]) -> str:
    """Each (factor, symbol) with its sign, leaving out the factor 1 and terms that are 0."""
    text = ""
    for value, symbol in terms:
        if value:
            magnitude = max(value, -value)
            size = number(magnitude) if not symbol else "" if magnitude == 1 else factor(magnitude)
            sign = (" − " if value < 0 else " + ") if text else "−" * (value < 0)
            text += f"{sign}{size}{symbol}"
    return text or "0"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def each(symbol: str, values: Mapping[str, Fraction]) -> str:
    """Such as α(P) = 1/2,  α(Q) = 0."""
    return ",  ".join(f"{symbol}({name}) = {number(value)}" for name, value in values.items())


def root(square: Fraction) -> str:
    """Such as 3√2/4."""
    closed = square_root(square)
    assert closed is not None  # the fractions of a sheet are small
    size, radicand = closed
    if radicand == 1:
        return str(size)
    top = f"{size.numerator if size.numerator > 1 else ''}√{radicand}"
    return top if size.denominator == 1 else f"{top}/{size.denominator}"


def length(square: Fraction) -> str:
    """The square root, exactly and as a decimal."""
    exact = root(square)
    return f"{exact} ≈ {numerals.number(math.sqrt(square), 3)}" if "√" in exact else exact


def model(example: Example) -> str:
    return f"w = {vector(example.w)} and b = {number(example.b)}"


def boundary(example: Example) -> str:
    left, right = whole_equation(example.w, example.b)
    return f"{linear_sum(zip(left, ('x₁', 'x₂'), strict=True))} = {number(right)}"
