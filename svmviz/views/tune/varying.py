"""The base of the views that vary a setting: the option `vary`, and the controls that edit it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, TypeVar

import numpy as np

from svmviz.draw.numerals import shortened
from svmviz.engine.selection.plan import TRAIN_SIZE, checked_values, variable_range, variables
from svmviz.engine.training.applicability import main_setting
from svmviz.engine.training.parameters import PARAMETERS
from svmviz.errors import InputError
from svmviz.report.sweep_captions import symbol
from svmviz.scene.value_lists import parse_varied, variable_name
from svmviz.views.controls import Choice, Control, Option, TextBox
from svmviz.views.view import View, ViewOptions

R = TypeVar("R")

_HOW_TO_TYPE = "Such as 0.1, 1, 10 or 2^-5, 2^-3, ..., 2^15. Leave it empty for the usual values."


@dataclass(frozen=True)
class VaryOptions(ViewOptions):
    vary: tuple[str, ...] = ()  # each as typed, such as "gamma=0.1, 1"; a name alone has the usual values


def _as_texts(vary: Any) -> Any:
    """A caller may give one text, or a mapping from names to values."""
    if not isinstance(vary, Mapping):
        return [vary] if isinstance(vary, str) else vary
    return [f"{name}={'; '.join(map(str, np.ravel(values)))};" for name, values in vary.items()]


def _option(name: str) -> Option:
    if name == TRAIN_SIZE:
        return Option("rows", "train_size: the number of training rows, which gives a learning curve.")
    return Option(symbol(name), PARAMETERS[name].explanation)


class VaryingView(View[R]):
    group = "tune"
    most_varied: ClassVar[int] = 1
    options = VaryOptions()

    def default_names(self) -> list[str]:
        return [main_setting(self.document.scene.settings)]

    def set_plain(self, changes: Mapping[str, Any]) -> None:
        super().set_plain({**changes, "vary": _as_texts(changes["vary"])} if "vary" in changes else changes)

    @property
    def typed(self) -> list[tuple[str, str]]:
        """The name of each varied setting, and the text of its values. Neither is checked."""
        parts = (text.partition("=") for text in self.options.vary or self.default_names())
        return [(variable_name(name), values.strip()) for name, _, values in parts]

    @property
    def varied(self) -> list[str]:
        return [name for name, _ in self.typed]

    def typed_values(self) -> dict[str, tuple[float, ...]]:
        """Empty where the usual values are wanted. Raises InputError for a wrong name or list."""
        if len(self.typed) > self.most_varied:
            most = "one setting" if self.most_varied == 1 else "one setting or two"
            raise InputError(f"The view {self.name} varies {most}, not {len(self.typed)}.")
        found: dict[str, tuple[float, ...]] = {}
        for name, text in self.typed:
            if name in found:
                raise InputError(f"The values of {name} are given twice.")
            variable_range(name)  # refuses an unknown name
            found[name] = checked_values(*parse_varied(f"{name}={text}")) if text else ()
        return found

    def vary_controls(self) -> list[Control]:
        names, controls = variables(self.document.scene.settings), list[Control]()
        for index, (name, text) in enumerate([*self.typed, ("", "")][: self.most_varied]):
            offered = {"": Option("—", "Vary one setting only.")} if index else {}
            offered |= {other: _option(other) for other in names if other not in self.varied[:index]}
            offered.setdefault(name, Option(shortened(symbol(name), 12), "It has no effect on this model."))
            title, about = ("and", "A second setting to vary") if index else ("Vary", "The setting to vary")
            choose, enter = partial(self._choose, index), partial(self._retype, index, name)
            controls.append(Choice(f"vary_{index + 1}", title, about, name, offered, choose))
            if name:
                box = f"values_{index + 1}", f"Values of {symbol(name)}", _HOW_TO_TYPE, text, enter
                controls.append(
                    TextBox(*box, placeholder="usual values", width=9, labelled=False, grows=True)
                )
        return controls

    def _choose(self, index: int, name: str) -> None:
        self._retype(index, name, "")

    def _retype(self, index: int, name: str, text: str) -> None:
        typed: Sequence[tuple[str, str]] = self.typed
        later = [entry for entry in typed[index + 1 :] if entry[0] != name]
        entries = [*typed[:index], (name, text.strip()), *later]
        self.set(vary=tuple(f"{own}={values}" if values else own for own, values in entries if own))
