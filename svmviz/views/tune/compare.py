"""The same points side by side, at a small, a medium and a large value of a setting."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.events import Pointer
from svmviz.draw.layout import GAP, Column, Part, Placed, Scaled
from svmviz.draw.legend import Entry, Legend
from svmviz.draw.numerals import number
from svmviz.draw.painter import TextRecorder
from svmviz.draw.style import Style
from svmviz.draw.table import Table, TableLine
from svmviz.draw.text import Text, heading
from svmviz.draw.viewport import Limits, Viewport, around
from svmviz.engine.selection.plan import TRAIN_SIZE, check_effect
from svmviz.engine.selection.sweep import model_values
from svmviz.errors import InputError
from svmviz.figure.explanations import failure
from svmviz.figure.figure import Figure
from svmviz.figure.layers.context import Context
from svmviz.figure.layers.legend import shown_entries
from svmviz.figure.outcome import Outcome
from svmviz.live.job import Progress, Steps
from svmviz.live.pipeline import Pipeline, Request
from svmviz.report import QUANTITIES
from svmviz.report.metrics import errors_of
from svmviz.report.quantity import error_text
from svmviz.report.sweep_captions import symbol
from svmviz.scene.preprocessed import own_places
from svmviz.scene.sampling import sampled
from svmviz.scene.scene import Scene
from svmviz.views.controls import Choice, Control, Option
from svmviz.views.plane.plane import PlanePart
from svmviz.views.plane.tools import PanTool
from svmviz.views.registry import register
from svmviz.views.tune.variables import present_value, problem_without, three_values, with_value
from svmviz.views.tune.varying import VaryingView
from svmviz.views.view import Surroundings

MOST_PANELS = 6
_PANEL_AREA = 340 * 300  # pixels; in less, markers and type shrink


@dataclass(frozen=True, eq=False)
class Panels:
    name: str  # of the setting
    values: Sequence[float]
    figures: Sequence[Figure]
    numbers: Sequence[dict[str, str]]  # of each figure's model, by their titles
    note: str  # on sampling


def _numbers(outcome: Outcome) -> dict[str, str]:
    if outcome.model is None or failure(outcome) or outcome.is_running:
        return {}
    values, errors, found = model_values(outcome.model), errors_of(outcome), {}
    if math.isfinite(values.get("margin", math.nan)) and not outcome.task.no_margin_note:
        found["Margin 1/‖w‖"] = number(values["margin"], 3)
    if math.isfinite(values.get("support_vectors", math.nan)):
        found[QUANTITIES["support"].title(outcome.scene)] = f"{values['support_vectors']:,}"
    elif "penalty_term" in values:
        found["Penalty"] = number(values["penalty_term"], 3)
    for part, error in (("Training", errors.training), ("Test", errors.test)):
        if error is not None:
            found[f"{part} {outcome.task.error_name}"] = error_text(error, outcome.model_type)
    return found


def _panels_job(
    scene: Scene, name: str, values: Sequence[float], panels: Sequence[tuple[Pipeline, Viewport]], fine: bool
) -> Steps:
    """The figures are coarse until all are solved."""
    values = values or three_values(scene, name)
    check_effect(name, scene.settings)
    scene = replace(scene, ghosts=(), layers={**scene.layers, "slack_values": False})
    scene, note = (scene, "") if name == TRAIN_SIZE else sampled(scene)
    scenes, solved = [with_value(scene, name, value) for value in values], False
    while True:
        figures = []
        for own, (pipeline, viewport) in zip(scenes, panels, strict=False):
            figures.append((yield from pipeline.figure(Request(own, viewport), solved)))
        found = Panels(name, values, figures, [_numbers(figure.outcome) for figure in figures], note)
        if solved or not fine:
            return found
        running = [figure.outcome.is_running for figure in figures]
        solved = not any(running)
        yield Progress(running.count(False) / (len(running) + 1), found)


class _UseTool(PanTool):
    """A click gives the main plane this panel's value."""

    def __init__(self, plane: PlanePart, view: "CompareView", index: int) -> None:
        super().__init__(plane)
        self._use = partial(view.use, index)

    def click(self, pointer: Pointer) -> None:
        if not pointer.right:
            self._use()


