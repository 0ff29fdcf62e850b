"""Exact forms of a linear model's margin and boundary."""

import math
from collections.abc import Sequence
from fractions import Fraction

_LARGEST_RADICAND = 10**6


def square_root(value: Fraction) -> tuple[Fraction, int] | None:
    """(c, r) such that √value = c·√r and r has no square factor. None if the numbers are large."""
    radicand = value.numerator * value.denominator
    if not 0 < radicand <= _LARGEST_RADICAND:
        return None
    factor = next(n for n in range(math.isqrt(radicand), 0, -1) if radicand % (n * n) == 0)
    return Fraction(factor, value.denominator), radicand // factor**2


def whole_equation(w: Sequence[Fraction], b: Fraction) -> tuple[list[int], int]:
    """The boundary w·x + b = 0 as a·x = c in the smallest whole numbers, with the first term positive."""
    scale = math.lcm(*(value.denominator for value in (*w, b)))
    whole = [int(value * scale) for value in (*w, -b)]
    divisor = math.gcd(*whole) * (1 if next(filter(None, whole)) > 0 else -1)
    return [value // divisor for value in whole[:-1]], whole[-1] // divisor
