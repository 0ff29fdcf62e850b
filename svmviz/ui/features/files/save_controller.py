"""Tracks unsaved changes: the window's title, autosave, and the question before they are lost."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QTimer, Signal

from svmviz.scene.generators import is_as_generated
from svmviz.scene.scene import Scene
from svmviz.ui import dialogs
from svmviz.ui.features.files.autosaver import Autosaver, Dumps
from svmviz.ui.features.files.origin import Origin, Origins
from svmviz.ui.features.files.saver import Continuation, Saver
from svmviz.ui.host import Host
from svmviz.ui.unsaved import UnsavedWork

if TYPE_CHECKING:
    from svmviz.files.autosave import Slot

AUTOSAVE_MS = 1500
NUMBERS_PER_MS = 40  # large scenes wait longer, since writing one takes turns with the GUI thread


def _nothing() -> None:
    """The default continuation."""


class SaveController(QObject):
    origin_changed = Signal()

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host, self._document = host, host.document
        self._origins = Origins(Origin(baseline=self._scene))
        self._saver = Saver(host)
        self._saver.saved.connect(self._refresh)
        self.autosaver = Autosaver(host, ".svmviz", self._scene_contents)
        self._other_autosavers: dict[str, Autosaver] = {}  # of the work in `window.unsaved`, by suffix
        self._launched = self._user_closes = self._may_close = self._closed = False
        host.unsaved.changed.connect(self._autosave_others)
        self._document.scene_changed.connect(self._refresh)
        host.workspace.views_changed.connect(self.autosaver.outdate)
        host.workspace.views_changed.connect(self._refresh)
        host.launched.connect(self._note_launch)
        host.scene_offered.connect(self._offer_unsaved)
        host.closed.connect(self._close)
        host.close_guards.append(self._guard)
        host.installEventFilter(self)
        self._refresh()

    @classmethod
    def of(cls, host: Host) -> "SaveController":
        controller = host.findChild(cls)
        assert controller is not None
        return controller

    @property
    def origin(self) -> Origin:
        return self._origins.present

    @property
    def in_lesson(self) -> bool:
        return self._document.history is not self._document.own_history

    @property
    def modified(self) -> bool:
        return self.origin.is_modified(self._scene)

    @property
    def _scene(self) -> Scene:
        return self._document.own_history.scene

    def offer(self, scene: Scene, origin: Origin, label: str, then: Callable[[], object] = _nothing) -> None:
        """Put a scene on the canvas as one step of undo, after asking about unsaved changes.

        A lesson is left first, since its scenes go when it ends.
        """

        def take() -> None:
            if self.in_lesson:
                self._host.lesson_exit_requested.emit()
                # Leaving brings back the old view in the next turn of the event loop.
                QTimer.singleShot(1, self, put)
            else:
                put()

        def put() -> None:
            self._document.end_gesture()
            self._origins.record_opening(self._scene, scene, origin)
            self._document.edit(scene, label, replaces_data=True)
            then()

        others = [work for work in self._host.unsaved.works.values() if work.on_canvas]
        is_unedited = is_as_generated(self._scene) or self.origin.has_same_points(self._scene)
        if others or self.origin.path or not is_unedited:
            self._ask_about_unsaved(take, others)
        else:  # only settings were tried, and undo brings them back
            take()

    def add_notes(self, notes: Sequence[str]) -> None:
        """Add to the notes on the data."""
        self.origin.notes = tuple(dict.fromkeys([*self.origin.notes, *notes]))
        self.origin_changed.emit()

    def save(self) -> None:
        if self.in_lesson:
            self.save_as()
        else:
            self._saver.save(self.origin, _nothing)

    def save_as(self) -> None:
        if self.in_lesson:
            scene = self._document.scene
            self._saver.save_copy(scene, self._saver.dumps(scene), Path("lesson.svmviz"), _nothing)
        else:
            self._saver.save_as(self.origin, _nothing)

    def adopt_other(self, slot: "Slot") -> None:
        """Continue in the slot from which other work was just restored."""
        self._other_autosaver(slot.path.suffix).adopt(slot)
        self._autosave_others()

    def quit(self) -> None:
        self._user_closes = True
        self._host.close()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Close and event.spontaneous():
            self._user_closes = True
        return False

    def _offer_unsaved(self, scene: Scene, name: str) -> None:
        self.offer(scene, Origin(name), f"opening {name.lower()}")

    def _note_launch(self) -> None:
        self._launched = True

    def _guard(self) -> bool:
        """A script that closes its own window has nobody to answer a question."""
        interactive, self._user_closes = self._launched or self._user_closes, False
        settled, self._may_close = self._may_close, False
        others = list(self._host.unsaved.works.values())
        if settled or self._closed or not interactive or not (self.modified or others):
            return True
        if self._host.findChild(QObject, "unsaved") is None:
            self._ask_about_unsaved(lambda: QTimer.singleShot(0, self, self._close_anyway), others)
        return False

    def _close_anyway(self) -> None:
        self._may_close = True
        self._host.close()

    def _close(self) -> None:
        self._closed = True

    def _ask_about_unsaved(self, then: Callable[[], object], others: Sequence[UnsavedWork]) -> None:
        """Ask about each of the others, and last about the window's own scene."""
        if others:
            rest = partial(self._ask_about_unsaved, then, others[1:])
            self._ask(others[0].question, partial(self._save_other, others[0]), rest)
        elif self.modified:
            self._ask(self.origin.save_question, partial(self._saver.save, self.origin), then)
        else:
            then()

    def _ask(self, question: str, save: Callable[[Continuation], object], then: Continuation) -> None:
        answers = {"&Save": lambda: save(then), "Do&n't save": then, "Cancel": _nothing}
        dialogs.ask(self._host, "unsaved", question, answers)

    def _save_other(self, work: UnsavedWork, then: Continuation) -> None:
        if work.save:
            work.save(then)
        else:
            suggestion = Origin(work.name).suggestion(work.suffix)
            self._saver.save_copy(work.value, partial(work.dumps, work.value), suggestion, then)

    def _refresh(self) -> None:
        host = self._host
        if self._closed or (self._document.history.in_gesture and self.autosaver.isActive()):
            return
        self._origins.follow(self._scene)
        modified = self.modified
        host.setWindowTitle(f"{self.origin.name.replace('[*]', '[*][*]')}[*] – svmviz")
        host.setWindowModified(modified)
        self.origin_changed.emit()
        if modified:
            self.autosaver.schedule(AUTOSAVE_MS + self._scene.points.items.size // NUMBERS_PER_MS)
        else:
            self.autosaver.discard()

    def _scene_contents(self) -> tuple[Scene, Dumps, Origin]:
        return self._scene, self._saver.dumps(self._scene), self.origin

    def _other_contents(self, suffix: str) -> tuple[UnsavedWork, Dumps, Origin]:
        work = self._host.unsaved.works[suffix]
        return work, partial(work.dumps, work.value), Origin(work.name)

    def _autosave_others(self) -> None:
        works = self._host.unsaved.works
        for suffix in works.keys() | self._other_autosavers.keys():
            if suffix in works and not self._closed:
                self._other_autosaver(suffix).schedule(AUTOSAVE_MS)
            else:
                self._other_autosaver(suffix).discard()

    def _other_autosaver(self, suffix: str) -> Autosaver:
        if suffix not in self._other_autosavers:
            contents = partial(self._other_contents, suffix)
            self._other_autosavers[suffix] = Autosaver(self._host, suffix, contents)
        return self._other_autosavers[suffix]
