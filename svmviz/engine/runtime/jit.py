"""The one decorator for compiled code. The same source runs as plain Python when `compilation` says so.

Importing this module does not import numba: a function meets numba when it is first needed compiled.
"""

import math
from collections.abc import Callable
from functools import cached_property, update_wrapper
from time import perf_counter
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any, TypeVar, cast

import numpy as np

from svmviz.engine.runtime import compilation

F = TypeVar("F", bound=Callable[..., Any])

# Compiled code gets an infinity or a NaN where `math` raises an error, and so does numpy.
_PLAIN_MATH = SimpleNamespace(
    **vars(math) | {name: getattr(np, name) for name in ("exp", "expm1", "log", "log1p", "sqrt", "copysign")}
)
_ALLOCATORS = {"empty", "zeros", "ones", "full", "arange", "copy"}


class JitFunction:
    """A function in both its forms. Compiled callers see only numba's, whose attributes this passes on."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        self._function, self._options = function, options
        update_wrapper(self, function)

    @cached_property
    def compiled(self) -> Any:
        from svmviz.engine.runtime import numba_backend

        return numba_backend.dispatcher(self._function, self._options, self.allocates)

    @cached_property
    def allocates(self) -> bool:
        """Whether it or a callee makes an array. numba refuses to compile one that is missed here."""
        source: Any = self._function
        names = source.__code__.co_names
        callees = (each for each in map(source.__globals__.get, names) if isinstance(each, JitFunction))
        return not _ALLOCATORS.isdisjoint(names) or any(callee.allocates for callee in callees)

    @cached_property
    def plain(self) -> Callable[..., Any]:
        """A copy of the function that calls the `plain` form of its callees."""
        source: Any = self._function
        used = source.__globals__.keys() & source.__code__.co_names
        names = source.__globals__ | {name: _plain_global(source.__globals__[name]) for name in used}
        return FunctionType(source.__code__, names, None, source.__defaults__, source.__closure__)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "compiled":
            raise AttributeError(name)
        return getattr(self.compiled, name)

    def __reduce__(self) -> str:
        return self.__qualname__  # pickled and copied by name, as a function is

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        assert "is_internal" not in self._options, "it has no entry from Python"
        if not compilation.is_plain():
            return self.compiled(*arguments, **keywords)
        started = perf_counter()
        # As in compiled code, a division by zero or an overflow is silent, and results are Python's types.
        with np.errstate(all="ignore"):
            floats = [np.float64(each) if type(each) is float else each for each in arguments]
            result = _python_scalars(self.plain(*floats, **keywords))
        compilation.count_plain_time(perf_counter() - started)
        return result


class _Intrinsic:
    """For use in `jit` functions only."""

    def __init__(self, definition: Callable[..., Any], plain: Callable[..., Any]) -> None:
        self._definition, self.plain = definition, plain

    @cached_property
    def _numba_type_(self) -> Any:
        from svmviz.engine.runtime import numba_backend

        return numba_backend.intrinsic_type(self._definition)


def _plain_global(value: Any) -> Any:
    if value is math:
        return _PLAIN_MATH
    if isinstance(value, ModuleType) and value.__name__.startswith("svmviz."):
        return SimpleNamespace(**{name: getattr(each, "plain", each) for name, each in vars(value).items()})
    return getattr(value, "plain", value)


def _python_scalars(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(_python_scalars, value))
    return value.item() if isinstance(value, np.generic) else value


def jit(**options: Any) -> Callable[[F], F]:
    """Like `numba.njit` with these options. The compiled code releases the GIL and is cached on disk.

    With `is_internal`, only other `jit` functions may call it. It then compiles in much less time.
    """

    def decorate(function: F) -> F:
        return cast(F, JitFunction(function, options))

    return decorate


def intrinsic(plain: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """Like `numba.extending.intrinsic`, with what plain Python runs in its place."""
    return lambda definition: _Intrinsic(definition, plain)


def plain_version_of(compiled: Any) -> Callable[[F], F]:
    """Name what plain Python runs for work on bits, or for a loop that numpy does at once."""

    def decorate(function: F) -> F:
        compiled.plain = function
        return function

    return decorate
