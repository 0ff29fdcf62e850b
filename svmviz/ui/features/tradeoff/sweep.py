"""The animation that raises C from small to large, as one step of undo."""

from PySide6.QtCore import QObject, QTimer, Signal

from svmviz.live.document import Document
from svmviz.scene import edits
from svmviz.scene.scene import Scene
from svmviz.ui.features.tradeoff.path_chart import HIGH, LOW, stop_at

TICK_MS = 40
DECADES_PER_TICK = 0.05


class Sweep(QObject):
    toggled = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._power, self._end = float(LOW), float(HIGH)
        self._last_scene: Scene | None = None  # the scene of the last tick
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)
        document.scene_changed.connect(self._stop_on_other_edit)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def play(self, end: float) -> None:
        """Up to C = 10^end. After a pause it goes on from where it was."""
        self._document.end_gesture()
        if self._last_scene is not self._document.scene or self._power > end:
            self._power = LOW
        self._end, self._last_scene = end, self._document.scene
        self._timer.start()
        self.toggled.emit()

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self._document.end_gesture()
            self.toggled.emit()

    def _tick(self) -> None:
        scene = edits.configure(self._document.scene, C=stop_at(self._power))
        if scene != self._document.scene:
            self._last_scene = scene
            self._document.edit(scene, "sweep of C", gesture=True)
        self._power += DECADES_PER_TICK
        if self._power > self._end + 1e-9:
            self._last_scene = None
            self.pause()

    def _stop_on_other_edit(self) -> None:
        """Any other edit stops the sweep."""
        if self.playing and self._document.scene is not self._last_scene:
            self._timer.stop()
            self.toggled.emit()
