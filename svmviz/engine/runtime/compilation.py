"""Fill an empty cache of compiled code from another process, and tell whether that is still going on.

Meanwhile `jit` functions run as plain Python, which is quick enough for a small problem. Compiling holds the
GIL for long spells, so a thread would not do. Importing this module does not import numba.
"""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from svmviz.engine.runtime import code_cache

MAX_PLAIN_EXAMPLES = 1000  # plain Python solves this many in a few seconds, long before the compiler ends
_PLAIN_SLOWDOWN = 200  # about how many times longer a loop takes as plain Python

_starting = threading.Lock()
_decided = False  # whether this process has looked at the cache
_watcher: threading.Thread | None = None  # alive until the compiled code can take over
_afterwards: set[Callable[[], None]] = set()


def _spawn() -> subprocess.Popen[bytes]:
    """The process outlives this one, so that short commands fill the cache too."""
    root = str(Path(__file__).resolve().parents[3])
    paths = os.pathsep.join(filter(None, [root, os.environ.get("PYTHONPATH")]))
    return subprocess.Popen(
        [sys.executable or "", "-P", "-m", "svmviz.engine.warmup"],
        env={**os.environ, "PYTHONPATH": paths},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _watch(process: subprocess.Popen[bytes] | None) -> None:
    if process:
        process.wait()
    with suppress(Exception):  # the first solve on compiled code meets the same error, and reports it
        with code_cache.lock():  # held by whichever process is compiling
            pass
        for action in tuple(_afterwards):
            action()


def _start() -> None:
    global _decided, _watcher
    with _starting:
        if not _decided and code_cache.folder() is not None and not code_cache.is_complete():
            with suppress(OSError):  # with no other process, numba compiles in this one
                process = None if code_cache.is_locked() else _spawn()
                _watcher = threading.Thread(target=_watch, args=[process], name="compilation", daemon=True)
                _watcher.start()
        _decided = True


def in_progress() -> bool:
    """Whether another process is compiling, so that this thread must not. It starts none."""
    return _watcher is not None and _watcher.is_alive() and _watcher is not threading.current_thread()


def ensure_started(afterwards: Callable[[], None] | None = None) -> bool:
    """Start compiling if the cache needs it, and return `in_progress()`.

    `afterwards` runs on compiled code and on another thread, before the rest of this process changes over.
    """
    if afterwards:
        _afterwards.add(afterwards)
    if not _decided:
        _start()
    return in_progress()


def use_compiled_code() -> None:
    """Wait for a compilation in progress, and start none: numba compiles here whatever the cache lacks."""
    global _decided
    with _starting:
        _decided = True
    while _watcher and in_progress():
        _watcher.join(0.1)  # on Windows, Ctrl+C does not interrupt an endless wait


def slowdown() -> int:
    """What to divide the work of a slice by, so that it stays short as plain Python too."""
    return _PLAIN_SLOWDOWN if in_progress() else 1


def is_small(count: int) -> bool:
    """Whether a problem of this many examples or items is solved as plain Python."""
    return count <= MAX_PLAIN_EXAMPLES


def wait_if_large(count: int) -> None:
    if not is_small(count) and ensure_started():
        logging.getLogger("svmviz").warning(
            f"Waiting for the solver to be compiled, since this problem has more than {MAX_PLAIN_EXAMPLES:,} "
            "examples. Later runs will not wait."
        )
        use_compiled_code()
