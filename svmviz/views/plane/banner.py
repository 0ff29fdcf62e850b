"""The message under the plane: the opening hint, or why there is no boundary and what to do about it."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from svmviz.figure.explanations import explanation, failure
from svmviz.live.events import Signal, Timer
from svmviz.scene import edits
from svmviz.scene.layers import shows
from svmviz.scene.preprocessed import UNEVEN_SCALES, needs_scaling
from svmviz.scene.scene import Scene
from svmviz.views.plane.plane import PlanePart

GREETING = "Drag {what}a point, and watch the model change."
LOW_PLANE = 400  # pixels; on a plane that is no higher, a message would hide the points

Offer = tuple[str, Callable[[], object]]  # a button's text, and what it does


class Notice(NamedTuple):
    text: str = ""
    tone: str = ""  # or "muted" or "warning"
    offer: Offer | None = None


class Notices:
    """Chooses what the banner says. A front end shows `present()` whenever `changed` is emitted."""

    def __init__(self, plane: PlanePart) -> None:
        self._plane, self._document = plane, (document := plane.document)
        self.changed = Signal(document.loop)
        scene = document.scene
        self._greeting_scene = scene if scene.is_plane and scene.task.tools[0] == "point" else None
        self._first_tool = plane.tool
        self._notice: Notice | None = None
        self._notice_scene: Scene | None = None
        self._scales: tuple[object, bool] = (None, False)
        self._expiry = Timer(document.loop, 0.0, self.dismiss)
        document.scene_changed.connect(self._follow_scene)
        document.refused.connect(self.warn)
        for signal in (document.figure_changed, plane.viewport_changed, plane.tool_changed):
            signal.connect(self.changed)

    def notify(self, text: str, offer: Offer | None = None, tone: str = "") -> None:
        """Show a message for as long as it takes to read, or until the next edit."""
        self._notice, self._notice_scene = Notice(text, tone, offer), self._document.scene
        self._expiry.start((12 if offer else 4) + 0.05 * len(text))
        self.changed.emit()

    def warn(self, text: str) -> None:
        self.notify(text, tone="warning")

    def accept(self) -> None:
        """Do what the present message offers."""
        offer = self.present().offer
        self.dismiss()
        if offer:
            offer[1]()

    def dismiss(self) -> None:
        self._notice = self._notice_scene = None
        self._expiry.stop()
        self.changed.emit()

    def present(self) -> Notice:
        document = self._document
        outcome, scene = document.outcome, document.outcome.scene
        if document.watching or document.concealed or self._plane.tool is not self._first_tool:
            self._greeting_scene = None
        if self._notice:
            return self._notice._replace(text=f"{self._notice.text} {document.preparing}".rstrip())
        if document.preparing:
            return Notice(document.preparing, "muted")
        if shows(document.scene, "unsolved"):
            change = partial(edits.show_layer, name="unsolved", shown=False)
            reveal = partial(document.attempt, change, "showing the solution")
            return Notice("The solution is hidden. Try it by hand first.", "", ("Show the solution", reveal))
        standardise = "Standardise", partial(document.configure, scale="standard")
        advises = "advice" not in document.concealed
        offer: Offer | None = standardise if advises and self._scales_differ(scene) else None
        if outcome.fit and outcome.fit.status != "optimal" and math.isinf(scene.settings.C):
            offer = "Use a soft margin", lambda: document.configure(C=document.last_finite_c)
        is_drawn = shows(scene, "boundary") and "boundary" not in document.concealed
        if not (advises or is_drawn or outcome.model is None):
            return Notice()
        if text := (explanation if advises else failure)(document.machine_outcome):
            advice = "" if len(scene.points) else " Click to add one, or choose Generate."
            return Notice(text + advice, "", offer)
        if advises and self._scales_differ(scene):
            return Notice(f"{UNEVEN_SCALES}.", "", standardise)
        if self._greeting_scene is None or self._plane.viewport.height <= LOW_PLANE:
            return Notice()
        return Notice(
            GREETING.format(what="the slider of C, or drag " * ("C" in scene.model_type.parameters))
        )

    def _follow_scene(self) -> None:
        if self._document.scene is not self._greeting_scene:
            self._greeting_scene = None
        if self._document.scene is not self._notice_scene:
            self.dismiss()

    def _scales_differ(self, scene: Scene) -> bool:
        if self._scales[0] is not scene and not self._document.history.in_gesture:
            self._scales = scene, needs_scaling(scene)
        return self._scales[1]
