"""A number that a student types as an answer, and the right one as it is shown."""

import math
import re
import unicodedata
from contextlib import suppress
from fractions import Fraction

from svmviz.draw import numerals
from svmviz.engine.runtime.slices import finish
from svmviz.errors import InputError
from svmviz.lessons.evaluator import Evaluator
from svmviz.lessons.language import Vocabulary, parse
from svmviz.scene.scene import Scene

EXAMPLES = "0.75, 3/4 or 1/sqrt(2)"
_LARGEST_DENOMINATOR = 100  # of a fraction that is shown
_ROUNDING = 0.1  # how far a rounded value may be from the exact one beside it
_SIGNS = str.maketrans("−–—‐⁄∕÷·×", "----///**")


def _arithmetic(text: str) -> float:
    source = re.sub(r"(?:√|sqrt)\s*([\d.]+)", r"sqrt(\1)", text).replace("√", "sqrt")
    if re.search(r"/\s*[\d.]+\s*sqrt", source):
        raise InputError("it is not clear whether the root is above the line or below it")
    source = re.sub(r"(?<=[\d)])\s*(?=sqrt)", "*", source)
    if not re.fullmatch(r"(sqrt|[\d\s.+\-*/^()])+", source):  # a name would let the solver answer
        return math.nan
    try:
        value: float = finish(Evaluator(Scene()).value(parse(source, "number", Vocabulary())))
    except InputError:
        return math.nan
    return value


def _one_number(text: str) -> float:
    if re.search(r"\d,?\s+\d", text):
        raise InputError("there is a space between digits")
    value = _arithmetic(text) if re.search("√|sqrt|[(^]", text) else math.nan
    with suppress(InputError):
        value = numerals.parse(text, "The answer")
    if math.isnan(value):
        raise InputError("it cannot be read as one number")
    return value


def typed_number(text: str) -> float:
    """A decimal, a fraction or arithmetic with roots, alone or as in b = 2/3 ≈ 0.667. It is never run.

    Raises InputError with the cause, as a clause.
    """
    if re.search(r"[²³¹⁰-⁹]|\d\s*[¼-¾⅐-⅞]", text):  # normalising would make 11/2 of 1½
        raise InputError("it cannot be read as one number")
    plain = unicodedata.normalize("NFKC", text).translate(_SIGNS).lower().strip().removeprefix("'")
    sides = re.split("[=≈~]", plain.removesuffix("."))
    if len(sides) > 1 and (not sides[0].strip() or re.search(r"[^\W\d]", sides[0].replace("sqrt", ""))):
        del sides[0]  # the name of what was asked
    first, *others = map(_one_number, sides)
    if not all(math.isclose(first, other, rel_tol=_ROUNDING) for other in others):
        raise InputError("it gives two different numbers")
    return first


def read_answer(text: str) -> float:
    """A `typed_number`. Raises InputError with advice for the student."""
    if not text.strip():
        raise InputError("Type an answer first.")
    try:
        return typed_number(text)
    except InputError as cause:
        raise InputError(f"“{text.strip()[:40]}”: {cause}. Type it like {EXAMPLES}.") from None


def written_answer(value: float) -> str:
    """With its fraction, if it is a simple one."""
    if math.isinf(value):
        return numerals.number(value)
    near = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
    if abs(near - value) > 1e-6:
        return numerals.number(value)
    fraction, decimal = str(near).replace("-", "−"), numerals.number(float(near))
    if near.denominator == 1:
        return fraction
    return f"{fraction} {'=' if Fraction(f'{float(near):.4g}') == near else '≈'} {decimal}"
