"""An axis of a chart, and the ways to choose and label its ticks."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from svmviz.draw.axis import number_ticks as ticks
from svmviz.draw.numerals import number, percent
from svmviz.engine.data.arrays import Floats
from svmviz.engine.kernels.polynomial import raised

Ticks = list[tuple[float, str]]  # the coordinate and the label of each
Ticker = Callable[[float, float, float], Ticks]  # takes the limits and about how many ticks fit


def power_of_ten(power: int) -> str:
    return number(10.0**power) if -3 <= power <= 3 else f"10{'⁻' * (power < 0)}{raised(abs(power))}"


def number_ticks(low: float, high: float, most: float) -> Ticks:
    """Long labels are rounded, or they would run into the name of a vertical axis."""
    found = ticks(low, high, most)
    if all(len(text) <= 5 and "e" not in text for _, text in found):
        return found
    return [(at, re.sub(r"e\+?(-?)0*", r"e\1", f"{at + 0.0:.3g}").replace("-", "−")) for at, _ in found]


def integer_ticks(low: float, high: float, most: float) -> Ticks:
    return [(at, f"{at:,.0f}") for at, _ in ticks(low, high, most) if at == round(at)]


def percent_ticks(low: float, high: float, most: float) -> Ticks:
    return [(at, percent(at)) for at, _ in ticks(low, high, most)]


def log_ticks(low: float, high: float, most: float) -> Ticks:
    """Powers of ten. The limits and the coordinates are exponents."""
    step = math.ceil((high - low) / max(most, 1))
    powers = range(step * math.ceil(low / step), math.floor(high) + 1, step)
    return [(power, power_of_ten(power)) for power in powers]


@dataclass(frozen=True)
class Axis:
    """A value's coordinate is the value itself or, on a logarithmic axis, its log₁₀."""

    low: float = 0.0  # a coordinate, as is `high`
    high: float = 1.0
    name: str = ""
    ticks: Ticker | None = number_ticks
    log: bool = False
    colour: str = ""  # of its labels, if it belongs to one curve

    @classmethod
    def logarithmic(cls, low_power: float, high_power: float, name: str = "") -> "Axis":
        return cls(low_power, high_power, name, log_ticks, log=True)

    @classmethod
    def categorical(cls, labels: Sequence[str], name: str = "") -> "Axis":
        """Category k covers k − ½ to k + ½."""

        def spaced(low: float, high: float, most: float) -> Ticks:
            return [(k, labels[k]) for k in range(0, len(labels), math.ceil(len(labels) / max(most, 2)))]

        return cls(-0.5, len(labels) - 0.5, name, spaced)

    def padded(self, share: float) -> "Axis":
        """Longer at each end by this share of its length."""
        extra = share * (self.high - self.low)
        return replace(self, low=self.low - extra, high=self.high + extra)

    def coordinates(self, values: ArrayLike) -> Floats:
        """On a logarithmic axis, 0 lies far below the view."""
        array = np.asarray(values, float)
        return np.log10(np.maximum(array, 10.0 ** (self.low - 9))) if self.log else array


NO_AXIS = Axis(ticks=None)
