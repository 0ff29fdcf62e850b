"""Saving to a file: choosing it, asking if it has changed on disk, and reporting the result."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from svmviz.live.jobs import WRITES
from svmviz.scene.scene import Scene
from svmviz.ui import dialogs
from svmviz.ui.features.files import recent
from svmviz.ui.features.files.autosaver import Dumps
from svmviz.ui.features.files.origin import Origin
from svmviz.ui.host import Host
from svmviz.ui.progress_dialog import run_with_progress

Continuation = Callable[[], object]  # what follows a save that succeeded


def _dumps(scene: Scene) -> bytes:
    from svmviz.files import scene_format

    return scene_format.dumps(scene)


def _write_file(dumps: Dumps, path: Path, origin: Origin | None = None, overwrite: bool = True) -> bool:
    """Returns whether it wrote. Without `overwrite`, it leaves a file that has changed on disk.

    The digest is updated on the worker thread, so that a second save right behind this one sees it.
    """
    from svmviz.files import atomic

    data = dumps()
    if origin and not overwrite and atomic.digest(path) not in (None, origin.digest):
        return False
    atomic.write(path, data)
    if origin:
        origin.digest = atomic.digest(path)
    return True


class Saver(QObject):
    saved = Signal()

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host = host

    def dumps(self, scene: Scene) -> Dumps:
        """The scene on the canvas is saved with its limits and its open views.

        Items that a model places have no limits worth keeping: their picture may open mirrored.
        """
        if scene is self._host.document.scene:
            scene = self._host.workspace.scene_to_save()
        return partial(_dumps, scene)

    def save(self, origin: Origin, then: Continuation) -> None:
        """The window's own scene, to its file if it has one."""
        if origin.path:
            self._write(origin, origin.path, then, overwrite=False)
        else:
            self.save_as(origin, then)

    def save_as(self, origin: Origin, then: Continuation) -> None:
        """The chooser asks before it replaces a file."""
        self._choose(
            origin.suggestion(".svmviz"), lambda path: self._write(origin, path, then, overwrite=True)
        )

    def save_copy(self, value: object, dumps: Dumps, suggestion: Path, then: Continuation) -> None:
        """Any other value. The window's own scene keeps its file and its unsaved changes."""
        unsaved = self._host.unsaved

        def write(path: Path) -> None:
            self._submit(partial(_write_file, dumps, path), path, lambda _: ended(path))

        def ended(path: Path) -> None:
            for work in list(unsaved.works.values()):
                if work.value is value:
                    unsaved.remove(work.suffix)
            self._report_saved(path, f"Saved a copy as {path.name}.")
            then()

        self._choose(suggestion, write)

    def _choose(self, suggestion: Path, then: Callable[[Path], object]) -> None:
        dialogs.choose_target(self._host, "Save the scene", suggestion, [suggestion.suffix], then)

    def _write(self, origin: Origin, path: Path, then: Continuation, overwrite: bool) -> None:
        scene = self._host.document.own_history.scene

        def ended(written: bool) -> None:
            if not written:
                self._ask_to_overwrite(origin, path, then)
                return
            origin.name, origin.path, origin.baseline = path.name, path, scene
            self._report_saved(path, f"Saved {path.name}.")
            then()

        self._submit(partial(_write_file, self.dumps(scene), path, origin, overwrite), path, ended)

    def _ask_to_overwrite(self, origin: Origin, path: Path, then: Continuation) -> None:
        question = (
            f"“{path.name}” has changed on disk since this window opened or saved it, "
            "perhaps in another window. Replacing it loses those changes."
        )
        answers = {
            "Save &as…": lambda: self.save_as(origin, then),
            "&Replace": lambda: self._write(origin, path, then, overwrite=True),
            "Cancel": lambda: None,
        }
        dialogs.ask(self._host, "changed_on_disk", question, answers)

    def _submit(self, write: Callable[[], bool], path: Path, ended: Callable[[bool], object]) -> None:
        run_with_progress(self._host, f"Saving {path.name}…", lambda _: write(), ended, queue=WRITES)

    def _report_saved(self, path: Path, notice: str) -> None:
        recent.remember(path)
        self.saved.emit()
        self._host.banner.notify(notice)
