"""What the Evaluate views share: their jobs, and the choice of points, positive class and threshold."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from svmviz.draw.layout import Part
from svmviz.draw.numerals import count, number, shortened
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.selection.cross_validation import CrossValPredict
from svmviz.engine.selection.folds import LEAVE_ONE_OUT, FoldCount
from svmviz.engine.selection.metrics import predicting
from svmviz.errors import InputError
from svmviz.figure.explanations import explanation
from svmviz.figure.figure import level_lines
from svmviz.figure.layers.context import Context
from svmviz.figure.layers.surface import label_line
from svmviz.figure.outcome import Outcome
from svmviz.live.job import Progress, Steps
from svmviz.live.recomputation import Recomputation
from svmviz.report.evaluation import (
    CROSS_VALIDATED,
    TEST,
    TRAINING,
    Evaluation,
    GhostScore,
    Report,
    evaluated,
)
from svmviz.scene import edits, holdout
from svmviz.scene.setting_controls import SliderScale
from svmviz.scene.training import held_out_split
from svmviz.tasks.base import MOST_POINTS
from svmviz.views.controls import Button, Choice, Control, Number, Option
from svmviz.views.evaluate.curves import THRESHOLD_SERIES
from svmviz.views.view import Surroundings, View, ViewOptions

Evaluations = dict[str, Evaluation]  # by the name of their set

_SETS = {
    "training": Option(TRAINING, "The points that the model was trained on."),
    "test": Option(TEST, "The points that are held out, and never trained on."),
    "cv": Option(CROSS_VALIDATED, "Each training point, predicted by a model that was trained without it."),
}
_THRESHOLD = "A point is predicted as +1 where f is above this: on the canvas, and in all that is saved."
NO_TEST_POINTS = (
    "There are no test points yet. Hold some out, or add a file of them. They are never trained on."
)


def evaluation_job(outcome: Outcome, ghosts: Sequence[tuple[str, Predictor | None]]) -> Steps:
    """The evaluations of the training points and of any test points, by name. `ghosts` have titles."""
    model = outcome.model
    if model is None:
        return explanation(outcome) or "Solving…"
    found = {TRAINING: (yield from predicting(model, model.original, model.decision))}
    if split := held_out_split(outcome.scene):
        found[TEST] = yield from predicting(model, split.examples, outcome.decision[split.rows])
    evaluations = {}
    for name, predictions in found.items():
        examples, scores = predictions.examples, []
        for place, (title, ghost) in enumerate(ghosts):
            if ghost and ghost.examples.class_count == len(outcome.scene.classes):
                theirs = yield from evaluated(outcome, (yield from predicting(ghost, examples)))
                scores.append(GhostScore(place, title, theirs))
        evaluations[name] = replace((yield from evaluated(outcome, predictions)), ghosts=tuple(scores))
    return evaluations


def cross_validation_job(outcome: Outcome | None, folds: FoldCount) -> Steps:
    if outcome is None or outcome.model is None:
        return None
    try:
        validation = CrossValPredict(outcome.model, folds)
        for share in validation.run():
            yield Progress(share)
    except InputError as error:
        return str(error)
    return (yield from evaluated(outcome, validation.predictions))


@dataclass(frozen=True)
class EvaluateOptions(ViewOptions):
    points: Literal["training", "test", "cv"] | None = None  # by default the test points, if there are any
    folds: int | Literal["loo"] = 5
    positive: int | None = None  # a class's index; by default the second of two, or the mean over many
    percent: int = 25  # to hold out
    fresh: int = 50  # test points to draw
    seed: Annotated[int, msgspec.Meta(ge=0)] = 0  # of both


class EvaluationView(View[Evaluations]):
    """A subclass implements `arrange`."""

    group = "evaluate"
    main_controls = "threshold", "threshold_reset"
    options = EvaluateOptions()

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.validation: Recomputation[Evaluation] = self.add_job(
            self._validation_inputs, self._validation_job, live=False
        )
        self.validation.delivered.connect(self._take_validated)
        self._validated: Evaluation | str = ""  # the last one, or why there is none
        self._machine_threshold = 0.0  # for looking at one machine of many, whose vote has no threshold
        self._names: tuple[str, ...] = ()  # of the classes
        self._reach = 1.0  # the threshold's slider runs from −reach to reach
        self._arranged: tuple[object, Part] | None = None
        self.document.replaced.connect(self.stop)

    @property
    def of_machine(self) -> bool:  # type: ignore[override]
        """It evaluates a model of many classes as a whole, unless one of its machines is chosen."""
        return self.document.figure.machine is not None

    @property
    def chosen(self) -> str:
        """A key of `_SETS`."""
        return self.options.points or ("test" if self.document.scene.points.held_out.any() else "training")

    @property
    def threshold(self) -> float:
        scene = self.document.scene
        return self._machine_threshold if scene.is_multiclass else scene.threshold

    @property
    def label(self) -> int | None:
        if self.options.positive in range(len(self._names)):
            return self.options.positive
        return None if len(self._names) > 2 else 1

    def set_threshold(self, threshold: float, gesture: bool = False) -> None:
        if self.document.scene.is_multiclass and math.isfinite(threshold):
            self._machine_threshold = threshold
            self.plane.changed.emit()
            self.redraw()
        else:
            change = partial(edits.set_threshold, threshold=threshold)
            self.document.attempt(change, "change of threshold", gesture=gesture)

    def slide_threshold(self, threshold: float) -> None:
        self.set_threshold(threshold, gesture=True)

    def hold_out(self) -> None:
        change = partial(holdout.hold_out, share=self.options.percent / 100, seed=self.options.seed)
        if self.document.attempt(change, "holding out"):
            self.set(points=None)

    def take_over(self, other: View[Any]) -> None:
        assert isinstance(other, EvaluationView)
        self.options, self._names = other.options, other._names
        self._machine_threshold = other._machine_threshold

    def stop(self) -> None:
        self._validated, self._arranged = "", None

    def controls(self) -> Sequence[Control]:
        sets = Choice(
            "evaluate_points",
            "Points",
            "Which points the charts show.",
            self.chosen,
            _SETS,
            lambda points: self.set(points=points),
            buttons=True,
            labelled=False,
        )
        counts = dict.fromkeys((5, 10, self.options.folds, LEAVE_ONE_OUT))
        folds = Choice(
            "evaluate_folds",
            "Folds",
            "How the training points are split for cross-validation.",
            str(self.options.folds),
            {str(k): Option("Leave-one-out" if k == LEAVE_ONE_OUT else f"{k} folds") for k in counts},
            lambda k: self.set(folds=k if k == LEAVE_ONE_OUT else int(k)),
            labelled=False,
        )
        about = "Make this share of the points a test set, which is never trained on."
        hold_out = Button("test_hold_out", f"Hold out {number(self.options.percent)}%", about, self.hold_out)
        needs_folds = self.chosen == "cv" or self.document.scene.points.held_out.any()
        return [sets, folds if needs_folds else hold_out, *self.class_controls()]

    def class_controls(self) -> list[Control]:
        names = self._names
        if not names:
            return []
        classes = {str(label): Option(shortened(name, 14)) for label, name in enumerate(names)}
        positive = Choice(
            "evaluate_class",
            "Positive",
            "The class whose precision, recall and curves are shown.",
            "mean" if self.label is None else str(self.label),
            classes | ({"mean": Option("each (mean)")} if len(names) > 2 else {}),
            lambda label: self.set(positive=None if label == "mean" else int(label)),
            buttons=len(names) == 2,
            new_line=True,
        )
        if len(names) > 2:
            return [positive]
        scale, reset = SliderScale(-self._reach, self._reach), partial(self.set_threshold, 0.0)
        return [
            positive,
            Number(
                "threshold",
                "Threshold",
                _THRESHOLD,
                self.threshold,
                self.set_threshold,
                scale,
                self.slide_threshold,
                grows=True,
            ),
            Button(
                "threshold_reset",
                "Reset",
                "Put the threshold back to 0.",
                reset,
                "restore",
                enabled=self.threshold != 0,
            ),
        ]

    def _ghosts(self) -> list[tuple[str, Predictor | None]]:
        figure = self.document.figure
        if figure.machine or "ghosts" in self.document.concealed:
            return []
        return [(title, model) for (title, _), model in zip(figure.ghosts, figure.ghost_models, strict=True)]

    def inputs(self) -> object:
        return self.outcome, self._ghosts()

    def job(self) -> Steps:
        return evaluation_job(self.outcome, self._ghosts())

    def take(self, result: Evaluations) -> None:
        outcome = result[TRAINING].outcome
        names = outcome.scene.classes
        if names != self._names:
            self._names, self._machine_threshold = names, 0.0
        if not self.document.history.in_gesture:
            self._reach = float(f"{1.1 * np.nanmax(np.abs(outcome.decision)):.2g}") or 1.0

    def _to_validate(self) -> Outcome | None:
        """The finished outcome. Many points are cross-validated only once the user asks for it."""
        model = self.outcome.model
        if self.document.solved is None or model is None:
            return None
        return self.outcome if self.chosen == "cv" or len(model.examples) <= MOST_POINTS else None

    def _validation_inputs(self) -> object:
        outcome = self._to_validate()
        return outcome and outcome.model, self.options.folds

    def _validation_job(self) -> Steps:
        return cross_validation_job(self._to_validate(), self.options.folds)

    def _take_validated(self) -> None:
        """While the model is being solved there is no result, and the last one stays as out of date."""
        self._validated = self.validation.result or self.validation.reason or self._validated

    def report_of(self, result: Evaluations) -> Report:
        evaluations, outcome = dict(result), result[TRAINING].outcome
        validated, outdated = self._validated, ""
        if isinstance(validated, Evaluation) and _same_task(validated.outcome, outcome):
            evaluations[CROSS_VALIDATED] = validated
            if self.validation.stale or validated.outcome.model is not outcome.model:
                outdated = CROSS_VALIDATED
        report = Report(evaluations, _SETS[self.chosen].title, self.label, 0.0, outdated)
        return replace(report, threshold=self.threshold) if report.has_threshold else report

    def evaluation_of(self, report: Report) -> Evaluation:
        """That of the chosen set. Raises InputError, with the reason, if there is none."""
        if report.evaluation:
            return report.evaluation
        reason = self._validated if isinstance(self._validated, str) else ""
        raise InputError(NO_TEST_POINTS if report.chosen == TEST else reason or "Cross-validating…")

    def arrange(self, report: Report) -> Part:
        raise NotImplementedError

    def content(self, result: Evaluations) -> Part:
        """It is arranged once for each report, since that counts every point."""
        key = self.report_of(result), self._validated
        if self._arranged is None or self._arranged[0] != key:
            self._arranged = key, self.arrange(key[0])
        return self._arranged[1]

    def subject(self, report: Report) -> str:
        """The points that the charts show, such as “the 20 test points”."""
        amount = int(np.count_nonzero(self.evaluation_of(report).examples.weights))
        if report.chosen != CROSS_VALIDATED:
            return f"the {count(amount, f'{report.chosen.lower()} point')}"
        method = "leave-one-out" if self.options.folds == LEAVE_ONE_OUT else f"{self.options.folds}-fold"
        return (
            f"{count(amount, 'point')} in {method} cross-validation{' (out of date)' * bool(report.outdated)}"
        )

    def threshold_sentence(self, report: Report) -> str:
        if report.threshold and report.outcome.sides:
            return f"This machine alone, at the threshold {number(report.threshold)}. The whole model uses 0."
        return f"The threshold is {number(report.threshold)}." if report.threshold else ""

    def paint_over(self, ctx: Context) -> None:
        """The threshold of one machine of many. That of a two-class scene is the plane's own boundary."""
        if ctx.outcome.sides and self._machine_threshold and ctx.shows("boundary"):
            lines, colour = level_lines(ctx.figure, self.threshold), ctx.theme.series[THRESHOLD_SERIES]
            ctx.lines(lines, ctx.style.stroke(colour, 2.4))
            label_line(ctx, lines, f"threshold {number(self.threshold)}", colour)


def _same_task(one: Outcome, other: Outcome) -> bool:
    return one.task is other.task and one.scene.class_names == other.scene.class_names
