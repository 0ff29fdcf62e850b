"""The quantities that a sweep can show: their names, their lines and when each applies."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svmviz.draw.numerals import number
from svmviz.draw.style import Stroke, Style
from svmviz.engine.data.arrays import Floats
from svmviz.engine.selection.metrics import SCORES
from svmviz.engine.selection.plan import TEST, Plan, Sweep
from svmviz.engine.selection.sweep import model_values
from svmviz.engine.training.parameters import has_margin
from svmviz.figure.outcome import Outcome, has_support
from svmviz.report import QUANTITIES, held_out_scores, training_scores
from svmviz.report.sweep_captions import symbol
from svmviz.scene.scene import Scene
from svmviz.views.tune.study import Study
from svmviz.views.tune.variables import present_value, problem_without

SCORE, WINS = "cv_error", "wins"
KEYS = ("training_error", SCORE, "test_error", WINS, "margin", "support", "penalty_term", "loss_term")
_NEGLIGIBLE = 1e-4  # a loss below this share of the penalty may be all due to the solver's tolerance
_DASHES, _DOTS = (3.0, 1.5), (1.0, 1.2)


@dataclass(frozen=True)
class Series:
    key: str  # in the option `curves`
    quantity: str  # of a sweep
    axis: str  # that it is read on: score, wins, margin, support or objective
    title: str
    explanation: str
    colour: int  # among the theme's series
    dashes: tuple[float, ...] = ()
    absent: str = ""  # why it does not apply

    def stroke(self, style: Style) -> Stroke:
        return style.stroke(style.theme.series[self.colour], 2.2 if self.key == SCORE else 1.6, self.dashes)

    def values(self, sweep: Sweep) -> Floats:
        values = sweep.wins.astype(float) if self.key == WINS else sweep.mean(self.quantity)
        if self.key == "loss_term":
            return np.where(values < _NEGLIGIBLE * sweep.mean("penalty_term"), 0.0, values)
        return values

    def text(self, study: Study, value: float) -> str:
        if self.axis == "score":
            return study.score_text(value)
        is_count = self.axis in ("support", WINS) and math.isfinite(value)
        return f"{value:,.0f}" if is_count else number(value)


def _why_no_margin(scene: Scene) -> str:
    if note := scene.task.no_margin_note:
        return note
    if scene.is_multiclass:
        return (
            "Each pair of classes has a margin of its own."
            if scene.settings.is_joint
            else "Each machine has a margin of its own."
        )
    return "" if has_margin(scene.settings) else "This loss and penalty have no margin."


def series_of(scene: Scene, plan: Plan) -> list[Series]:
    """The keys are those of lessons, whatever the score is."""
    on_test = plan.validation == TEST
    score = SCORES[plan.score].title or scene.task.error_name
    no_test = "" if scene.points.held_out.any() else "There are no test points: see Data, Test points."
    no_support = "" if has_support(scene) else "This solver and loss give no support vectors."
    no_objective = "" if scene.model_type.is_kernel_machine else "This model has no objective."
    no_folds = "" if plan.validation else "There are too few examples to cross-validate."
    no_repeats = no_folds or ("" if plan.repeats > 1 else "It needs more than one repeat.")
    held_out = (
        (f"Test {score}", "On the test points.", 1)
        if on_test
        else (f"Cross-validated {score}", "On each fold, held out in turn, ± one standard deviation.", 0)
    )
    test = Series("test_error", "test_score", "score", f"Test {score}", "On the test points.", 1, (), no_test)
    support = QUANTITIES["support"].title(scene), "How many have α > 0."
    penalty = QUANTITIES["penalty"].title(scene), "The objective's first term."
    loss = QUANTITIES["loss"].title(scene), "The objective's second term."
    margin = "Margin 1/‖w‖", "On each side of the boundary."
    return [
        Series(
            "training_error",
            "training_score",
            "score",
            f"Training {score}",
            "On the training points.",
            5,
            _DASHES,
        ),
        Series(SCORE, "score", "score", *held_out, absent=no_folds),
        *([] if on_test else [test]),
        Series(
            WINS, "", WINS, "Repeats won", "In how many repeats it has the best score.", 0, (), no_repeats
        ),
        Series("margin", "margin", "margin", *margin, 4, absent=_why_no_margin(scene)),
        Series("support", "support_vectors", "support", *support, 5, _DOTS, no_support),
        Series("penalty_term", "penalty_term", "objective", *penalty, 2, absent=no_objective),
        Series("loss_term", "loss_term", "objective", *loss, 3, _DASHES, no_objective),
    ]


def _own_values(study: Study, outcome: Outcome) -> dict[str, float]:
    """The quantities of exactly this model, except the held-out score. Empty if it is not on the path."""
    plan, model = study.sweep.plan, outcome.model
    if model is None or model.status == "running" or plan.repeats > 1 or outcome.scene.is_multiclass:
        return {}
    if problem_without(outcome.scene, plan.varied) != problem_without(study.scene, plan.varied):
        return {}
    sets = {"training_score": training_scores(outcome), "test_score": held_out_scores(outcome)}
    predictions = {name: each.evaluation.predictions for name, each in sets.items() if each}
    score = SCORES[plan.score].at(plan.threshold)
    scores = {name: score.measure(model.model_type, each) for name, each in predictions.items()}
    return model_values(model) | scores


def read_at_cursor(
    study: Study, shown: Sequence[Series], outcome: Outcome, scene: Scene
) -> tuple[dict[str, str], str]:
    """The value of each series of a path, and a sentence if some are read at a neighbouring value.

    If the plane's model is on the path, they are its own, so that they agree with the numbers beside it.
    """
    sweep, x = study.sweep, study.x_axis
    own = _own_values(study, outcome) if study.is_path else {}
    value = present_value(outcome.scene if own else scene, x.name)
    if value is None or not study.is_path:
        return {}, ""
    index, texts = x.order[x.nearest(value)], {}
    for series in shown:
        found = own.get(series.quantity, series.values(sweep)[index])
        if series.key == SCORE:
            texts[SCORE] = study.score_text(found, sweep.sd[index])
        elif series.key == "loss_term" and 0 < found < _NEGLIGIBLE * own.get("penalty_term", 0):
            texts[series.key] = "≈ 0"
        else:
            texts[series.key] = series.text(study, found)
    if math.isclose(x.values[index], value) or all(series.quantity in own for series in shown):
        return texts, ""
    what = "The held-out score is" if own else "The legends are"
    return texts, f"{what} read at {symbol(x.name)} = {number(x.values[index])}."
