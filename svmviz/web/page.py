"""A workspace as a web page shows it. `page.js` sends it events, and gets back what has changed.

The page sends its events in batches, and sends the next only when the last is answered. Meanwhile it keeps
only the newest position of a drag, so on a slow link nothing piles up. Python runs only while it answers, so
each answer says when the page should ask again.
"""

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from svmviz import errors
from svmviz.draw.layout import Column, Part
from svmviz.draw.style import THEMES
from svmviz.engine.data.arrays import Floats
from svmviz.figure.outcome import Outcome
from svmviz.live.document import Document
from svmviz.live.incremental_solver import same_problem
from svmviz.live.polled_loop import PolledLoop
from svmviz.scene.scene import Scene
from svmviz.views.controls import Button, Choice, Control, Note, Option
from svmviz.views.numbers import ModelNumbers
from svmviz.views.plane.banner import Notices
from svmviz.views.registry import GROUPS
from svmviz.views.settings import USUAL, SettingsControls
from svmviz.views.view import View
from svmviz.views.workspace import Workspace
from svmviz.web.controls import described, flattened, operate, slide, submit
from svmviz.web.painter import Font, PageStyle
from svmviz.web.screens import Event, PlaneScreen, Screen
from svmviz.web.toolbar import Toolbar

ANSWER_SECONDS = 0.05  # the longest that an answer waits for a new picture
RESTS_PER_PAINTING = 4  # so that showing a job's progress takes a fifth of its time at most
MENUS = ("header", "toolbar", "context_menu")  # panels that are slow to describe, and seldom change
SETTINGS = (*USUAL, "scale")

State = dict[str, Any]  # plain data, by the name of the part of the page that shows it


def _shortcut(event: Event) -> str:
    """Such as "Ctrl+Shift+z". With a sign, Shift and Alt only serve to type it."""
    key = event["key"]
    modifiers = ("ctrl", "alt", "shift") if key.isalpha() else ("ctrl",)
    return "+".join([*(name.title() for name in modifiers if event.get(name)), key])


def _usable(name: str, controls: Sequence[Control]) -> Control | None:
    """None for one that has gone or is disabled by the time its event arrives."""
    return next((each for each in flattened(controls) if each.name == name and each.enabled), None)


