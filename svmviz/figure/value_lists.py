"""Lists of values as people type them, such as “0.1, 1, 10” or “2^-5, 2^-3, ..., 2^15”."""

import math
import re

from svmviz.draw.numerals import exact, parse, shortened
from svmviz.errors import InputError

MOST_VALUES = 50
_ELLIPSIS = "…"


def _entries(text: str, name: str) -> list[str]:
    """Commas or spaces separate the entries. Between semicolons, a comma is a decimal mark."""
    text = re.sub(r"\s*(\^|\*\*)\s*", "^", text.strip().strip("[](){}"))
    text = re.sub(r"\.{3,}", _ELLIPSIS, text)
    if ";" in text:
        return [entry.strip() for entry in text.split(";") if entry.strip()]
    if re.search(r"\d,\d", text) and re.search(r"\d,?\s+\d|(?<![\d.^−-])0,\d|,0\d", text):
        raise InputError(
            f"{name}: a comma may be part of a number here. "
            "Write 0.5, 1000 or, with decimal commas, 0,5; 1000."
        )
    return re.findall(r"[^,\s]+", text)


def _value(entry: str, name: str) -> float:
    base, is_power, exponent = entry.partition("^")
    try:
        value = math.pow(parse(base, name), parse(exponent.strip("()"), name) if is_power else 1)
    except (OverflowError, ValueError):
        raise InputError(
            f"{name} must be numbers, such as 0.1, 1, 2^5, not “{shortened(entry, 40)}”."
        ) from None
    if not value > 0:
        raise InputError(f"{name} must be greater than 0, not {shortened(entry, 40)}.")
    return value


def _between(first: float, second: float, last: float, name: str) -> list[float]:
    """The values after `second` and before `last`, each the same multiple of the one before."""
    start, step = math.log(second), math.log(second) - math.log(first)
    steps = (math.log(last) - start) / step if step else math.nan
    if not (0.5 < steps < math.inf and abs(steps - round(steps)) < 1e-6):
        raise InputError(
            f"{name}: going on from {exact(first)} and {exact(second)} by the same factor "
            f"does not reach {exact(last)}. Type each value."
        )
    _check_count(round(steps), name)
    return [float(f"{second * (second / first) ** k:.15g}") for k in range(1, round(steps))]


def _check_count(count: int, name: str) -> None:
    if count > MOST_VALUES:
        raise InputError(f"{name} may have at most {MOST_VALUES} values.")


def parse_values(text: str, name: str) -> tuple[float, ...]:
    """Numbers above 0 in the order typed, each once. An ellipsis continues a geometric series."""
    entries, values = _entries(text, name), list[float]()
    for index, entry in enumerate(entries):
        if entry != _ELLIPSIS:
            values.append(_value(entry, name))
        elif len(values) < 2 or index + 1 == len(entries):
            raise InputError(f"{name}: ... needs two values before it and one after, as in 1, 10, ..., 1e6.")
        else:
            values += _between(values[-2], values[-1], _value(entries[index + 1], name), name)
        _check_count(len(values), name)
    return tuple(dict.fromkeys(values))
