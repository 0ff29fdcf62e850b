"""A number that a student types as an answer, and the right one as it is shown."""

import math
import re
from fractions import Fraction

from svmviz.draw import numerals
from svmviz.engine.runtime.slices import finish
from svmviz.errors import InputError
from svmviz.lessons.evaluator import Evaluator
from svmviz.lessons.language import Vocabulary, parse
from svmviz.scene.scene import Scene

EXAMPLES = "0.75, 3/4 or 1/sqrt(2)"
_LARGEST_DENOMINATOR = 100  # of a fraction that is shown


def _with_roots(text: str) -> float:
    source = re.sub(r"(?:√|sqrt)\s*([\d.]+)", r"sqrt(\1)", text.replace("−", "-")).replace("√", "sqrt")
    source = re.sub(r"(?<=[\d)])\s*(?=sqrt)", "*", source)
    if not re.fullmatch(r"(sqrt|[\d\s.+\-*/()])+", source):  # a name would let the solver answer
        return math.nan
    value: float = finish(Evaluator(Scene()).value(parse(source, "number", Vocabulary())))
    return value


def read_answer(text: str) -> float:
    """A decimal, a fraction, or arithmetic with square roots. Raises InputError for anything else."""
    if not text.strip():
        raise InputError("Type an answer first.")
    if re.search(r"\d\s+\d", text):
        raise InputError("Type one number with no space in it, such as 3/2 for one and a half.")
    try:
        value = _with_roots(text) if re.search("√|sqrt", text) else numerals.parse(text, "The answer")
    except InputError:
        value = math.nan
    if math.isnan(value):
        raise InputError(f"“{text.strip()[:40]}” cannot be read as one number. Type it like {EXAMPLES}.")
    return value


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
