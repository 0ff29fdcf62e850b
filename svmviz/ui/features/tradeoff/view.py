"""What the docks of this feature share."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QScrollArea, QVBoxLayout, QWidget

from svmviz.live.background import Steps
from svmviz.live.tradeoff import problem_without
from svmviz.scene.scene import Scene
from svmviz.ui.computation import HIDDEN, Computation, telling
from svmviz.ui.host import Host
from svmviz.ui.parts import MARGINS, sentence
from svmviz.ui.throttle import Throttle


class Foot(QHBoxLayout):
    """Buttons, a sentence and the progress strip, which takes room only while it has something to say."""

    def __init__(self, name: str, work: Computation, *buttons: QPushButton) -> None:
        super().__init__()
        self._words, self._work = sentence(name), work
        self.setSpacing(8)
        for widget in (*buttons, self._words, work):
            self.addWidget(widget, int(widget is self._words))

    def say(self, text: str, scale: float) -> None:
        self._words.setText(text.replace(" = ", "\N{NBSP}=\N{NBSP}"))
        self._words.setMinimumHeight(round(32 * scale))
        strip = round((165 if self._work.stale else 80) * scale) + 96
        self._work.setFixedWidth(strip if self._work.busy else 1)


class View(QScrollArea):
    """It scrolls when short of room, so that it never makes the window grow. It rests while hidden."""

    type_size = 13
    needs = (300, 100)  # the least width and height that it is at ease in, at scale 1

    def __init__(self, window: Host, pause_ms: int = 120) -> None:
        """During a gesture, `refresh` is called once in `pause_ms` at most."""
        super().__init__(widgetResizable=True)
        self.document = window.document
        self.look = window.document.style  # enlarged only as far as there is room
        self.setFrameShape(QFrame.Shape.NoFrame)
        content = QWidget()
        self.column = QVBoxLayout(content)
        self.column.setContentsMargins(MARGINS)
        self.column.setSpacing(4)
        self.setWidget(content)
        self.pace = Throttle(self, self.document, self._catch_up, pause_ms)
        self.document.scene_changed.connect(self.changed)
        self.document.style_changed.connect(self._restyle)

    def refresh(self) -> None:
        raise NotImplementedError

    def study(self, job: Callable[[Scene], Steps], *swept: str) -> Computation:
        """A job that sweeps some settings, so that a change of those does not start it again."""

        def hidden() -> bool:
            return "numbers" in self.document.concealed

        return Computation(
            self.document,
            lambda: (problem_without(self.document.scene, *swept), hidden()),
            lambda: telling(HIDDEN) if hidden() else job(self.document.scene),
        )

    def changed(self) -> None:
        if self.document.history.in_gesture:
            self.pace.ask()
        else:
            self._catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._restyle()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._restyle()

    def _catch_up(self) -> None:
        if self.isVisible():
            self.refresh()

    def _restyle(self) -> None:
        style = self.document.style
        room = round(min(self.width() / self.needs[0], self.height() / self.needs[1]), 1)
        look = replace(style, scale=min(style.scale, max(1.0, room)))
        if look != self.look or not self.styleSheet():
            self.look = look
            self.setStyleSheet(f"QWidget {{ font-size: {look.font(self.type_size).pixelSize()}px; }}")
            self._catch_up()
