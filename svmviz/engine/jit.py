"""The one decorator for compiled code: it releases the GIL and caches on disk."""

from collections.abc import Callable
from contextlib import suppress
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

from svmviz.engine.code_cache import folder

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
        return cast(F, compiled)

    return decorate
