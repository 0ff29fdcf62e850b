"""Writes a window's work on another thread, in the order asked: to its file, and to its autosave."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from svmviz import errors
from svmviz.ui.features.files.origin import Origin

if TYPE_CHECKING:
    from svmviz.files.autosave import Slot

Dumps = Callable[[], bytes]  # called on the writing thread


class Writer:
    def __init__(self, complain: Callable[[str], None]) -> None:
        """`complain` is called on the writing thread, once for each run of failed autosaves."""
        self._complain = complain
        self._thread = ThreadPoolExecutor(1, "svmviz-save")
        self._slot: Slot | None = None
        self._failing = False
        self._in_use = False  # whether there is a slot, once all that was asked is done

    def save(self, dumps: Dumps, path: Path, origin: Origin | None, overwrite: bool) -> Future[bool]:
        """Tells whether it wrote. Without `overwrite`, it leaves a file that has changed on disk."""
        return self._thread.submit(self._save, dumps, path, origin, overwrite)

    def autosave(self, dumps: Dumps, origin: Origin, suffix: str) -> Future[None]:
        self._in_use = True
        return self._thread.submit(self._autosave, dumps, replace(origin), suffix)

    def discard(self) -> None:
        if self._in_use:
            self._in_use = False
            self._thread.submit(self._use, None)

    def adopt(self, slot: "Slot") -> None:
        """Go on in a crashed window's slot, so that its work is never without a copy."""
        self._in_use = True
        self._thread.submit(self._use, slot)

    def close(self) -> None:
        self._thread.shutdown()
        self._use(None)

    def _use(self, slot: "Slot | None") -> None:
        if self._slot:
            self._slot.discard()
        self._slot = slot

    @staticmethod
    def _save(dumps: Dumps, path: Path, origin: Origin | None, overwrite: bool) -> bool:
        """The digest is updated on this thread, so that a second save right behind this one sees it."""
        from svmviz.files import atomic

        data = dumps()
        if origin and not overwrite and atomic.digest(path) not in (None, origin.digest):
            return False
        atomic.write(path, data)
        if origin:
            origin.digest = atomic.digest(path)
        return True

    def _autosave(self, dumps: Dumps, origin: Origin, suffix: str) -> None:
        from svmviz.files.autosave import Slot, Title

        self._slot = self._slot or Slot(suffix=suffix)
        try:
            self._slot.write(dumps(), Title(origin.name, origin.path, origin.source, origin.digest))
        except Exception as error:  # nobody reads this future, so even a bug must be told here
            if not self._failing:
                cause = errors.sentence(error)
                self._complain(f"Autosave is not working, so save your work yourself. {cause}")
            self._failing = True
        else:
            self._failing = False
