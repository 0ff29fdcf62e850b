"""The path of each α as C varies (Hastie, Rosset, Tibshirani and Zhu, 2004)."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from svmviz.draw.axis import Axis
from svmviz.draw.events import Pointer, nearest_within
from svmviz.draw.layout import Part
from svmviz.draw.numerals import count, number
from svmviz.draw.plot import Plot
from svmviz.draw.strokes import distances_to_segments
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.results.fit import Fit
from svmviz.engine.training.applicability import is_plain_svm, require_c
from svmviz.engine.training.solve import train
from svmviz.errors import InputError
from svmviz.figure.captions import point_name
from svmviz.figure.outcome import Outcome
from svmviz.live.job import Progress, Steps
from svmviz.scene.sampling import sampled
from svmviz.scene.scene import Scene
from svmviz.scene.training import training_split
from svmviz.views.controls import Choice, Control, Option
from svmviz.views.dots import Dots, LinkedChart, sample, trained_example_rows
from svmviz.views.registry import register
from svmviz.views.tune.variables import ValueAxis, problem_without
from svmviz.views.view import Surroundings, View, ViewOptions

LOWEST, HIGHEST = -3, 4  # powers of ten
_C_AXIS = ValueAxis("C", (10.0**LOWEST, 10.0**HIGHEST))
MOST_CURVES = 150
_AXES = {
    "C": Option("C", "On a logarithmic axis."),
    "lambda": Option("λ = 1/C", "Against λ, each α/C is made of straight pieces."),
}


@dataclass(frozen=True, eq=False)
class AlphaPaths:
    scene: Scene  # that they were computed on, which may be a sample
    Cs: Floats
    shares: Floats  # each α over its bound, shaped (len(Cs), examples)
    rows: Ints  # of each example's point, or of (better, worse)
    labels: Ints  # which of the two colours
    drawn: Ints  # all the examples, or a sample
    note: str  # on sampling


def alpha_paths(scene: Scene) -> Steps:
    training_split(scene)
    require_c(scene.settings)
    if scene.is_multiclass:  # the scene has gained a class, and none of its machines is solved yet
        raise InputError("The α path is that of one two-class machine, and there is none yet.")
    if not is_plain_svm(scene.settings):
        raise InputError("α lies between 0 and C only with the hinge or the ε loss, the L2 penalty and no ν.")
    scene, note = sampled(scene)
    split, fit, shares = training_split(scene), None, []
    per_decade = 60 if len(split.examples) <= MOST_CURVES else 20
    Cs = np.logspace(LOWEST, HIGHEST, per_decade * (HIGHEST - LOWEST) + 1)
    for index, C in enumerate(Cs.tolist()):
        fit = yield from train(split.examples, replace(scene.settings, solver="smo", C=C), fit)
        assert isinstance(fit, Fit)
        shares.append(np.divide(fit.alpha, fit.upper, out=np.zeros(len(fit.alpha)), where=fit.upper > 0))
        yield Progress(index / len(Cs))
    rows = trained_example_rows(Outcome(scene, fit, split.rows))
    labels = scene.labels[rows[:, 0]]
    drawn = sample(np.arange(len(rows)), MOST_CURVES)
    return AlphaPaths(scene, Cs, np.array(shares), rows, labels, drawn, note)


class AlphaChart(LinkedChart):
    name = "alpha_path"
    description = "Each curve is the α of one point, as a share of C. Click one to select its point."

    def show(self, paths: AlphaPaths, against: str) -> "AlphaChart":
        """The dots are at the scene's own C."""
        self.paths, self.by_lambda, Cs = paths, against == "lambda", paths.Cs
        self.xs = 1 / Cs if self.by_lambda else np.log10(Cs)
        C = float(np.clip(self.document.scene.settings.C, Cs[0], Cs[-1]))
        above = int(np.clip(np.searchsorted(Cs, C), 1, len(Cs) - 1))
        weight = (1 / C - 1 / Cs[above - 1]) / (1 / Cs[above] - 1 / Cs[above - 1])
        shares = (1 - weight) * paths.shares[above - 1] + weight * paths.shares[above]
        places = np.column_stack([np.full(len(shares), 1 / C if self.by_lambda else np.log10(C)), shares])
        self.dots = Dots(places, paths.scene.points.ids[paths.rows], paths.labels, shares == 0, paths.drawn)
        return self

    def axes(self) -> tuple[Axis, Axis]:
        y = Axis(0, 1, "α / C").padded(0.04)
        if not self.by_lambda:
            return _C_AXIS.axis, y
        # The axis ends where most of the α that will reach their bound have done so.
        means = self.paths.shares.mean(axis=1)
        return Axis(0, float(self.xs[means >= 0.85 * means[0]].min()), "λ = 1/C"), y

    def x_cursor(self) -> tuple[float, str] | None:
        scene = self.document.scene
        if not self.by_lambda:
            return _C_AXIS.cursor(scene)
        value = 1 / scene.settings.C
        return (value, f"λ = {number(value, 3)}") if value <= self.axes()[0].high else None

    def _curves(self, examples: Ints) -> list[Floats]:
        """Without the corners that lie within a level stretch."""
        shares = self.paths.shares[:, examples]
        moves = np.pad(np.diff(shares, axis=0) != 0, ((1, 1), (0, 0)), constant_values=True)
        corners = moves[:-1] | moves[1:]
        return [np.column_stack([self.xs, own])[kept] for own, kept in zip(shares.T, corners.T, strict=True)]

    def draw(self, plot: Plot) -> None:
        paths, style, selected = self.paths, plot.style, sample(self.selected, MOST_CURVES)
        scene, opacity = paths.scene, 0.3 if len(selected) or len(paths.drawn) > 60 else 0.75
        names = scene.classes or [f"one {scene.task.example_noun}"]
        for label, name in enumerate(names):
            curves = self._curves(paths.drawn[paths.labels[paths.drawn] == label])
            plot.lines(curves, style.stroke(plot.theme.classes[label], 1.2, opacity=opacity))
            plot.add_to_legend(style.stroke(plot.theme.classes[label], 1.6), name)
        if len(selected):
            plot.lines(self._curves(selected), stroke := style.stroke(plot.theme.accent, 2.6))
            first = " over ".join(point_name(scene, row) for row in paths.rows[selected[0]].tolist())
            plot.add_to_legend(stroke, first if len(selected) == 1 else "selected")
        self.draw_dots(plot, 3.2)

    def dot_at(self, pointer: Pointer) -> int | None:
        """The example whose curve is under the pointer."""
        assert self.viewport is not None
        curves = map(self.viewport.to_pixels, self._curves(self.paths.drawn))
        distances = [distances_to_segments(pointer.pixel, each[:-1], each[1:]).min() for each in curves]
        nearest = nearest_within(np.array(distances), 6 * self.document.style.scale)
        return None if nearest is None else int(self.paths.drawn[nearest])

    def tooltip(self, pointer: Pointer) -> list[str]:
        example = self.dot_at(pointer)
        rows = [] if example is None else self.paths.rows[example].tolist()
        return [" over ".join(point_name(self.paths.scene, row) for row in rows)] * bool(rows)


