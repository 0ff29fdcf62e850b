"""Get the compiled solvers ready without holding up the window."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_lock = threading.Lock()
_ready = threading.Event()


def is_ready() -> bool:
    return _ready.is_set()


def _compile_in_subprocess(cancelled: Callable[[], bool]) -> None:
    """Compiling holds the GIL for a quarter of a second at a time, so another process does it."""
    root = str(Path(__file__).resolve().parents[2])
    paths = os.pathsep.join(filter(None, [root, os.environ.get("PYTHONPATH")]))
    command = [sys.executable or "", "-P", "-m", "svmviz.engine.warmup"]
    quiet = subprocess.DEVNULL
    environment = {**os.environ, "PYTHONPATH": paths}
    with subprocess.Popen(command, env=environment, stdin=quiet, stdout=quiet, stderr=quiet) as compiler:
        while not cancelled():
            try:
                compiler.wait(0.03)
            except subprocess.TimeoutExpired:
                continue
            return
        compiler.kill()


def prepare(cancelled: Callable[[], bool], on_compile: Callable[[], None]) -> None:
    """Returns once solves can run with no pause, or soon after `cancelled` says so."""
    from svmviz.engine import code_cache, warmup

    while not _lock.acquire(timeout=0.03):  # another window is loading them
        if cancelled():
            return
    try:
        if not is_ready() and code_cache.folder() is not None and not code_cache.is_complete():
            on_compile()
            with suppress(OSError):  # the process could not start
                _compile_in_subprocess(cancelled)
        if not is_ready() and not cancelled():
            warmup.load()  # if the other process failed, this compiles here or raises the cause
            _ready.set()
    finally:
        _lock.release()
