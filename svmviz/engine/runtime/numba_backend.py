"""The only module that imports numba, which takes about half a second to load."""

from collections.abc import Callable
from contextlib import suppress
from pickle import UnpicklingError
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from svmviz.engine.runtime import code_cache


class _TolerantCache(FunctionCache):
    """numba's disk cache, except that a file which cannot be read or written only costs a compilation."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # The folder's name already stands for the source. Before 0.68 numba goes by a file's date, which
        # every installation changes.
        self._cache_file._source_stamp = None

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


def dispatcher(function: Callable[..., Any], options: dict[str, Any], allocates: bool) -> Any:
    """Code that makes no array need not count references, and so compiles and runs in less time."""
    options = dict(options, nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=allocates)
    if options.pop("is_internal", False):  # its code is cached as a part of its callers'
        options["no_cpython_wrapper"] = True
        return numba.njit(**options)(function)
    compiled: Any = numba.njit(**options)(function)
    if place := code_cache.folder():
        # numba reads the folder as a cache is made; the caller's own compiled code keeps its setting.
        config: Any = numba.config
        with numba.core.compiler_lock.global_compiler_lock:
            theirs, config.CACHE_DIR = config.CACHE_DIR, str(place)
            try:
                compiled._cache = _TolerantCache(function)  # `cache=True` has no way to choose the class
            finally:
                config.CACHE_DIR = theirs
    return compiled


def intrinsic_type(definition: Callable[..., Any]) -> Any:
    function = intrinsic(definition)
    cpu_target.typing_context.refresh()
    return cpu_target.typing_context.resolve_value_type(function)
