"""The base class of the solver's thread and the background thread."""

import threading
from abc import ABC, abstractmethod


class WorkerThread(ABC):
    """A thread that starts with its first piece of work. `_changed` guards what it shares."""

    def __init__(self, name: str) -> None:
        self._changed = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._serve, name=name, daemon=True)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        if self._thread.is_alive():
            self._thread.join(0.5)

    def _notify(self) -> None:
        """Call it with `_changed` held."""
        self._changed.notify()
        if self._thread.ident is None and not self._closed:
            self._thread.start()

    @abstractmethod
    def _serve(self) -> None: ...
