"""Replace some settings with values from a caller, a flag or a file."""

from collections.abc import Iterable, Mapping
from typing import Any

from svmviz.engine.data.items import Kind
from svmviz.engine.kernels.build import check_kernel
from svmviz.engine.kernels.registry import ALIASES
from svmviz.engine.problems.model_type import MODEL_TYPES
from svmviz.engine.settings import Settings
from svmviz.engine.sigma import BOTH_GIVEN, gamma_of
from svmviz.engine.training.parameters import PARAMETERS
from svmviz.errors import InputError


def respelled(given: Mapping[str, Any]) -> dict[str, Any]:
    """The same values as `Settings` holds them: γ for σ, and a kernel's own name for its alias."""
    values = dict(given)
    if (sigma := values.pop("sigma", None)) is not None:
        gamma = values.get("gamma", Settings.gamma)
        if not isinstance(gamma, str) or gamma != Settings.gamma:
            raise InputError(BOTH_GIVEN)
        values["gamma"] = gamma_of(_converted("sigma", sigma))
    if isinstance(kernel := values.get("kernel"), str):
        values["kernel"] = ALIASES.get(kernel.strip(), kernel)
    return values


def overridden(settings: Settings, overrides: Mapping[str, Any]) -> Settings:
    """A new task brings its own loss and no ν, unless they are given with it."""
    given, present = respelled(overrides), vars(settings)
    class_weight_of(given)
    given.pop("class_weight", None)  # the examples hold it
    values = {
        name: value if value is present[name] else _converted(name, value) for name, value in given.items()
    }
    task = values.get("task", settings.task)
    if not isinstance(task, str) or task != settings.task:
        PARAMETERS["task"].range.check("task", task)
        values.setdefault("loss", MODEL_TYPES[task].losses[0])
        values.setdefault("nu", None)
    return Settings(**present | values)


def class_weight_of(given: Mapping[str, Any]) -> Any:
    """The checked setting `class_weight`: a mapping, "balanced" or None."""
    if (value := given.get("class_weight")) is not None:
        value = _converted("class_weight", value)
        PARAMETERS["class_weight"].range.check("class_weight", value)
    return value


def _converted(name: str, value: Any) -> Any:
    """numpy's numbers become Python's, which print and save alike everywhere."""
    if name == "random_state" and value is None:  # scikit-learn's way to say that any seed will do
        return Settings.random_state
    try:
        return PARAMETERS[name].convert(value)
    except OverflowError:
        raise InputError(f"{name} is too large for floating point.") from None


def check_kernel_among(text: str, kinds: Iterable[Kind]) -> None:
    """Refuse a kernel that suits none of these kinds of item, with the reason of the first."""
    errors = []
    for kind in kinds:
        try:
            return check_kernel(text, kind)
        except InputError as error:
            errors.append(error)
    raise errors[0]
