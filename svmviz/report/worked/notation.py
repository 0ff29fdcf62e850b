"""Fractions, roots and sums as they are written in worked solutions and homework: in LaTeX or as text."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

_MAX_DENOMINATOR = 1000  # of a fraction that is shown as one
_MAX_RADICAND = 10**6


@dataclass(frozen=True)
class Root:
    """factor·√radicand, where the factor is positive and the radicand has no square factor."""

    factor: Fraction
    radicand: int

    def __float__(self) -> float:
        return self.factor * math.sqrt(self.radicand)


Number = Fraction | float  # a float is not exact


def square_root(square: Number) -> Root | Number:
    """In closed form, if the square is a small fraction."""
    if isinstance(square, float) or not 0 < square.numerator * square.denominator <= _MAX_RADICAND:
        return math.sqrt(square)
    radicand = square.numerator * square.denominator
    whole = next(n for n in range(math.isqrt(radicand), 0, -1) if radicand % (n * n) == 0)
    factor = Fraction(whole, square.denominator)
    return factor if whole**2 == radicand else Root(factor, radicand // whole**2)


def whole_equation(w: Sequence[Fraction], b: Fraction) -> tuple[list[int], int]:
    """The boundary w·x + b = 0 as a·x = c in the smallest whole numbers, with the first term positive."""
    scale = math.lcm(*(value.denominator for value in (*w, b)))
    whole = [int(value * scale) for value in (*w, -b)]
    divisor = math.gcd(*whole) * (1 if next(filter(None, whole)) > 0 else -1)
    return [value // divisor for value in whole[:-1]], whole[-1] // divisor


def _is_simple(value: Number) -> bool:
    if isinstance(value, float):
        return False
    return value.denominator <= _MAX_DENOMINATOR and abs(value.numerator) < 10**7


def _is_short_decimal(value: Number) -> bool:
    return Fraction(f"{float(value):.5g}") == value


@dataclass(frozen=True)
class Notation:
    """The signs, and the format strings, of one way of writing."""

    minus: str
    approximately: str
    fraction: str
    radical: str
    power_of_ten: str
    brackets: str
    times_root: str = ""
    times_symbol: str = ""

    def decimal(self, value: Number | Root) -> str:
        mantissa, _, exponent = f"{float(value) + 0.0:.5g}".partition("e")
        power = self.power_of_ten.format(int(exponent)) if exponent else ""
        return (mantissa + power).replace("-", self.minus)

    def _over(self, top: str, denominator: int) -> str:
        return top if denominator == 1 else self.fraction.format(top, denominator)

    def number(self, value: Number | Root) -> str:
        """Exact if that is short, otherwise a decimal."""
        if isinstance(value, Root):
            whole = f"{value.factor.numerator}{self.times_root}" * (value.factor.numerator > 1)
            return self._over(whole + self.radical.format(value.radicand), value.factor.denominator)
        if isinstance(value, float) or not _is_simple(value):
            return self.decimal(value)
        return self.minus * (value < 0) + self._over(str(abs(value.numerator)), value.denominator)

    def given(self, value: Number) -> str:
        """An input of the problem: a decimal if it was typed as one, otherwise a fraction."""
        return self.decimal(value) if _is_short_decimal(value) else self.number(value)

    def equals(self, *values: Number) -> str:
        """The sign to put before these values: ≈ if showing them rounds any."""
        unrounded = all(_is_simple(value) or _is_short_decimal(value) for value in values)
        return "=" if unrounded else self.approximately

    def equation(self, name: str, value: Number | Root) -> str:
        """A root is followed by its decimal."""
        if isinstance(value, Root):
            return f"{name} = {self.number(value)} {self.approximately} {self.decimal(value)}"
        return f"{name} {self.equals(value)} {self.number(value)}"

    def vector(self, entries: Iterable[str]) -> str:
        return self.brackets.format(", ".join(entries))

    def factor(self, number: str) -> str:
        """In brackets, if its sign or its slash would be misread in a product."""
        return self.brackets.format(number) if number.startswith(self.minus) or "/" in number else number

    def terms(self, pairs: Iterable[tuple[str, str]]) -> list[str]:
        """Each (number, symbol) with its sign, leaving out the factor 1 and terms that are 0."""
        found: list[str] = []
        for number, symbol in pairs:
            size = number.removeprefix(self.minus)
            if size == "0":
                continue
            sign = "+ " if size == number else f"{self.minus} "
            if symbol:
                size = symbol if size == "1" else self.factor(size) + self.times_symbol + symbol
            found.append((sign if found else sign.strip("+ ")) + size)
        return found or ["0"]

    def sum(self, pairs: Iterable[tuple[Number, str]]) -> str:
        return " ".join(self.terms((self.number(value), symbol) for value, symbol in pairs))


# What both amsmath and ziamath can set.
LATEX = Notation(
    minus="-",
    approximately=r"\approx",
    fraction=r"\frac{{{}}}{{{}}}",
    radical=r"\sqrt{{{}}}",
    power_of_ten=r" \cdot 10^{{{}}}",
    brackets=r"\left({}\right)",
    times_symbol=r"\,",
)
# Typesetting the formulas of a whole class would take minutes.
TEXT = Notation("−", "≈", fraction="{}/{}", radical="√{}", power_of_ten="e{}", brackets="({})")
ASCII = replace(TEXT, minus="-", approximately="~", radical="sqrt({})", times_root="*")
