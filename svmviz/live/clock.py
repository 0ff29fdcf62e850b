"""The clock that measures how long a thread works."""

import sys
import time

# Windows counts a thread's processor time in steps of 15.6 ms, longer than many solves take. Elapsed time is
# used there, so measure only across code that does not wait or yield. A browser has no other clock.
work_time = (
    time.thread_time if sys.platform != "win32" and hasattr(time, "thread_time") else time.perf_counter
)
