"""The settings of the Python interpreter that an open window needs, and how they are put back."""

import ctypes
import gc
import platform
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import TracebackType

from PySide6.QtCore import QTimer

from svmviz import errors

# Another thread hands the GIL back after this long. A paint waits for it hundreds of times, since numpy and
# Qt release it, so Python's own 5 ms would be felt.
SWITCH_SECONDS = 0.0002


@contextmanager
def short_switch_interval() -> Iterator[None]:
    before = sys.getswitchinterval()
    sys.setswitchinterval(min(before, SWITCH_SECONDS))
    try:
        yield
    finally:
        sys.setswitchinterval(before + 1e-9)  # Python rounds it down to whole microseconds


def release_memory() -> None:
    """Collect all garbage. glibc keeps what a thread has freed, gigabytes at times, until it is asked."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def _collect() -> None:
    young, middle, old = gc.get_count()
    if young > 1000:
        gc.collect(2 if old > 10 else 1 if middle > 10 else 0)


@contextmanager
def collecting_on_gui_thread() -> Iterator[None]:
    """Qt objects must be destroyed on the GUI thread, and Python collects on whichever thread allocates."""
    was_enabled = gc.isenabled()
    timer = QTimer(interval=500)
    timer.timeout.connect(_collect)
    timer.start()
    gc.disable()
    try:
        yield
    finally:
        timer.stop()
        if was_enabled:
            gc.enable()


@contextmanager
def reporting_slot_errors(tell: Callable[[str], None]) -> Iterator[None]:
    """Qt hands an exception in a slot to `sys.excepthook`. Those from outside the window are passed on."""
    before = sys.excepthook

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(trace))
        if isinstance(error, Exception) and any(name.startswith(f"{__package__}.") for name in modules):
            tell(errors.sentence(error))
        else:
            before(kind, error, trace)

    sys.excepthook = hook
    try:
        yield
    finally:
        if sys.excepthook is hook:
            sys.excepthook = before
