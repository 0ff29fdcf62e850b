import time
from pathlib import Path

from PySide6.QtCore import Qt, QTimer

_SCHEDULER = Path("/proc/thread-self/schedstat")


def _clocks():
    """The wall clock without the time that this thread stood ready for a core, and two CPU times."""
    queued = int(_SCHEDULER.read_text().split()[1]) * 1e-9 if _SCHEDULER.exists() else 0.0
    return time.perf_counter() - queued, time.thread_time(), time.process_time()


class Pauses:
    """The longest that the event loop went without a turn, not counting what other programs took.

    A pause is the GUI thread's CPU time, and the time that it waited while another thread ran: for the GIL.
    """

    def __init__(self):
        self.reset()
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.tick)
        self._timer.start()

    def reset(self):
        self.worst = self.waited = 0.0
        self._last = _clocks()

    def tick(self):
        now = _clocks()
        wall, own, everyone = (after - before for after, before in zip(now, self._last, strict=True))
        pause, self._last = max(own, min(wall, everyone)), now
        if pause > self.worst:
            self.worst, self.waited = pause, pause - own
