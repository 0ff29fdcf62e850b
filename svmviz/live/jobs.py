"""The one way to do work in the background: `document.jobs.submit`, or a `LatestJob`."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent import futures
from functools import partial
from typing import Any

from svmviz.live.background import Background
from svmviz.live.events import EventLoop
from svmviz.live.job import Job, Report, Steps, Work

POOL_THREADS = 4  # one each for a read or an export, a preview, the writes and the formulas
WRITES = "writes"  # the queue whose work is done even if its job is cancelled

Done = Callable[[Any], object]
Failed = Callable[[str], object]


class Jobs:
    """Generators share one thread, and functions a pool. With no threads, the event loop runs both."""

    def __init__(self, loop: EventLoop, canvas_idle: threading.Event) -> None:
        self.loop = loop
        self.background = Background(loop, canvas_idle)
        self._pool = futures.ThreadPoolExecutor(POOL_THREADS, "svmviz-pool") if loop.has_threads else None
        self._unfinished: set[Job] = set()
        self._queues: dict[object, deque[Callable[[], object]]] = {}  # those that a thread is working through
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, work: Work, done: Done, failed: Failed, live: bool = False, queue: str = "") -> Job:
        """During a drag, a generator runs only if it is `live`. Functions in one `queue` run in order."""
        job = Job(self.loop)
        job.ended.connect(partial(self._unfinished.discard, job))
        job.done.connect(done)
        job.failed.connect(failed)
        self._unfinished.add(job)
        if self._closed:
            job.cancel()
        elif callable(work):
            self._enqueue(queue or job, partial(job.run, _as_steps(job, work, queue == WRITES).__next__))
        else:
            self.background.submit(job, work, live)
        return job

    @property
    def busy(self) -> bool:
        """Whether any job has yet to deliver its result."""
        return bool(self._unfinished)

    def close(self) -> None:
        """Cancel every job, and wait for the writes and for the functions that are running."""
        self._closed = True
        for job in list(self._unfinished):
            job.cancel()
        self.background.close()
        if self._pool:
            self._pool.shutdown()

    def _enqueue(self, key: object, call: Callable[[], object]) -> None:
        with self._lock:
            if key not in self._queues:
                self._queues[key] = deque()
                (self._pool.submit if self._pool else self.loop.call_soon)(partial(self._drain, key))
            self._queues[key].append(call)

    def _drain(self, key: object) -> None:
        while True:
            with self._lock:
                if not self._queues[key]:
                    del self._queues[key]
                    return
                call = self._queues[key].popleft()
            call()


def _as_steps(job: Job, function: Callable[[Report], Any], even_if_cancelled: bool) -> Steps:
    """A generator that does all of the work in its first step."""
    yield from ()
    return function(job.report) if job.busy or even_if_cancelled else None


class LatestJob:
    """One job at a time: each cancels the one before. Nothing is delivered once `owner` is destroyed."""

    def __init__(self, jobs: Jobs, owner: object, failed: Failed, queue: str = "") -> None:
        self._submit = partial(jobs.submit, failed=partial(self._deliver, failed), live=True, queue=queue)
        self._owner_is_alive = partial(jobs.loop.is_alive, owner)
        self._job: Job | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None and self._job.busy

    def submit(self, work: Work, done: Done) -> Job:
        self.cancel()
        self._job = self._submit(work, partial(self._deliver, done))
        return self._job

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def _deliver(self, receiver: Done, value: Any) -> None:
        if self._owner_is_alive():
            receiver(value)
