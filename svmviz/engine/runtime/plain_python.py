"""Run the source of a `jit` function as plain Python, with the arithmetic that it has when compiled."""

import math
from collections.abc import Callable
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

# Compiled code gets an infinity or a NaN where `math` raises an error, and so does numpy.
_MATH = SimpleNamespace(
    **vars(math) | {name: getattr(np, name) for name in ("exp", "expm1", "log", "log1p", "sqrt", "copysign")}
)


def _plain_global(value: Any) -> Any:
    if value is math:
        return _MATH
    if isinstance(value, ModuleType) and value.__name__.startswith("svmviz."):
        return SimpleNamespace(**{name: getattr(each, "plain", each) for name, each in vars(value).items()})
    return getattr(value, "plain", value)


def with_plain_callees(function: Any) -> Callable[..., Any]:
    """A copy of the function that calls the `plain` attribute of each global that has one."""
    used = function.__globals__.keys() & function.__code__.co_names
    names = function.__globals__ | {name: _plain_global(function.__globals__[name]) for name in used}
    return FunctionType(function.__code__, names, None, function.__defaults__, function.__closure__)


def _python_scalars(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_python_scalars, value))
    return value.item() if isinstance(value, np.generic) else value


def call(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """Call it as numba would: a division by zero or an overflow is silent, and results are Python's types."""
    with np.errstate(all="ignore"):
        floats = (np.float64(each) if isinstance(each, float) else each for each in arguments)
        return _python_scalars(function(*floats, **keywords))