class Page:
    def __init__(self, scene: Scene, size: tuple[int, int] = (620, 480), has_threads: bool = True) -> None:
        """`size` is that of the plane until the page gives the true one."""
        self.loop = PolledLoop(has_threads)
        self.document = document = Document(scene, self.loop, PageStyle())
        self.workspace = workspace = Workspace(document)
        self.notices, self.toolbar = Notices(workspace.plane), Toolbar(workspace)
        self.settings = SettingsControls(document, SETTINGS)
        self.numbers = ModelNumbers(document, lambda: self.outcome)
        self.view: View[Any] | None = None  # the open one that is in front
        self.state: State = {}  # as the page was last told
        self.screens: dict[str, Screen] = {
            "plane": PlaneScreen(workspace.plane, size),
            "view": Screen(document, self._view_drawing, (440, size[1] - 70)),
        }
        self.panels: dict[str, Callable[[], Sequence[Control]]] = {
            "toolbar": self.toolbar.controls,
            "context_menu": self.toolbar.selection_controls,
            "settings": self.settings.controls,
            "machine": self.numbers.machine,
            "remarks": self.numbers.remarks,
            "comparisons": self.numbers.comparisons,
            "banner": self._banner,
            "view_title": self._view_title,
            "view_tabs": lambda: workspace.tabs(self.view) if self.view else [],
            "view_controls": lambda: self.view.all_controls() if self.view else [],
        }
        self._requests: State = {}  # what the page is to do once, such as opening a menu
        self._is_stale = self._menus_are_stale = True  # whether the panels may have changed
        self._rest_ends = 0.0
        workspace.notified.connect(self.notices.notify)
        workspace.copied.connect(partial(self.request, "copy"))
        workspace.views_changed.connect(self._follow_views)
        workspace.plane.menu_requested.connect(self._request_menu)
        document.replaced.connect(self._follow_new_points)
        for signal in (self.notices.changed, self.settings.changed):
            signal.connect(self.update)
        for signal in (document.scene_changed, document.selection_changed, workspace.plane.tool_changed):
            signal.connect(self.update_menus)
        workspace.views_changed.connect(self.update_menus)
        workspace.restore_views(scene)
        workspace.plane.request_figures()

    @property
    def busy(self) -> bool:
        """Whether what it shows is about to change."""
        return self.workspace.busy or self.document.jobs.busy

    @property
    def outcome(self) -> Outcome:
        """Without its model, while that is still one of earlier points or settings."""
        document = self.document
        is_present = same_problem(document.outcome.scene, document.scene) or document.history.in_gesture
        return document.machine_outcome if is_present else Outcome(document.scene)

    def update(self) -> None:
        self._is_stale = True

    def update_menus(self) -> None:
        self._is_stale = self._menus_are_stale = True

    def request(self, action: str, value: Any) -> None:
        self._requests[action] = value

    def answer(self, batch: Mapping[str, Any]) -> dict[str, Any]:
        for event in batch["events"]:
            with self._reporting_errors():
                self.handle(event)
        self._rest_ends = 0.0 if batch["events"] else self._rest_ends
        self.loop.run(self._can_answer, ANSWER_SECONDS)
        changes: State = {}
        if not self._is_resting:
            began, changes = time.monotonic(), self.changes()
            self._rest_ends = began + (1 + RESTS_PER_PAINTING) * (time.monotonic() - began)
        requests, self._requests = self._requests, {}
        pause = 0.0 if self.busy and self.loop.has_threads else self.loop.seconds_to_next
        return {
            "id": batch["id"],
            "changes": changes,
            "requests": requests,
            "busy": self.busy,
            "pause": None if math.isinf(pause) else pause,
        }

    def handle(self, event: Event) -> None:
        kind, screen = event["type"], self.screens.get(event.get("screen", ""))
        if kind not in ("move", "leave", "wheel", "pinch"):
            self.update_menus()
        if kind in ("press", "slide", "release", "cancel", "slid"):
            self.loop.pointer_down = kind in ("press", "slide")
        match kind:
            case "open":
                self.state = {}
                for each in self.screens.values():
                    each.update()
            case "theme":
                self.document.restyle(theme=THEMES[event["value"]])
            case "font":
                self.document.restyle(font=Font(event["widths"], event["ascent"], event["height"]))
            case "resize" if screen:
                screen.resize(*event["size"])
            case "operate" if control := _usable(event["name"], self.panels[event["panel"]]()):
                operate(control, event.get("value"))
            case "slide" if control := _usable(event["name"], self.panels[event["panel"]]()):
                slide(control, event["value"])
            case "submit" if control := _usable(event["name"], self.panels[event["panel"]]()):
                submit(control)
            case "slid":
                self.document.end_gesture()
            case "key" if not (screen and not event["ctrl"] and screen.handle(event)):
                self.shortcut(_shortcut(event))
            case _ if screen and kind != "key":
                screen.handle(event)

    def shortcut(self, keys: str) -> None:
        self.toolbar.press(keys)

    def changes(self) -> State:
        """The parts of the state that differ from what the page was last told."""
        present: State = {"cursors": {name: each.surface.cursor for name, each in self.screens.items()}}
        for name, screen in self.screens.items():
            if screen.is_stale:
                with self._reporting_errors():
                    present |= screen.pictures(name)
        if self._is_stale:
            self._is_stale = False
            with self._reporting_errors():
                present |= self.panel_state()
        changes = {name: part for name, part in present.items() if self.state.get(name) != part}
        self.state = self.state | changes
        return changes

    def panel_state(self) -> State:
        """All but the pictures. The menus cannot be used during a drag, and wait for its end."""
        skipped = () if self._menus_are_stale and not self.loop.pointer_down else MENUS
        self._menus_are_stale &= self.loop.pointer_down
        state: State = {
            name: [described(control) for control in controls()]
            for name, controls in self.panels.items()
            if name not in skipped or name not in self.state
        }
        return state | {
            "numbers": [[key, *reading] for key, reading in self.numbers.readings().items()],
            "penalty_share": self.numbers.penalty_share(),
            "hint": self.workspace.plane.tool.hint,
            "theme": vars(self.document.style.theme),
        }

    def close(self) -> None:
        self.workspace.restore_views(Scene())
        self.document.close()

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        """Whatever goes wrong, the page must get its answer."""
        try:
            yield
        except Exception as error:
            self.notices.warn(errors.sentence(error))

    @property
    def _is_resting(self) -> bool:
        """Whether painting waits for the jobs. It never does during a drag."""
        is_working = self.document.jobs.busy and not self.loop.pointer_down
        return is_working and time.monotonic() < self._rest_ends

    def _can_answer(self) -> bool:
        if not self.loop.has_threads and self.loop.seconds_to_next:
            return True
        return not self.busy or (
            not self._is_resting and any(each.is_stale for each in self.screens.values())
        )

    def _banner(self) -> list[Control]:
        text, tone, offer = self.notices.present()
        button = [Button("offer", offer[0], "", self.notices.accept)] if offer else []
        return [Note("notice", text, "", tone, grows=True), *button] if text else []

    def _request_menu(self, pixel: Floats) -> None:
        self.screens["plane"].surface.leave()
        self.request("context_menu", pixel.tolist())

    def _follow_new_points(self) -> None:
        document = self.document
        for name in list(self.workspace.views):
            if not GROUPS[name].serves(document.scene):
                self.workspace.close_group(name)

    def _follow_views(self) -> None:
        views = list(self.workspace.views.values())
        if self.view:
            self.view.changed.disconnect(self._follow_view)
        self.view = views[-1] if views else None
        for view in views:
            view.set_active(view is self.view or view.drives_plane)
        if self.view:
            self.view.changed.connect(self._follow_view)
        self._follow_view()

    def _follow_view(self) -> None:
        self.screens["view"].update()
        self.update()

    def _view_drawing(self) -> Part:
        return self.view.drawing() if self.view else Column()

    def _view_title(self) -> list[Control]:
        """The open groups, as tabs."""
        if self.view is None:
            return []
        workspace, group = self.workspace, self.view.group
        tabs = {
            name: Option(GROUPS[name].title, GROUPS[name].summary)
            for name in GROUPS
            if name in workspace.views
        }
        return [
            Choice(
                "group", "Open views", "", group, tabs, workspace.open_group, True, labelled=False, grows=True
            ),
            Button("close_view", "Close", "Close this view", partial(workspace.close_group, group), "close"),
        ]