@dataclass(frozen=True)
class AlphaOptions(ViewOptions):
    against: Literal["C", "lambda"] = "C"


@register
class AlphaPathView(View[AlphaPaths]):
    name, title, group = "alpha_path", "α path", "tune"
    summary = "The α of each point for every C"
    of_machine, live = True, False
    options = AlphaOptions()

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.chart = AlphaChart(self.document)

    @property
    def varied(self) -> list[str]:
        return ["C"]

    @property
    def _scene(self) -> Scene:
        return self.outcome.preprocessed.scene if self.outcome.sides else self.document.scene

    def controls(self) -> list[Control]:
        against = self.options.against
        return [
            Choice("against", "Against", "The x axis", against, _AXES, lambda x: self.set(against=x), True)
        ]

    def inputs(self) -> object:
        return problem_without(self._scene, self.varied)

    def job(self) -> Steps:
        return alpha_paths(self._scene)

    def content(self, paths: AlphaPaths) -> Part:
        return self.chart.show(paths, self.options.against)

    def caption(self, paths: AlphaPaths) -> str:
        task, total = paths.scene.task, len(paths.rows)
        noun, edge = task.example_noun, task.edge_words
        sentences = [
            paths.note,
            f"At 1 a {noun} is past {edge}, between 0 and 1 it is on it, and at 0 it is no support vector.",
            f"A curve bends where a {noun} reaches or leaves {edge}.",
        ]
        if set(paths.scene.class_weights) != {1.0} or (paths.scene.points.weights != 1).any():
            sentences.append(f"Each α is divided by its own {noun}'s C.")
        if len(paths.drawn) < total:
            sentences.append(f"Of {count(total, noun)}, a sample of {len(paths.drawn)} is drawn.")
        return " ".join(filter(None, sentences))

    def hint(self) -> str:
        return "Click a curve to select its point, or select points on the plane to find their curves."
