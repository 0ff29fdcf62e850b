"""The widget: a `Page` in a notebook's cell.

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
import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import display, update_display
from numpy.typing import NDArray

from svmviz.api.results import Labels, Results
from svmviz.api.solution import Solution
from svmviz.engine.data.items import Items
from svmviz.files.exports.table import points_csv
from svmviz.notebook.display import png_of, snapshot_bundle
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.views.controls import Control
from svmviz.web.controls import BrowserButton
from svmviz.web.page import ANSWER_SECONDS, Page, State
from svmviz.web.screens import Event

OPENING_SECONDS = 2.0  # the longest wait for the first picture, which a saved notebook keeps
MAX_CSV_VALUES = 100_000  # a larger table is not sent to the page


def _has_csv(scene: Scene) -> bool:
    return 0 < scene.points.items.size <= MAX_CSV_VALUES


class _WidgetPage(Page):
    """The page keeps the points, so that they can be taken away even when Python no longer answers."""

    def __init__(self, scene: Scene, keep_picture: Callable[[bytes], None]) -> None:
        super().__init__(scene)
        self.panels["exports"] = self._exports
        self._keep_picture = keep_picture
        self._listed: Points | None = None

    @property
    def state_to_save(self) -> State:
        """A notebook may save this, and must give away no more than it shows."""
        return {name: part for name, part in self.state.items() if name not in ("csv", "exports")}

    def handle(self, event: Event) -> None:
        if event["type"] == "snapshot":
            self._keep_picture(base64.b64decode(event["png"]))
        else:
            super().handle(event)

    def panel_state(self) -> State:
        state, scene = super().panel_state(), self.document.scene
        if "csv" not in self.state or not (self.loop.pointer_down or self._listed is scene.points):
            self._listed, state["csv"] = scene.points, points_csv(scene, None) if _has_csv(scene) else ""
        return state

    def _exports(self) -> list[Control]:
        enabled = _has_csv(self.document.scene)
        about = "The points, as CSV." if enabled else "There are no points, or too many to hold in the page."
        return [
            BrowserButton("copy", "Copy points", about, "copy", "csv", enabled=enabled),
            BrowserButton("download", "Download", about, "download", "csv", enabled=enabled),
        ]


class Widget(anywidget.AnyWidget):
    """What `svmviz.widget` returns."""

    # As text, since anywidget would watch a file outside site-packages for changes.
    _esm = files("svmviz.web").joinpath("page.js").read_text("utf-8")
    _css = files("svmviz.web").joinpath("page.css").read_text("utf-8")
    _state: Any = traitlets.Dict().tag(sync=True)  # what a new display shows until the kernel answers it
    _snapshot_id: Any = traitlets.Unicode().tag(sync=True)  # its display id, and its class in HTML

    def __init__(self, scene: Scene, labels: Labels) -> None:
        self._lock = threading.RLock()  # a cell and the page's messages may run on different threads
        self._page = page = _WidgetPage(scene, self._keep_picture)
        self._document, self._results = page.document, Results(page.document, labels)
        self._given_points, self._is_closed = scene.points, False
        page.loop.run(lambda: page.document.at_rest, OPENING_SECONDS)
        page.changes()
        super().__init__(_snapshot_id=f"svmviz-{uuid.uuid4().hex}", _state=page.state_to_save)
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
                self._page.loop.run(self._is_solved, ANSWER_SECONDS)
                if self._is_solved():
                    return self._results.solution()

    def close(self) -> None:
        """End the widget. Its snapshot, `points` and `solution` stay."""
        self._is_closed = True
        self._page.close()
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

    def _snapshot(self, draw: Callable[[], bytes]) -> dict[str, str]:
        """It lists only edited points of a plane, so that a notebook gives away no more than it shows."""
        scene = self._document.scene
        is_listed = scene.has_own_axes and scene.points != self._given_points and _has_csv(scene)
        csv = points_csv(scene, None) if is_listed else ""
        return snapshot_bundle(draw, self._page.outcome, csv, self._snapshot_id)

    def _is_solved(self) -> bool:
        return self._is_closed or self._document.at_rest or self._document.solved is not None

    def _keep_picture(self, png: bytes) -> None:
        if self._document.at_rest and hasattr(get_ipython(), "kernel"):
            self._state = self._page.state_to_save
            update_display(self._snapshot(lambda: png), raw=True, display_id=self._snapshot_id)

    def _answer(self, _: object, batch: dict[str, Any], buffers: object) -> None:
        with self._lock:
            self.send(self._page.answer(batch))
