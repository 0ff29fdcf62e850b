"""The points that a student edited in a lesson: unsaved work while it runs, and offered when it ends."""

from dataclasses import replace

from PySide6.QtCore import QObject

from svmviz.files import scene_format
from svmviz.scene.scene import Scene
from svmviz.ui.host import Host
from svmviz.ui.unsaved import UnsavedWork

NAME = "Points from a lesson"


def _same_points(one: Scene, other: Scene | None) -> bool:
    return other is not None and one.points == other.points and one.pairs == other.pairs


def _with_default_layers(scene: Scene) -> Scene:
    """A step may hide the boundary, which outside the lesson would look like a fault."""
    return replace(scene, layers={})


def _dumps(scene: Scene) -> bytes:
    return scene_format.dumps(_with_default_layers(scene))


class EditedPoints(QObject):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host = host
        self._start: Scene | None = None  # of the present step; None outside a lesson
        self._expected: Scene | None = None
        self._latest: Scene | None = None
        self._before_step: Scene | None = None  # what `_latest` was when the step began
        self._offered: Scene | None = None
        host.document.replaced.connect(self._points_replaced)
        host.document.scene_changed.connect(self._scene_changed)

    def start_step(self, scene: Scene) -> None:
        """Called before the lesson puts this scene on the canvas."""
        self._start, self._expected, self._before_step = scene, None, self._latest

    def expect(self, scene: Scene) -> None:
        """Called before the lesson makes its own change, which is not the student's work."""
        self._expected = scene

    def end_lesson(self) -> None:
        """Called once the user's own scene is back."""
        edited, self._latest = self._latest, None
        self._start = self._expected = self._before_step = None
        self._host.unsaved.remove(scene_format.SUFFIX)
        if edited:
            self._offered = edited
            self._host.commands["keep_lesson_points"].setEnabled(True)
            text = "You edited the lesson's points. Keep them now, or later from the Lessons menu."
            self._host.banner.notify(text, ("Keep the points", self.keep))

    def keep(self) -> None:
        if self._offered:
            self._host.scene_offered.emit(_with_default_layers(self._offered), NAME)

    def _points_replaced(self) -> None:
        """Generated points can be made again, so they are nobody's work."""
        if self._host.document.scene.recipe:
            self.expect(self._host.document.scene)

    def _scene_changed(self) -> None:
        document, unsaved = self._host.document, self._host.unsaved
        scene = document.scene
        if self._start is None or document.history is document.own_history:
            return
        if _same_points(scene, self._start):
            latest = self._before_step
        elif _same_points(scene, self._expected) or not len(scene.points):
            return
        else:
            latest = scene
        if latest is self._latest:
            return
        self._latest = latest
        if latest is None:
            unsaved.remove(scene_format.SUFFIX)
        else:
            question = "Save the points that you edited in the lesson?"
            unsaved.add(UnsavedWork(NAME, question, scene_format.SUFFIX, latest, _dumps, on_canvas=True))
