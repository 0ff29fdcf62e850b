"""A message at the bottom of the canvas: the opening hint, or why there is no boundary and what to do."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QPushButton

from svmviz.figure.captions import explanation
from svmviz.scene import edits
from svmviz.scene.layers import shows
from svmviz.scene.preprocessed import needs_scaling
from svmviz.scene.scene import Scene
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.layouts import hbox, set_layout
from svmviz.ui.widgets import Label, set_tone, without_mnemonics

GREETING = "Drag {what}a point, and watch the model change."
LOW_PLANE = 400  # pixels; on a plane that is no higher, a message would hide the points

Offer = tuple[str, Callable[[], object]]  # a button's text, and what it does


class Banner(QFrame):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.setObjectName("banner")
        self._canvas, self._document = canvas, canvas.document
        scene = self._document.scene
        self._greeting_scene = scene if scene.is_plane and not scene.model_type.has_pairs else None
        self._notice: tuple[str, str, Offer | None] | None = None
        self._first_tool = canvas.plane.tool
        self._shown: object = None
        self._offer: Offer | None = None
        self._scales: tuple[object, bool] = (None, False)
        self.label = Label(wrap=True)
        self.button = QPushButton()
        self.button.clicked.connect(self._accept)
        set_layout(self, hbox((self.label, 1), self.button, spacing=12), (12, 5, 12, 5))
        self._expiry = QTimer(self, singleShot=True)
        self._expiry.timeout.connect(self._dismiss)
        self._document.figure_changed.connect(self._refresh)
        self._document.scene_changed.connect(self._scene_changed)
        self._document.style_changed.connect(self._refresh)
        self._document.refused.connect(self.warn)
        canvas.plane.viewport_changed.connect(self._refresh)
        canvas.plane.tool_changed.connect(self._refresh)
        self._notice_scene: Scene | None = None
        self._refresh()

    def notify(self, text: str, offer: Offer | None = None, tone: str = "") -> None:
        """Show a message for as long as it takes to read, or until the next edit."""
        self._notice, self._notice_scene = (text, tone, offer), self._document.scene
        self._expiry.start((12_000 if offer else 4000) + 50 * len(text))
        self._refresh()

    def warn(self, text: str) -> None:
        self.notify(text, tone="warning")

    def _accept(self) -> None:
        offer = self._offer
        self._dismiss()
        if offer:
            offer[1]()

    def _dismiss(self) -> None:
        self._notice = self._notice_scene = None
        self._refresh()

    def _scene_changed(self) -> None:
        if self._document.scene is not self._greeting_scene:
            self._greeting_scene = None
        if self._document.scene is not self._notice_scene:
            self._dismiss()

    def _scales_differ(self, scene: Scene) -> bool:
        if self._scales[0] is not scene and not self._document.history.in_gesture:
            self._scales = scene, needs_scaling(scene)
        return self._scales[1]

    def _message(self) -> tuple[str, str, Offer | None]:
        document = self._document
        outcome, scene = document.outcome, document.outcome.scene
        if document.watching or document.concealed or self._canvas.plane.tool is not self._first_tool:
            self._greeting_scene = None
        if self._notice:
            text, tone, action = self._notice
            return f"{text} {document.preparing}".rstrip(), tone, action
        if document.preparing:
            return document.preparing, "muted", None
        if shows(document.scene, "unsolved"):
            change = partial(edits.show_layer, name="unsolved", shown=False)
            reveal = partial(document.attempt, change, "showing the solution")
            return "The solution is hidden. Try it by hand first.", "", ("Show the solution", reveal)
        standardize = partial(document.configure, scale="standard")
        offer: Offer | None = ("Standardise", standardize) if self._scales_differ(scene) else None
        if outcome.fit and outcome.fit.status != "optimal" and math.isinf(scene.settings.C):
            offer = ("Use a soft margin", lambda: document.configure(C=document.last_finite_c))
        if text := explanation(document.machine_outcome):
            if not len(scene.points):
                text += " Click to add one, or choose Generate."
            return text, "", offer
        if self._scales_differ(scene):
            return "One column's numbers are much larger than another's.", "", ("Standardise", standardize)
        if self._greeting_scene is None or self._canvas.plane.viewport.height <= LOW_PLANE:
            return "", "", None
        slider = "the slider of C, or drag " if "C" in scene.model_type.parameters else ""
        return GREETING.format(what=slider), "", None

    def _refresh(self) -> None:
        text, tone, self._offer = self._message()
        plane = self._canvas.plane.viewport
        button_text = self._offer and self._offer[0]
        state = text, tone, button_text, plane.width, plane.height, plane.y, self._document.style
        if state == self._shown:
            return
        self._shown = state
        self.label.setText(text)
        self.setVisible(bool(text))
        if not text:
            return
        for widget in (self.label, self.button):
            widget.setFont(self._document.style.font(13))
        set_tone(self.label, tone)
        self.button.setVisible(self._offer is not None)
        self.button.setText(without_mnemonics(self._offer[0]) if self._offer else "")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, self._offer is None)
        beside = 30 + (self.button.sizeHint().width() + 12 if self._offer else 0)
        width = int(min(self.label.fontMetrics().horizontalAdvance(text) + beside, plane.width - 24))
        bottom = plane.y + plane.height - 8 if plane.height > LOW_PLANE else self._canvas.height() - 2
        height = max(self.heightForWidth(width), self.minimumSizeHint().height() if self._offer else 0)
        self.setGeometry(int(plane.x + (plane.width - width) / 2), int(bottom - height), width, height)
