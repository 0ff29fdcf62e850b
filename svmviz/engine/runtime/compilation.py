"""Whether `jit` functions run compiled or as plain Python.

They run as plain Python, with numpy doing the long loops:
- always, where numba is not installed or NUMBA_DISABLE_JIT is set. No thread, lock or process is then used;
- at first in every process, since a small problem is solved long before numba would have loaded;
- while `background_compiler` fills an empty cache or loads the code.
"""

import logging
import math
import os
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

MAX_PLAIN_EXAMPLES = 1000  # plain Python solves this many long before the compiler ends
_PLAIN_SLOWDOWN = 200  # about how many times longer a loop takes as plain Python
_PLAIN_SECONDS = 0.15  # of plain Python, after which loading numba is likely to pay


def _finds_numba() -> bool:
    try:
        return os.environ.get("NUMBA_DISABLE_JIT", "0") == "0" and find_spec("numba") is not None
    except ImportError:
        return False


HAS_NUMBA = _finds_numba()

_plain_seconds_left = _PLAIN_SECONDS if HAS_NUMBA else math.inf
_compiler: Any = None  # a `BackgroundCompiler`, once this process has run a loop


def _background_compiler() -> Any:
    global _compiler
    if _compiler is None:
        from svmviz.engine.runtime.background_compiler import COMPILER

        _compiler = COMPILER
    return _compiler


def is_plain() -> bool:
    """Whether `jit` functions now run as plain Python on this thread."""
    return _plain_seconds_left > 0 or _compiler.is_busy()


def is_compiling() -> bool:
    """Whether another process is filling the cache."""
    return _compiler is not None and _compiler.is_compiling()


def count_plain_time(seconds: float) -> None:
    """Change over to compiled code once plain Python has taken long enough."""
    global _plain_seconds_left
    if seconds >= _plain_seconds_left:
        request_compiled_code()
        return
    if HAS_NUMBA and _compiler is None:
        _background_compiler().start_if_never_compiled()  # so that a later, larger problem need not wait
    _plain_seconds_left -= seconds


def request_compiled_code(load: Callable[[], None] | None = None) -> bool:
    """Change over as soon as the cache is full, and fill it if need be. Return `is_plain()`.

    `load` may be run on compiled code and on another thread, before the rest of this process changes over.
    """
    global _plain_seconds_left
    if HAS_NUMBA:
        _background_compiler().start(load)
        _plain_seconds_left = 0.0
    return is_plain()


def use_compiled_code() -> None:
    """Wait for a compilation in progress, and start none: numba compiles here whatever the cache lacks."""
    global _plain_seconds_left
    if HAS_NUMBA:
        _background_compiler().finish()
        _plain_seconds_left = 0.0


def slowdown() -> int:
    """What to divide the work of a slice by, so that it stays short as plain Python too."""
    return _PLAIN_SLOWDOWN if is_plain() else 1


def is_small(count: int) -> bool:
    """Whether a problem of this many examples or items is solved without waiting for compiled code."""
    return count <= MAX_PLAIN_EXAMPLES or not HAS_NUMBA


def wait_if_large(count: int) -> None:
    if not is_small(count) and is_plain() and request_compiled_code():
        if is_compiling():
            logging.getLogger("svmviz").warning(
                f"Waiting for the solver to be compiled, since this problem has more than "
                f"{MAX_PLAIN_EXAMPLES:,} examples. Later runs will not wait."
            )
        use_compiled_code()