def _shared_entries(planes: Sequence[PlanePart], style: Style) -> list[Entry]:
    """All that any of the panels draws."""
    contexts = [Context(TextRecorder(style), plane.figure, plane.viewport) for plane in planes]
    entries = (entry for ctx in contexts if ctx.shows("legend") for entry in shown_entries(ctx))
    distinct: dict[object, Entry] = {}
    for entry in entries:  # a hard margin has another name for the same ring
        distinct.setdefault(entry.sample, entry)
    return list(distinct.values())


class _PanelGrid(Part):
    """Panels of one size, in as many columns as show them largest. The key is in a free cell, or below."""

    def __init__(self, panels: Sequence[Part], key: Part) -> None:
        self._panels, self._key = panels, key

    def _cells(self, columns: int, box: Box, style: Style) -> list[Box]:
        """A box for each panel, and then one for the key."""
        total, gap = len(self._panels), GAP * style.scale
        rows, width = math.ceil(total / columns), (box.width + gap) / columns
        key_height = 0 if total % columns else min(self._key.heights(box.width, style)[1], box.height / 2)
        height = min((box.height - key_height + gap * (not key_height)) / rows, 1.25 * width)
        top = box.top + (box.height - key_height - rows * height) / 2 * style.on_page
        places = (divmod(index, columns) for index in range(total + 1))
        cells = [Box(box.left + x * width, top + y * height, width - gap, height - gap) for y, x in places]
        return cells if total % columns else [*cells[:-1], box._replace(top=cells[-1].top, height=key_height)]

    def place(self, box: Box, style: Style) -> Iterator[Placed]:
        layouts = (self._cells(columns, box, style) for columns in range(1, len(self._panels) + 1))
        cells = max(layouts, key=lambda cells: min(cells[0].width, cells[0].height))
        for part, cell in zip([*self._panels, self._key], cells, strict=True):
            yield from part.place(cell, style)


