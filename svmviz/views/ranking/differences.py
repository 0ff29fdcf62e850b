"""Ranking is the classification of differences: each pair is a point, and the boundary meets the origin."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.draw.events import Pointer
from svmviz.draw.layout import Part
from svmviz.draw.marks import Mark
from svmviz.engine.data.arrays import Ints
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.registry import kernel_type_of
from svmviz.engine.settings import Settings
from svmviz.errors import InputError
from svmviz.figure.layers.context import Context
from svmviz.figure.outcome import Outcome
from svmviz.live.job import Steps
from svmviz.live.recomputation import one_step
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.views.outcome_plane import OutcomePlane
from svmviz.views.plane.tools import PanTool
from svmviz.views.ranking.order import require_ranking
from svmviz.views.registry import register
from svmviz.views.view import Surroundings, View

FIRST_ID = 1 << 30  # of a difference: no point of the scene has it, so the two are never selected together


def differences(outcome: Outcome) -> Outcome:
    """Each pair as better − worse in class +1, then each as worse − better in class −1, under the same w."""
    scene, fit = outcome.preprocessed.scene, outcome.preprocessed.machine
    require_ranking(outcome)
    if not scene.is_plane or not kernel_type_of(scene.settings).is_linear:
        raise InputError("Differences can be drawn for plane points with the linear kernel.")
    ahead = np.subtract(*scene.points.items[outcome.pairs.T])
    points = Points.of(np.vstack([ahead, -ahead]), np.repeat([1, 0], len(ahead)), FIRST_ID)
    mirrored = Scene(
        points,
        replace(scene.settings, task=Settings.task),
        class_names=("worse − better", "better − worse"),
        feature_names=(f"difference in {scene.feature_names[0]}", f"difference in {scene.feature_names[1]}"),
        layers={**scene.layers, "hulls": False},
    )
    if fit is None:
        return Outcome(mirrored)
    twice: dict[str, Any] = {name: np.tile(getattr(fit, name), 2) for name in ("alpha", "upper", "slack")}
    examples = TrainingSet(points.items, points.signs, np.tile(fit.examples.weights, 2))
    decision = np.tile(fit.examples.scores(fit.decision), 2) * points.signs
    fit = replace(
        fit, examples=examples, settings=mirrored.settings, decision=decision, coefficients=None, **twice
    )
    return Outcome(mirrored, fit, np.arange(len(points)))


class _PickPair(PanTool):
    def __init__(self, view: "DifferencesView") -> None:
        super().__init__(view.differences)
        self._view = view

    def click(self, pointer: Pointer) -> None:
        row, pairs = self.plane.row_at(pointer.pixel), self._view.pairs
        self.document.select(pair=None if row is None else tuple(pairs[row % len(pairs)].tolist()))


@register
class DifferencesView(View[tuple[Outcome, Ints]]):
    name, title, group = "differences", "Differences", "ranking"
    takes_from_plane = ("layers",)
    summary = "Ranking as the classification of differences"

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.pairs: Ints = np.empty((0, 2), np.int64)  # the ids of the two items behind each difference
        self.differences = OutcomePlane(self, "differences")
        self.differences.set_tool(_PickPair(self))
        self.differences.overlays.append(self._mark_origin)

    def job(self) -> Steps:
        return one_step(lambda shown: (differences(shown), shown.scene.points.ids[shown.pairs]), self.outcome)

    def take(self, result: tuple[Outcome, Ints]) -> None:
        before, (outcome, self.pairs) = self.differences.outcomes[0].places, result
        has_moved = not np.array_equal(before, outcome.places)
        self.differences.show(outcome, fit=has_moved and not self.document.history.in_gesture)

    def content(self, result: tuple[Outcome, Ints]) -> Part:
        return self.differences

    def caption(self, result: tuple[Outcome, Ints]) -> str:
        return "▲ is better − worse, and ● is worse − better. The same w separates them, through the origin."

    def hint(self) -> str:
        return "Click a point to select its pair."

    def _mark_origin(self, ctx: Context) -> None:
        """With an arrow to the selected pair."""
        origin = ctx.viewport.to_pixels(np.zeros((1, 2)))
        chosen = np.flatnonzero((self.pairs == (self.document.selected_pair or (-1, -1))).all(axis=1))
        chosen = chosen[chosen < len(ctx.pixels)]  # the figure may be of fewer pairs
        ctx.arrows(origin.repeat(len(chosen), 0), ctx.pixels[chosen], ctx.style.stroke(ctx.theme.accent, 2.4))
        ctx.marks_in_view(
            Mark("circle", 3.5 * ctx.style.scale, ctx.theme.background, ctx.theme.foreground, 1.5), origin
        )
