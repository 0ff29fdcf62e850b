"""The ROC curve and the precision-recall curve. Dragging along either moves the threshold."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from svmviz.draw.axis import Axis
from svmviz.draw.chart import Chart
from svmviz.draw.events import Cursor, Key, Pointer
from svmviz.draw.marks import Mark
from svmviz.draw.numerals import number, shortened
from svmviz.draw.plot import DASHES, Plot
from svmviz.draw.style import Stroke, Style
from svmviz.engine.data.arrays import Floats
from svmviz.engine.selection.metrics import Curves
from svmviz.report.evaluation import CROSS_VALIDATED, SHORT_NAMES, TEST, TRAINING, Evaluation, Report
from svmviz.report.quantity import area_text

SERIES = {TRAINING: 5, TEST: 1, CROSS_VALIDATED: 0}  # the index of each set's colour
THRESHOLD_SERIES = 4
MOST_NAMED = 12  # classes; the curves of more are all drawn alike


class _Curve(NamedTuple):
    title: str
    curves: Curves
    stroke: Stroke


class CurveChart(Chart):
    """Each set's curve of the positive class or, for the mean, each class's curve in the chosen set."""

    description = "With two classes, drag along the curve or press the arrow keys to move the threshold."
    interactive = square = True
    aspect, tallest = 1.0, 1.5
    axis_names: tuple[str, str]
    metric: str  # the property of `Curves` that is the area under it
    area_name: str
    report: Report
    evaluation: Evaluation

    def __init__(self, set_threshold: Callable[[float], object], end_gesture: Callable[[], object]) -> None:
        self._set_threshold, self._end_gesture = set_threshold, end_gesture

    def show(self, report: Report, evaluation: Evaluation) -> "CurveChart":
        self.report, self.evaluation = report, evaluation
        return self

    def points(self, curves: Curves) -> Floats:
        """A row of x and y for each threshold."""
        raise NotImplementedError

    def vertices(self, curves: Curves) -> Floats:
        return self.points(curves)

    def chance(self, curves: Curves) -> tuple[float, float]:
        """The heights of the two ends of the line that random scores give."""
        raise NotImplementedError

    def axes(self) -> tuple[Axis, Axis]:
        x, y = (Axis(0, 1, name, label_width=24).padded(0.03) for name in self.axis_names)
        return x, y

    @property
    def _curves(self) -> Curves | None:
        return None if self.report.label is None else self.evaluation.curves_of(self.report.label)

    @property
    def _movable(self) -> Curves | None:
        """The curves that the threshold has a point on."""
        return self._curves if self.report.has_threshold else None

    def draw(self, plot: Plot) -> None:
        report, style = self.report, plot.style
        lines = self._of_each_class(style) if report.label is None else self._of_class(style, report.label)
        if len(lines) > MOST_NAMED:
            lines = [line._replace(stroke=style.stroke(plot.theme.muted, 1)) for line in lines]
            plot.add_to_legend(lines[0].stroke, f"each of {len(lines):,} classes")
        else:
            for line in lines:
                area = area_text(getattr(line.curves, self.metric))
                plot.add_to_legend(line.stroke, f"{shortened(line.title, 24)} ({self.area_name} {area})")
        if curves := self._curves:
            plot.curve([0, 1], self.chance(curves), style.stroke(plot.theme.muted, 1, DASHES), "chance")
        for line in sorted(lines, key=lambda line: line.stroke.width):
            vertices = self.vertices(line.curves)
            half_pixels = np.rint(2 * plot.viewport.to_pixels(vertices))
            plot.lines([vertices[np.r_[True, np.diff(half_pixels, axis=0).any(axis=1)]]], line.stroke)
        if curves := self._movable:
            colour = plot.theme.series[THRESHOLD_SERIES]
            mark = Mark("circle", 5.5 * style.scale, colour, plot.theme.background, style.scale)
            x, y = self.points(curves)[report.point_on(curves)]
            plot.scatter(x, y, mark, f"threshold {number(report.threshold, 3)}")

    def _of_each_class(self, style: Style) -> list[_Curve]:
        names = self.evaluation.outcome.scene.class_names
        return [
            _Curve(names[label], curves, style.stroke(style.class_colour(label), 1.5))
            for label, curves in enumerate(self.evaluation.curves)
            if curves
        ]

    def _of_class(self, style: Style, label: int) -> list[_Curve]:
        """The chosen set's curve, beside those of the ghosts if there are any, or else of the other sets."""
        report, ghosts, lines = self.report, self.evaluation.ghosts, []
        for name, evaluation in report.evaluations.items():
            is_chosen = name == report.chosen
            if (is_chosen or not (ghosts or name == report.outdated)) and (
                curves := evaluation.curves_of(label)
            ):
                stroke = style.stroke(style.theme.series[SERIES[name]], 2.4 if is_chosen else 1.1)
                lines.append(_Curve(SHORT_NAMES[name], curves, stroke))
        for place, title, evaluation in ghosts:
            if curves := evaluation.curves_of(label):
                lines.append(
                    _Curve(title, curves, style.stroke(style.theme.ghost_colour(place), 1.8, (2, 1)))
                )
        return lines

    def cursor(self, pointer: Pointer) -> Cursor:
        return "pointer" if self._movable else "default"

    def click(self, pointer: Pointer) -> None:
        if self.viewport and not pointer.right and (curves := self._movable):
            distances = np.hypot(*(self.viewport.to_pixels(self.points(curves)) - pointer.pixel).T)
            self._set_threshold(self.report.threshold_at(curves, int(distances.argmin())))

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        self.click(pointer)

    def finish(self) -> None:
        super().finish()
        self._end_gesture()

    def key(self, key: Key) -> bool:
        step, curves = {"ArrowLeft": -1, "ArrowRight": 1}.get(key.name), self._movable
        if step and curves:
            index = min(max(self.report.point_on(curves) + step, 0), len(curves.scores))
            self._set_threshold(self.report.threshold_at(curves, index))
        return bool(step and curves)


class RocChart(CurveChart):
    name, metric, area_name = "roc_chart", "auc", "AUC"
    axis_names = ("false positive rate", "true positive rate")

    def points(self, curves: Curves) -> Floats:
        return np.column_stack([curves.false_positive_rate, curves.recall])

    def chance(self, curves: Curves) -> tuple[float, float]:
        return 0, 1


class PrecisionRecallChart(CurveChart):
    name, metric, area_name = "precision_recall_chart", "average_precision", "AP"
    axis_names = ("recall", "precision")

    def points(self, curves: Curves) -> Floats:
        return np.column_stack([curves.recall, curves.precision])

    def vertices(self, curves: Curves) -> Floats:
        """The steps whose area is the average precision."""
        return np.column_stack([np.repeat(curves.recall, 2)[:-1], np.repeat(curves.precision, 2)[1:]])

    def chance(self, curves: Curves) -> tuple[float, float]:
        return curves.precision[-1], curves.precision[-1]
