"""Lists of values as people type them, such as “0.1, 1, 10” or “2^-5, 2^-3, ..., 2^15”."""

import math
import re

from svmviz.draw.numerals import exact, parse, shortened
from svmviz.engine.selection.plan import variable_range
from svmviz.engine.training.parameters import PARAMETERS
from svmviz.errors import InputError
from svmviz.scene.setting_controls import SLIDERS

MOST_VALUES = 50
_ELLIPSIS = "…"


def _entries(text: str, name: str, may_be_zero: bool) -> list[str]:
    """Commas or spaces separate the entries. Between semicolons, a comma is a decimal mark."""
    text = re.sub(r"\s*(\^|\*\*)\s*", "^", text.strip().strip("[](){}"))
    text = re.sub(r"\.{3,}", _ELLIPSIS, text)
    if ";" in text:
        return [entry.strip() for entry in text.split(";") if entry.strip()]
    has_decimal_comma = not may_be_zero and re.search(r"(?<![\d.^−-])0,\d", text)
    if has_decimal_comma or (re.search(r"\d,\d", text) and re.search(r"\d,?\s+\d|,0\d", text)):
        raise InputError(
            f"{name}: a comma may be part of a number here. "
            "Write 0.5, 1000 or, with decimal commas, 0,5; 1000."
        )
    return re.findall(r"[^,\s]+", text)


def _value(entry: str, name: str, is_positive: bool) -> float:
    base, is_power, exponent = entry.partition("^")
    try:
        value = math.pow(parse(base, name), parse(exponent.strip("()"), name) if is_power else 1)
    except (OverflowError, ValueError):
        raise InputError(
            f"{name} must be numbers, such as 0.1, 1, 2^5, not “{shortened(entry, 40)}”."
        ) from None
    if is_positive and not value > 0:
        raise InputError(f"{name} must be greater than 0, not {shortened(entry, 40)}.")
    return value


def _by_factors(first: float, second: float, last: float, name: str) -> list[float] | None:
    """The values after `second` and before `last`, each the same multiple of the one before."""
    if min(first, second, last) <= 0 or first == second:
        return None
    steps = _step_count(math.log(last / second) / math.log(second / first), name)
    return [float(f"{second * (second / first) ** k:.15g}") for k in range(1, steps)] if steps else None


def _by_steps(first: float, second: float, last: float, name: str) -> list[float] | None:
    """Likewise, each the same amount more than the one before."""
    steps = _step_count((last - second) / (second - first), name) if first != second else 0
    return [round(second + k * (second - first), 12) for k in range(1, steps)] if steps else None


def _step_count(steps: float, name: str) -> int:
    """The number of steps, or 0 if they do not come out even."""
    if not (0.5 < steps < math.inf and abs(steps - round(steps)) < 1e-6):
        return 0
    _check_count(round(steps), name)
    return round(steps)


def _between(first: float, second: float, last: float, name: str, is_log: bool) -> list[float]:
    for series in (_by_factors,) if is_log else (_by_steps, _by_factors):
        if (values := series(first, second, last, name)) is not None:
            return values
    raise InputError(
        f"{name}: going on from {exact(first)} and {exact(second)} by the same "
        f"{'factor' if is_log else 'step'} does not reach {exact(last)}. Type each value."
    )


def _check_count(count: int, name: str) -> None:
    if count > MOST_VALUES:
        raise InputError(f"{name} may have at most {MOST_VALUES} values.")


def parse_values(text: str, name: str, is_log: bool = True) -> tuple[float, ...]:
    """Numbers in the order typed, each once.

    On a log scale they are above 0, and an ellipsis goes on by the same factor; otherwise by the same step.
    """
    entries, values = _entries(text, name, not is_log), list[float]()
    for index, entry in enumerate(entries):
        if entry != _ELLIPSIS:
            values.append(_value(entry, name, is_log))
        elif len(values) < 2 or index + 1 == len(entries):
            raise InputError(f"{name}: ... needs two values before it and one after, as in 1, 10, ..., 1e6.")
        else:
            values += _between(values[-2], values[-1], _value(entries[index + 1], name, is_log), name, is_log)
        _check_count(len(values), name)
    return tuple(dict.fromkeys(values))


def variable_name(typed: str) -> str:
    """Such as gamma for γ, and train_size for train-size."""
    name = typed.strip()
    names = {parameter.title: own for own, parameter in PARAMETERS.items() if len(parameter.title) == 1}
    return name.replace("-", "_") if name.isascii() else names.get(name, name)


def parse_varied(text: str) -> tuple[str, tuple[float, ...]]:
    """The setting and the values of a text such as “gamma=0.1,1,10”."""
    typed, _, listed = (part.strip() for part in text.partition("="))
    name = variable_name(typed)
    variable_range(name)  # refuses an unknown name
    if not listed:
        raise InputError(f"Give the values of {name} to try, as in {name}=1,2,3.")
    return name, parse_values(listed, name, name in SLIDERS and SLIDERS[name].log)
