"""The widget: a `Document` whose canvas and controls are in a web page.

The page sends its events in batches, and sends the next only when the last is answered. Meanwhile it keeps
only the newest position of a drag, so on a slow link nothing piles up. While the solver works, the answer
says so, and the page asks again.

A saved notebook does not hold its widgets. So each is displayed with a snapshot, an ordinary output that
follows it and is hidden for as long as the widget is in the page.
"""

import base64
import threading
import uuid
from collections.abc import Callable
from importlib.resources import files
from typing import Any

import anywidget
import numpy as np
import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import display, update_display
from numpy.typing import NDArray

from svmviz import errors
from svmviz.api.results import Labels, Results
from svmviz.api.solution import Solution
from svmviz.draw.style import THEMES, Style
from svmviz.engine.data.items import Items
from svmviz.figure.captions import explanation
from svmviz.figure.outcome import Outcome
from svmviz.files.exports.table import points_csv
from svmviz.live.document import Document
from svmviz.live.incremental_solver import same_problem
from svmviz.live.polled_loop import PolledLoop
from svmviz.notebook import panel
from svmviz.notebook.canvas import HEIGHT, WIDTH, Canvas
from svmviz.notebook.display import png_of, snapshot_bundle
from svmviz.report import readings
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene

ANSWER_SECONDS = 0.1  # the longest that an answer waits for a new figure
OPENING_SECONDS = 2.0  # the same for the first picture, which a saved notebook keeps
MAX_CSV_VALUES = 100_000  # a larger table is not sent to the page


