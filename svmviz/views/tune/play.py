"""The animation that raises a setting from small to large, as one step of undo."""

from collections.abc import Iterator

import numpy as np

from svmviz.errors import InputError
from svmviz.live.document import Document
from svmviz.live.events import Signal, Timer
from svmviz.scene import edits
from svmviz.views.tune.variables import ValueAxis

TICK_SECONDS = 0.04
TICKS = 180  # from one end of the axis to the other


class SweepAnimation:
    def __init__(self, document: Document) -> None:
        self.toggled = Signal(document.loop)
        self._document, self._timer = document, Timer(document.loop, TICK_SECONDS, self._tick)
        self._axis: ValueAxis | None = None
        self._values: Iterator[float] = iter(())  # that are still to come
        self._last_scene = document.scene  # of the last tick
        document.scene_changed.connect(self._stop_on_other_edit)

    @property
    def playing(self) -> bool:
        return self._timer.active

    def start(self, axis: ValueAxis, last: float) -> None:
        """Up to the value `last`. After a pause it goes on from where it was."""
        self._document.end_gesture()
        if axis != self._axis or self._last_scene is not self._document.scene:
            places = np.linspace(axis.coordinates[0], axis.coordinates[-1], TICKS + 1)
            self._axis, self._values = axis, map(axis.value_at, places[places <= axis.coordinate(last)])
        self._last_scene = self._document.scene
        self._timer.start()
        self.toggled.emit()

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self._document.end_gesture()
            self.toggled.emit()

    def _tick(self) -> None:
        self._timer.start()
        if self._axis is None or (value := next(self._values, None)) is None:
            self._axis = None
            self.pause()
            return
        try:
            scene = edits.configure(self._document.scene, **{self._axis.name: value})
        except InputError as error:
            self.pause()
            self._document.refused.emit(str(error))
            return
        if scene != self._document.scene:
            self._last_scene = scene
            self._document.edit(scene, f"sweep of {self._axis.name}", gesture=True)

    def _stop_on_other_edit(self) -> None:
        if self.playing and self._document.scene is not self._last_scene:
            self._timer.stop()
            self.toggled.emit()
