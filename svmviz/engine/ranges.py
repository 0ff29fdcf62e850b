"""The values that a setting or a kernel's parameter may take."""

import math
import numbers
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmviz.errors import InputError


def _is_a(kind: type, value: object) -> bool:
    """The first test spares a float or an int the slow `isinstance` of an abstract class."""
    is_plain = type(value) is int or (type(value) is float and kind is numbers.Real)
    return is_plain or (isinstance(value, kind) and not isinstance(value, bool))


def described(value: object) -> str:
    """A wrong value, for a sentence. An array or a table would take many lines."""
    return f"an array of shape {shape}" if (shape := getattr(value, "shape", ())) else repr(value)


class Range:
    @property
    def limits(self) -> tuple[float, ...]:
        """The values that a number cannot go beyond."""
        return ()

    def check(self, name: str, value: Any) -> None:
        """Raise InputError, naming the setting, for a value outside the range."""
        raise NotImplementedError

    def convert(self, value: Any) -> Any:
        """A number as Python's int or float, whichever the range holds. Anything else is left for `check`."""
        return float(value) if _is_a(numbers.Real, value) else value


class Expression(Range):
    def check(self, name: str, value: Any) -> None:
        if not isinstance(value, str):
            raise InputError(f"{name} must be a name or an expression, not {described(value)}.")


@dataclass(frozen=True)
class Instance(Range):
    kind: type

    def check(self, name: str, value: Any) -> None:
        if not isinstance(value, self.kind):
            raise InputError(f"{name} must be a {self.kind.__name__}, not {described(value)}.")


class Boolean(Range):
    def check(self, name: str, value: Any) -> None:
        if not isinstance(value, bool | np.bool_):
            raise InputError(f"{name} must be True or False, not {described(value)}.")

    def convert(self, value: Any) -> Any:
        return bool(value) if isinstance(value, np.bool_) else value


@dataclass(frozen=True)
class Options(Range):
    explanations: Mapping[str, Any]  # by the name of each option

    def check(self, name: str, value: Any) -> None:
        if not isinstance(value, str) or value not in self.explanations:
            raise InputError(f"{name} must be one of {', '.join(self.explanations)}, not {described(value)}.")


@dataclass(frozen=True)
class Integer(Range):
    lowest: int
    highest: int

    @property
    def limits(self) -> tuple[float, ...]:
        return self.lowest, self.highest

    def check(self, name: str, value: Any) -> None:
        if not (_is_a(numbers.Integral, value) and self.lowest <= value <= self.highest):
            limits = f"from {self.lowest} to {self.highest:,}"
            raise InputError(f"{name} must be a whole number {limits}, not {described(value)}.")

    def convert(self, value: Any) -> Any:
        if isinstance(value, np.bool_):
            return bool(value)
        return int(value) if _is_a(numbers.Real, value) and abs(value) < 2**53 and value % 1 == 0 else value


@dataclass(frozen=True)
class Real(Range):
    above: float | None = None
    at_least: float = -math.inf
    at_most: float = math.inf
    finite: bool = True
    words: tuple[str, ...] = ()  # accepted in place of a number

    @property
    def limits(self) -> tuple[float, ...]:
        return self.at_least, self.at_most

    def check(self, name: str, value: Any) -> None:
        if isinstance(value, str) and self.words:
            if value not in self.words:
                raise InputError(
                    f"{name} must be a number, {' or '.join(map(repr, self.words))}, not {described(value)}."
                )
        elif not _is_a(numbers.Real, value):
            raise InputError(f"{name} must be a number, not {described(value)}.")
        elif math.isnan(value):
            raise InputError(f"{name} must be a number, not NaN.")
        elif self.above is not None and value <= self.above:
            raise InputError(f"{name} must be greater than {self.above:g}, not {float(value):g}.")
        elif self.finite and math.isinf(value):
            raise InputError(f"{name} must be finite, not infinity.")
        elif not self.at_least <= value <= self.at_most:
            limit = f"{self.at_least:g} or more" if value < self.at_least else f"{self.at_most:g} or less"
            raise InputError(f"{name} must be {limit}, not {float(value):g}.")
