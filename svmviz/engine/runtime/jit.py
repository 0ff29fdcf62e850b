"""The one decorator for compiled code: it releases the GIL and caches on disk.

While another process fills that cache (see `compilation`), the same source runs as plain Python.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, update_wrapper
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

from svmviz.engine.runtime import compilation, plain_python
from svmviz.engine.runtime.code_cache import folder

F = TypeVar("F", bound=Callable[..., Any])


class _TolerantCache(FunctionCache):
    """numba's disk cache, except that a file which cannot be read or written only costs a compilation."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError, EOFError, UnpicklingError):  # a damaged index stays if the disk is full
            super().save_overload(sig, data)


class JitFunction:
    """A function in both its forms. Compiled callers see only numba's, whose attributes this passes on."""

    def __init__(self, compiled: Any) -> None:
        self.compiled = compiled
        update_wrapper(self, compiled.py_func)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.compiled, name)

    def __reduce__(self) -> str:
        return self.__qualname__  # pickled and copied by name, as a function is

    @cached_property
    def plain(self) -> Callable[..., Any]:
        return plain_python.with_plain_callees(self.compiled.py_func)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if compilation.ensure_started():
            return plain_python.call(self.plain, *arguments, **keywords)
        return self.compiled(*arguments, **keywords)


def plain_version_of(compiled: Any) -> Callable[[F], F]:
    """Name what plain Python runs for an intrinsic, work on bits, or a loop that numpy does at once."""

    def decorate(function: F) -> F:
        compiled.plain = function
        return function

    return decorate


def jit(**options: Any) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        compiled: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
        if place := folder():
            # numba reads the folder as a cache is made; the caller's own compiled code keeps its setting.
            theirs = numba.config.CACHE_DIR  # type: ignore[attr-defined]
            numba.config.CACHE_DIR = str(place)  # type: ignore[attr-defined]
            try:
                compiled._cache = _TolerantCache(function)  # `cache=True` has no way to choose the class
            finally:
                numba.config.CACHE_DIR = theirs  # type: ignore[attr-defined]
        return cast(F, JitFunction(compiled))

    return decorate
