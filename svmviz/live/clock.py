"""The clock that measures how long a thread works."""

import sys
import time

# Windows counts a thread's processor time in steps of 15.6 ms, longer than many solves take. Elapsed time is
# used there, so measure only across code that does not wait or yield.
work_time = time.perf_counter if sys.platform == "win32" else time.thread_time
