"""The points that a student edited in a lesson: unsaved work while it runs, and offered when it ends."""

from dataclasses import replace

from svmviz.live.document import Document
from svmviz.live.events import Signal
from svmviz.scene.scene import Scene


def _same_points(one: Scene, other: Scene | None) -> bool:
    return other is not None and one.points == other.points and one.pairs == other.pairs


class EditedPoints:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.changed = Signal(document.loop)  # `latest`
        self.offered = Signal(document.loop)  # with the last scene edited, once the lesson has ended
        self.latest: Scene | None = None
        self._start: Scene | None = None  # of the present step; None outside a lesson
        self._expected: Scene | None = None
        self._before_step: Scene | None = None  # what `latest` was when the step began
        document.replaced.connect(self._points_replaced)
        document.scene_changed.connect(self._scene_changed)

    def start_step(self, scene: Scene) -> None:
        """Called before the lesson puts this scene on the canvas."""
        self._start, self._expected, self._before_step = scene, None, self.latest

    def expect(self, scene: Scene) -> None:
        """Called before the lesson makes its own change, which is not the student's work."""
        self._expected = scene

    def end_lesson(self) -> None:
        """Called once the user's own scene is back."""
        edited = self.latest
        self._start = self._expected = self._before_step = None
        self._set_latest(None)
        if edited:
            self.offered.emit(edited)

    def _set_latest(self, scene: Scene | None) -> None:
        if scene is not self.latest:
            self.latest = scene
            self.changed.emit()

    def _points_replaced(self) -> None:
        """Generated points can be made again, so they are nobody's work."""
        if self._document.scene.recipe:
            self.expect(self._document.scene)

    def _scene_changed(self) -> None:
        document, scene = self._document, self._document.scene
        if self._start is None or document.history is document.own_history:
            return
        if _same_points(scene, self._start):
            self._set_latest(self._before_step)
        elif len(scene.points) and not _same_points(scene, self._expected):
            # A step may hide the boundary, which outside the lesson would look like a fault.
            self._set_latest(replace(scene, layers={}))