@register
class CompareView(VaryingView[Panels]):
    name, title = "compare", "Side by side"
    takes_from_plane = ("layers", "limits")
    summary = "The same points at a small, a medium and a large C, or value of another setting"

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.planes = [PlanePart(self.document, f"panel_{k + 1}", False) for k in range(MOST_PANELS)]
        self._pipelines = [Pipeline() for _ in self.planes]
        self._table = Table("compare_numbers")
        self._fitted_for: object = None  # what the panels' limits were last chosen for
        for index, plane in enumerate(self.planes):
            plane.resize(Box(0, 0, 0, 0), self.document.style)  # so that it costs little until it is shown
            plane.set_tool(_UseTool(plane, self, index))
            plane.viewport_changed.connect(self.work.refresh)
            plane.changed.connect(self.redraw)
            plane.moved.connect(partial(self._follow, plane))
        self.plane.viewport_changed.connect(self.refresh)

    def controls(self) -> list[Control]:
        controls, panels = self.vary_controls(), self.work.result
        if panels and panels.name != TRAIN_SIZE:
            present = present_value(self.document.scene, panels.name)
            options = {str(index): Option(number(value, 3)) for index, value in enumerate(panels.values)}
            chosen = next((str(index) for index, value in enumerate(panels.values) if value == present), "")
            about = f"Give the main plane this {symbol(panels.name)}."
            controls.append(
                Choice("use", "Use", about, chosen, options, lambda index: self.use(int(index)), True)
            )
        return controls

    def use(self, index: int) -> None:
        if (panels := self.work.result) and panels.name != TRAIN_SIZE:
            self.document.configure(False, **{panels.name: panels.values[index]})

    def refresh(self) -> None:
        if self.active:
            self._fit_limits()
        super().refresh()

    def start(self) -> None:
        self._fit_limits()

    def inputs(self) -> object:
        scene = self.document.scene
        appearance = (
            scene.layers,
            scene.feature_names,
            scene.threshold,
            [plane.viewport for plane in self.planes],
        )
        return problem_without(scene, self.varied), self.typed, appearance, self._is_dragging

    @property
    def _is_dragging(self) -> bool:
        """A drag of the varied setting changes nothing here, so it is no reason to draw coarsely."""
        shown, names = self.planes[0].figure, self.varied
        is_same = problem_without(shown.outcome.scene, names) == problem_without(self.document.scene, names)
        return self.document.history.in_gesture and not (is_same and shown.fine)

    def job(self) -> Steps:
        ((name, values),) = self.typed_values().items()
        if len(values) > MOST_PANELS:
            raise InputError(f"At most {MOST_PANELS} values fit side by side, not {len(values)}.")
        panels = [
            (pipeline, plane.viewport) for pipeline, plane in zip(self._pipelines, self.planes, strict=True)
        ]
        return _panels_job(self.document.scene, name, values, panels, fine=not self._is_dragging)

    def take(self, panels: Panels) -> None:
        for plane, figure in zip(self.planes, panels.figures, strict=False):
            was_on_plane = plane.figure.outcome.on_plane
            plane.show_figure(figure)
            plane.tool.hovers = not panels.note  # a sample's rows and weights are not the user's
            if was_on_plane and not figure.outcome.on_plane:
                plane.fit_to_data()

    def _fit_limits(self) -> None:
        """Show the part of the main view that has points in it, since the panels have another shape."""
        scene, main = self.document.scene, self.plane.viewport.limits
        wanted = main, scene.points, scene.settings.task
        if (
            not scene.has_own_axes
            or wanted == self._fitted_for
            or (self._fitted_for and self.document.history.in_gesture)
        ):
            return
        self._fitted_for, both = wanted, np.array([main, around(own_places(scene), 0.08)])
        both[1, 2:] = main[2:] if scene.is_line else both[1, 2:]  # the heights are those of f
        (left, bottom), (right, top) = both[:, ::2].max(axis=0), both[:, 1::2].min(axis=0)
        limits: Limits = (left, right, bottom, top) if left < right and bottom < top else main
        self.planes[0].move_to(limits)

    def _follow(self, moved: PlanePart) -> None:
        """The panels pan and zoom together."""
        for plane in self.planes if self.document.scene.has_own_axes else ():
            if plane.limits != moved.limits:
                plane.move_to(moved.limits)

    def content(self, panels: Panels) -> Part:
        planes, name, tiles = self.planes[: len(panels.figures)], symbol(panels.name), []
        for plane, value in zip(planes, panels.values, strict=True):
            outcome = plane.figure.outcome
            why_none = Text(failure(outcome) or outcome.hint, "muted", align=0.5, size=12)
            title = heading(f"{name} = {number(value)}")
            tiles.append(Column(title, Scaled(plane, _PANEL_AREA, 0.75), why_none, gap=0))
        titles = dict.fromkeys(title for numbers in panels.numbers for title in numbers)
        lines = [TableLine([title, *(each.get(title, "—") for each in panels.numbers)]) for title in titles]
        table = self._table.fill([name, *map(number, panels.values)], lines) if lines else None
        return _PanelGrid(tiles, Column(table, Legend(partial(_shared_entries, planes))))

    def caption(self, panels: Panels) -> str:
        own_axes = (
            "" if self.document.scene.has_own_axes else "Each model lays the items out on axes of its own."
        )
        return f"{panels.note} {own_axes}".strip()

    def hint(self) -> str:
        return "" if self.varied == [TRAIN_SIZE] else f"Click a picture to use its {symbol(self.varied[0])}."
