"""The base class of the solver's thread and the background thread."""

import threading
from abc import ABC, abstractmethod


class WorkerThread(ABC):
    """A thread that exists only while there is work. `_changed` guards what it shares."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._changed = threading.Condition()
        self._closed = False
        self._thread: threading.Thread | None = None

    def close(self) -> None:
        with self._changed:
            self._closed, thread = True, self._thread
            self._changed.notify()
        if thread:
            thread.join(0.5)

    def _notify(self) -> None:
        """Call it with `_changed` held."""
        self._changed.notify()
        if self._thread is None and not self._closed:
            self._thread = threading.Thread(target=self._serve, name=self._name, daemon=True)
            self._thread.start()

    def _serve(self) -> None:
        while True:
            with self._changed:
                if self._closed or not self._has_work():
                    self._thread = None
                    return
            self._serve_one()

    @abstractmethod
    def _has_work(self) -> bool: ...

    @abstractmethod
    def _serve_one(self) -> None: ...
