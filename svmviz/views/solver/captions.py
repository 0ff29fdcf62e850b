"""Captions for the steps of a solver."""

from svmviz.draw.numerals import count, number
from svmviz.engine.data.arrays import Ints
from svmviz.engine.results.fit import Fit
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.engine.solvers.steps import (
    ActiveSetStep,
    LassoStep,
    NewtonStep,
    PairStep,
    SgdStep,
    SingleStep,
    Step,
)
from svmviz.engine.training.parameters import is_least_squares
from svmviz.figure.captions import point_name
from svmviz.figure.weight_names import weight_names
from svmviz.scene.scene import Scene
from svmviz.tasks.base import task_of
from svmviz.views.solver.sentences import step_sentence
from svmviz.views.solver.traces import bounds


def example_name(scene: Scene, rows: Ints) -> str:
    """Such as "point #3", from its row in the scene or the rows of (better, worse)."""
    names = [point_name(scene, row) for row in rows]
    return f"point {names[0]}" if len(rows) == 1 else f"item {names[0]} over item {names[1]}"


def headline(scene: Scene, fit: Fit, step: Step | None, rows: Ints) -> str:
    """The title of a step. `rows` are those of the examples that it updated."""
    if step is None:
        return "The start" if fit.status == "running" else "The end"
    if isinstance(step, PairStep):
        if rows[0, 0] == rows[1, 0]:
            return f"Pair step on both α of {example_name(scene, rows[0])}"
        return f"Pair step on points {point_name(scene, rows[0, 0])} and {point_name(scene, rows[1, 0])}"
    if isinstance(step, SingleStep):
        return f"Step on {example_name(scene, rows[0])}"
    if isinstance(step, SgdStep):
        return f"Epoch {step.epoch:,}: sampled {example_name(scene, rows[0])}"
    if isinstance(step, NewtonStep):
        return "Newton step on every α"
    if isinstance(step, ActiveSetStep):
        return "Second-order step"
    is_lasso = fit.settings.penalty == "l1"
    return "Active-set step of the lasso" if is_lasso else "Step towards the ridge optimum"


def _start_caption(fit: Fit) -> str:
    if is_least_squares(fit.settings):
        return "w is 0, so f is the mean of the targets. The square loss has an exact method of its own."
    if not fit.has_support:
        noun = task_of(fit.model_type).example_noun
        return f"w is 0. Each step samples one {noun} and moves w a little against that {noun}'s gradient."
    if solver_of(fit.settings).needs_psd_kernel and fit.kernel.is_psd:
        return "An interior-point method cannot start on a bound such as α = 0, so it starts inside them."
    moved = (
        "two α, the fewest that can keep their sum with signs fixed"
        if fit.model_type.has_intercept
        else "one α"
    )
    return f"Every α is 0, so w is 0. Each step moves {moved}."


def _end_caption(fit: Fit) -> str:
    if fit.status == "optimal":
        return f"The primal and the dual agree: this is the optimum, after {count(fit.iterations, 'step')}."
    return fit.note


def step_caption(scene: Scene, fit: Fit, step: Step | None) -> str:
    if step is None:
        return _start_caption(fit) if fit.status == "running" else _end_caption(fit)
    sentence = step_sentence(fit, step, weight_names(scene, fit) if isinstance(step, LassoStep) else ())
    return sentence if fit.status == "running" else f"{sentence}\n{_end_caption(fit)}"


def convergence_caption(fit: Fit) -> str:
    if fit.status == "not_separable":
        return "The dual grows without limit."
    primal, dual, gap = bounds(fit)
    return f"primal {number(primal)}, dual {number(dual)}, gap {number(gap, 2)}"
