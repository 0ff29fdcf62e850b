"""A setting that is varied: its value in a scene, a scene with another value, and its axis."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmviz.draw.axis import Axis, integer_ticks, log_ticks, number_ticks
from svmviz.draw.numerals import number
from svmviz.engine.data.arrays import Floats
from svmviz.engine.ranges import Integer
from svmviz.engine.selection.folds import first_rows
from svmviz.engine.selection.plan import TRAIN_SIZE, checked_values, variable_range
from svmviz.errors import InputError
from svmviz.report.sweep_captions import symbol
from svmviz.scene import edits
from svmviz.scene.scene import Scene
from svmviz.scene.setting_controls import SLIDERS, SliderScale, shown_value
from svmviz.scene.sweeps import usual_values
from svmviz.scene.training import training_split

_THREE_VALUES = {"C": (0.01, 1.0, 100.0), "degree": (1, 3, 8), "nu": (0.1, 0.3, 0.6)}
_SKIPPED = {"gamma": 2, "sigma": 2, "epsilon": 1}  # usual values at each end that are too extreme to show


def axis_title(name: str) -> str:
    return "training rows" if name == TRAIN_SIZE else symbol(name)


def three_values(scene: Scene, name: str) -> Sequence[float]:
    """A small, a medium and a large one."""
    usual = _THREE_VALUES.get(name) or usual_values(scene, name)
    inset = _SKIPPED.get(name, 0)
    return list(dict.fromkeys([usual[inset], usual[len(usual) // 2], usual[-1 - inset]]))


def values_between(name: str, first: float, last: float, count: int) -> list[float]:
    """Evenly spaced on the setting's own scale. Whole numbers may come more than once."""
    if not math.isfinite(first + last):
        raise InputError("The ends of a sweep must be finite.")
    checked_values(name, (first, last))
    values = (np.geomspace if is_logarithmic(name, (first, last)) else np.linspace)(first, last, count)
    is_whole = isinstance(variable_range(name), Integer)
    return [round(value) if is_whole else value for value in values.tolist()]


def present_value(scene: Scene, name: str) -> float | None:
    """None for train_size, and for a setting that is a word, such as “auto”."""
    value = None if name == TRAIN_SIZE else shown_value(scene, name)
    return None if isinstance(value, str) else value


def with_value(scene: Scene, name: str, value: float) -> Scene:
    """For train_size, it keeps the training points that a sweep of that size trains on."""
    if name != TRAIN_SIZE:
        return edits.override(scene, {name: value})
    split = training_split(scene)
    if value > len(split.rows):
        raise InputError(
            f"train_size must be at most {len(split.rows):,}, the rows that there are to train on."
        )
    every, seed = np.ones(len(split.rows), bool), scene.settings.random_state
    kept = first_rows(split.examples, scene.model_type, every, int(value), seed)
    return edits.remove(scene, scene.points.ids[split.rows[~kept]])


def problem_without(scene: Scene, names: Collection[str]) -> object:
    """A value that changes whenever the model does, unless that is by the settings named."""
    ignored = {"gamma" if name == "sigma" else name for name in names}
    settings = {name: value for name, value in vars(scene.settings).items() if name not in ignored}
    return settings, scene.points, scene.pairs, scene.class_weights, scene.class_names


def is_logarithmic(name: str, values: Sequence[float]) -> bool:
    """As the setting's slider is. With no slider, if the values span a decade."""
    if min(values) <= 0:
        return False
    return SLIDERS[name].log if name in SLIDERS else max(values) >= 10 * min(values)


@dataclass(frozen=True)
class ValueAxis:
    """Places the values of a setting: by logarithm, by size or, if one of them is ∞, at even steps."""

    name: str
    values: Sequence[float]  # in the order of the sweep

    @cached_property
    def order(self) -> list[int]:
        """The indices of the values, from the smallest up."""
        return sorted(range(len(self.values)), key=self.values.__getitem__)

    @cached_property
    def ascending(self) -> list[float]:
        return sorted(self.values)

    @cached_property
    def _slider(self) -> SliderScale | None:
        low, high = self.ascending[0], self.ascending[-1]
        if not low < high < math.inf:
            return None
        return SliderScale(low, high, is_logarithmic(self.name, self.values) and high >= 10 * low)

    @cached_property
    def coordinates(self) -> Floats:
        """Of the values in ascending order."""
        return np.array([self.coordinate(value) for value in self.ascending])

    @property
    def axis(self) -> Axis:
        title = axis_title(self.name)
        if self._slider is None:
            return Axis.categorical([number(value, 3) for value in self.ascending], title)
        is_whole = isinstance(variable_range(self.name), Integer)
        ticks = log_ticks if self._slider.log else integer_ticks if is_whole else number_ticks
        return Axis(self.coordinates[0], self.coordinates[-1], title, ticks).padded(0.015)

    def coordinate(self, value: float) -> float:
        """A value beyond an end is at that end."""
        value = min(max(value, self.ascending[0]), self.ascending[-1])
        if self._slider is not None:
            return math.log10(value) if self._slider.log else value
        finite = np.minimum(self.ascending, np.finfo(float).max)
        return float(np.interp(value, finite, np.arange(len(finite))))

    def value_at(self, coordinate: float) -> float:
        """A round value near that place, so that it is easy to read in the controls."""
        coordinate = float(np.clip(coordinate, self.coordinates[0], self.coordinates[-1]))
        if (slider := self._slider) is None:
            return self.ascending[round(coordinate)]
        value = slider.value(slider.position(10**coordinate if slider.log else coordinate))
        value = min(max(value, slider.low), slider.high)
        return round(value) if isinstance(variable_range(self.name), Integer) else value

    def nearest(self, value: float) -> int:
        """The index in `ascending` of the closest value."""
        return int(np.abs(self.coordinates - self.coordinate(value)).argmin())

    def cursor(self, scene: Scene) -> tuple[float, str] | None:
        """The coordinate and the label of the scene's own value."""
        if (value := present_value(scene, self.name)) is None:
            return None
        before, after = "◂ " * (value < self.ascending[0]), " ▸" * (value > self.ascending[-1])
        return self.coordinate(value), f"{before}{symbol(self.name)} = {number(value, 3)}{after}"
