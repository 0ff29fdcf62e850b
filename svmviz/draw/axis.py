"""An axis of a plot, and the ways to choose and label its ticks."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from svmviz.draw.numerals import number, percent
from svmviz.engine.data.arrays import Floats

Ticks = list[tuple[float, str]]  # the coordinate and the label of each
Ticker = Callable[[float, float, float], Ticks]  # takes the limits and about how many ticks fit

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number_ticks(low: float, high: float, most: float) -> Ticks:
    """Round values, with as many digits as tell them apart."""
    rough = (high - low) / max(most, 1.5)
    power = math.floor(math.log10(rough))
    step = next(factor * 10.0**power for factor in (1, 2, 5, 10) if factor * 10.0**power >= rough)
    values = [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
    last_digit = math.floor(math.log10(step) + 1e-9)
    size = max(abs(low), abs(high))
    if 1e-4 <= size < 1e8:
        form = f".{max(0, -last_digit)}f"
    else:
        form = f".{max(0, math.floor(math.log10(size)) - last_digit)}e"
    return [(value, format(value, form).replace("-", "−") if value else "0") for value in values]


def integer_ticks(low: float, high: float, most: float) -> Ticks:
    return [(at, f"{at:,.0f}") for at, _ in number_ticks(low, high, most) if at == round(at)]


def counting_ticks(low: float, high: float, most: float) -> Ticks:
    """Whole numbers from 1 on."""
    return [(at, text) for at, text in integer_ticks(low, high, most) if at >= 1]


def percent_ticks(low: float, high: float, most: float) -> Ticks:
    return [(at, percent(at)) for at, _ in number_ticks(low, high, most)]


def power_of_ten(power: int) -> str:
    return number(10.0**power) if -3 <= power <= 3 else f"10{str(power).translate(_SUPERSCRIPTS)}"


def log_ticks(low: float, high: float, most: float) -> Ticks:
    """Powers of ten, with 2 and 5 times them on a short axis. The limits and coordinates are exponents."""
    if high - low < min(2, most / 3):
        powers = range(math.floor(low), math.ceil(high) + 1)
        values = [factor * 10.0**power for power in powers for factor in (1, 2, 5)]
        return [(math.log10(value), number(value)) for value in values if low <= math.log10(value) <= high]
    step = math.ceil((high - low) / max(most, 1))
    powers = range(step * math.ceil(low / step), math.floor(high) + 1, step)
    return [(power, power_of_ten(power)) for power in powers]


@dataclass(frozen=True)
class _Categories:
    labels: tuple[str, ...]

    def __call__(self, low: float, high: float, most: float) -> Ticks:
        step = math.ceil(len(self.labels) / max(most, 2))
        return [(index, self.labels[index]) for index in range(0, len(self.labels), step)]


@dataclass(frozen=True)
class Axis:
    """A value's coordinate is the value itself or, on a logarithmic axis, its log₁₀."""

    low: float = 0.0  # a coordinate, as is `high`
    high: float = 1.0
    name: str = ""
    ticks: Ticker | None = number_ticks
    log: bool = False
    colour: str = ""  # of its labels, if it belongs to one curve
    labelled: bool = True  # False where a neighbouring plot shows the same ticks
    label_width: float = 34  # the room for the labels of a vertical axis, in pixels at scale 1

    @classmethod
    def logarithmic(cls, low_power: float, high_power: float, name: str = "") -> "Axis":
        return cls(low_power, high_power, name, log_ticks, log=True)

    @classmethod
    def categorical(cls, labels: Sequence[str], name: str = "", label_width: float = 34) -> "Axis":
        """Category k covers k − ½ to k + ½."""
        return cls(-0.5, len(labels) - 0.5, name, _Categories(tuple(labels)), label_width=label_width)

    @property
    def is_categorical(self) -> bool:
        return isinstance(self.ticks, _Categories)

    @property
    def has_labels(self) -> bool:
        return self.labelled and self.ticks is not None

    def padded(self, share: float) -> "Axis":
        """Longer at each end by this share of its length."""
        extra = share * (self.high - self.low)
        return replace(self, low=self.low - extra, high=self.high + extra)

    def coordinates(self, values: ArrayLike) -> Floats:
        """On a logarithmic axis, 0 lies far below the view."""
        array = np.asarray(values, float)
        return np.log10(np.maximum(array, 10.0 ** (self.low - 9))) if self.log else array


NO_AXIS = Axis(ticks=None)