class Widget(anywidget.AnyWidget):
    """What `svmviz.widget` returns."""

    # As text, since anywidget would watch a file outside site-packages for changes.
    _esm = files("svmviz.notebook").joinpath("widget.js").read_text("utf-8")
    _css = files("svmviz.notebook").joinpath("widget.css").read_text("utf-8")
    _picture: Any = traitlets.Dict().tag(sync=True)
    _panel: Any = traitlets.Dict().tag(sync=True)
    _snapshot_id: Any = traitlets.Unicode().tag(sync=True)  # its display id, and its class in HTML

    def __init__(self, scene: Scene, labels: Labels) -> None:
        self._lock = threading.RLock()  # a cell and the page's messages may run on different threads
        self._loop = PolledLoop()
        self._document = document = Document(scene, self._loop, Style())
        self._canvas, self._results = Canvas(document), Results(document, labels)
        self._painted: object = None
        self._given_points = scene.points
        self._sent_points: Points | None = None
        self._refusal, self._is_closed = "", False
        document.refused.connect(self._refuse)
        self._loop.run(lambda: document.at_rest, OPENING_SECONDS)
        super().__init__(_snapshot_id=f"svmviz-{uuid.uuid4().hex}")
        self._publish()
        self.on_msg(self._answer)

    @property
    def points(self) -> tuple[Items, NDArray[Any]]:
        """X and y of the points on the canvas, with the labels that were given or else those shown."""
        with self._lock:
            return self._results.points()

    @property
    def solution(self) -> Solution | None:
        """That of the present points and settings, or None if there is none. It waits for the solver."""
        while True:
            with self._lock:
                self._loop.run(self._is_solved, ANSWER_SECONDS)
                if self._is_solved():
                    return self._results.solution()

    def close(self) -> None:
        """End the widget. Its snapshot, `points` and `solution` stay."""
        self._is_closed = True
        self._document.close()
        super().close()

    def __repr__(self) -> str:
        return f"<svmviz widget with {len(self._document.scene.points):,} points>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """JupyterLab never falls back on a bundle's other types, so there the snapshot is displayed apart."""
        if (own := super()._repr_mimebundle_(**options)) is None:
            return None
        with self._lock:
            snapshot = self._snapshot(lambda: png_of(self._document.machine_outcome))
        if not hasattr(get_ipython(), "kernel"):
            return snapshot | own[0], own[1]
        display(snapshot, raw=True, display_id=self._snapshot_id)
        return own

    def _csv(self) -> str:
        scene = self._document.scene
        return points_csv(scene, None) if 0 < scene.points.items.size <= MAX_CSV_VALUES else ""

    def _snapshot(self, draw: Callable[[], bytes]) -> dict[str, str]:
        """It lists only edited points of a plane, so that a notebook gives away no more than it shows."""
        scene = self._document.scene
        csv = self._csv() if scene.is_plane and scene.points != self._given_points else ""
        return snapshot_bundle(draw, self._outcome(), csv, self._snapshot_id)

    def _outcome(self) -> Outcome:
        """Without its model, while that is still one of earlier points or settings."""
        document = self._document
        is_present = same_problem(document.outcome.scene, document.scene)
        return document.machine_outcome if is_present else Outcome(document.scene)

    def _is_solved(self) -> bool:
        return self._is_closed or self._document.at_rest or self._document.solved is not None

    def _refuse(self, reason: str) -> None:
        self._refusal = reason

    def _controls(self) -> tuple[dict[str, panel.Control], dict[str, panel.Control]]:
        document = self._document
        return panel.toolbar(document, self._canvas.fit_to_data), panel.settings_controls(document)

    def _control(self, name: str) -> panel.Control | None:
        """None for one that has gone or is disabled by the time its event arrives."""
        toolbar, settings = self._controls()
        control = toolbar.get(name) or settings.get(name)
        return control if control and control.enabled else None

    def _handle(self, event: dict[str, Any]) -> None:
        canvas, pixel = self._canvas, np.array(event.get("at", ()), float)
        if event["type"] in ("press", "choose", "slide"):
            self._refusal = ""
        match event["type"]:
            case "press":
                self._loop.pointer_down = True
                canvas.press(pixel, event["right"])
            case "move":
                canvas.move(pixel)
            case "leave":
                canvas.move(None)
            case "release":
                self._loop.pointer_down = False
                canvas.release(pixel)
            case "zoom":
                canvas.zoom(pixel, event["factor"])
            case "choose" if control := self._control(event["name"]):
                control.choose(event.get("value"))
            case "slide" if (control := self._control(event["name"])) and control.slide:
                self._loop.pointer_down = True
                control.slide(event["value"])
            case "slid":
                self._loop.pointer_down = False
                self._document.end_gesture()
            case "open":
                self._sent_points = None
            case "snapshot" if self._document.at_rest and hasattr(get_ipython(), "kernel"):
                snapshot = self._snapshot(lambda: base64.b64decode(event["png"]))
                update_display(snapshot, raw=True, display_id=self._snapshot_id)
            case "theme":
                self._document.restyle(theme=THEMES[event["value"]])

    def _answer(self, _: object, message: dict[str, Any], buffers: object) -> None:
        document = self._document
        with self._lock:
            self._loop.run(lambda: True, 0)
            for event in message["events"]:
                try:
                    self._handle(event)
                except Exception as error:  # the page waits for its answer
                    self._refuse(errors.sentence(error))
            shown = document.figure
            self._loop.run(lambda: document.at_rest or document.figure is not shown, ANSWER_SECONDS)
            self._publish()
            lines, cursor = self._canvas.hover()
            answer = {"id": message["id"], "busy": not document.at_rest, "hover": lines, "cursor": cursor}
            if not self._loop.pointer_down and self._sent_points is not document.scene.points:
                self._sent_points, answer["csv"] = document.scene.points, self._csv()
            self.send(answer)

    def _publish(self) -> None:
        """Each trait is sent to the page only if it has changed."""
        document, outcome = self._document, self._document.machine_outcome
        toolbar, settings = (
            [{"name": name, **each.description()} for name, each in group.items()]
            for group in self._controls()
        )
        hint = outcome.model_type.canvas_hint if outcome.scene.is_plane else "The model places these items."
        remarks = outcome.remarks if document.figure.fine else ""
        painted = document.figure, self._canvas.viewport, document.style, document.selection.tobytes()
        with self.hold_sync():
            if painted != self._painted:
                self._painted = painted
                self._picture = {"size": [WIDTH, HEIGHT], "shapes": self._canvas.shapes()}
            self._panel = {
                "toolbar": toolbar,
                "settings": settings,
                "numbers": list(readings(self._outcome()).values()),
                "message": self._refusal or document.preparing or explanation(outcome) or remarks or hint,
                "warns": bool(self._refusal),
                "theme": vars(document.style.theme),
            }
