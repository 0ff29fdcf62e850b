"""Writes a window's scene on another thread, in the order asked: to its file, and to its autosave."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from svmviz.errors import InputError
from svmviz.scene.scene import Scene
from svmviz.ui.features.files.origin import Origin

if TYPE_CHECKING:
    from svmviz.files.autosave import Slot


class Writer:
    def __init__(self, complain: Callable[[str], None]) -> None:
        """`complain` is called on the writing thread, once for each run of failed autosaves."""
        self._complain = complain
        self._thread = ThreadPoolExecutor(1, "svmviz-save")
        self._slot: Slot | None = None
        self._failing = False
        self._in_use = False  # whether there is a slot, once all that was asked is done

    def save(self, scene: Scene, path: Path) -> Future[None]:
        return self._thread.submit(self._save, scene, path)

    def autosave(self, scene: Scene, origin: Origin) -> Future[None]:
        self._in_use = True
        return self._thread.submit(self._autosave, scene, origin.name, origin.path, origin.source)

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
    def _save(scene: Scene, path: Path) -> None:
        from svmviz.files import scene_format

        scene_format.save(scene, path)

    def _autosave(self, scene: Scene, name: str, path: Path | None, source: Path | None) -> None:
        from svmviz.files.autosave import Slot, Title

        self._slot = self._slot or Slot()
        try:
            self._slot.save(scene, Title(name, path, source))
        except (OSError, InputError) as error:
            if not self._failing:
                self._complain(f"Autosave is not working, so save your work yourself. {error}")
            self._failing = True
        else:
            self._failing = False
