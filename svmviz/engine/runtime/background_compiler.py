"""Fill an empty cache of compiled code from another process, and load the code on another thread.

Compiling holds the GIL for long spells, so a thread would not do for that.
"""

import atexit
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from svmviz.engine.runtime import code_cache

# The folder that holds the package may be site-packages. It stands first only while the package is found,
# so that nothing else in it hides a module of the standard library.
_PROGRAM = """
import sys
sys.path.insert(0, sys.argv[1])
import svmviz
sys.path.append(sys.path.pop(0))
import runpy
runpy.run_module("svmviz.engine.warmup", run_name="__main__", alter_sys=True)
"""


def _spawn() -> subprocess.Popen[bytes]:
    """The process outlives this one, so that short commands fill the cache too."""
    return subprocess.Popen(
        [sys.executable or "", "-P", "-c", _PROGRAM, str(Path(__file__).resolve().parents[3])],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


class BackgroundCompiler:
    """It starts at most once in a process."""

    def __init__(self) -> None:
        self._starting, self._loading = threading.Lock(), threading.Lock()
        self._has_started = self._is_compiling = False
        self._watcher: threading.Thread | None = None  # alive until the compiled code can take over
        self._load: Callable[[], None] | None = None

    def is_busy(self) -> bool:
        """Whether the calling thread must keep away from numba for now."""
        watcher = self._watcher
        return watcher is not None and watcher is not threading.current_thread() and watcher.is_alive()

    def is_compiling(self) -> bool:
        return self._is_compiling

    def start_if_never_compiled(self) -> None:
        """A quicker test than that of `start`, which must ask LLVM about the processor."""
        if not code_cache.was_ever_complete():
            self.start()

    def start(self, load: Callable[[], None] | None = None) -> None:
        """Compile if the cache needs it, and then call `load`, unless this has all happened before."""
        with self._starting:
            self._load = load or self._load
            if self._has_started:
                return
            self._has_started = True
            with suppress(OSError):  # with no other process, numba compiles in this one
                is_missing = code_cache.folder() is not None and not code_cache.is_complete()
                process = _spawn() if is_missing and not code_cache.is_locked() else None
                if is_missing or load:
                    self._is_compiling = is_missing
                    watcher = threading.Thread(target=self._watch, args=[process], name="compilation")
                    watcher.daemon = True
                    self._watcher = watcher
                    watcher.start()

    def _watch(self, process: subprocess.Popen[bytes] | None) -> None:
        if process:
            process.wait()
        if self._is_compiling:
            with suppress(OSError), code_cache.lock():  # held by whichever process is compiling
                pass
            self._is_compiling = False
        if self._load:
            atexit.register(self._loading.acquire)  # LLVM must not be at work while Python shuts down
            with self._loading, suppress(Exception):  # the next load meets the same error, and reports it
                self._load()

    def finish(self) -> None:
        """Wait for what has been started, and start nothing from now on."""
        with self._starting:
            self._has_started = True
        while self._watcher and self.is_busy():
            self._watcher.join(0.1)  # on Windows, Ctrl+C does not interrupt an endless wait


COMPILER = BackgroundCompiler()
