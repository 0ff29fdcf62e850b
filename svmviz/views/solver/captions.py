"""What a solver's step did and why, in words, from the numbers that the step reports."""

from collections.abc import Sequence

from svmviz.draw.numerals import count, number
from svmviz.engine.data.arrays import Ints
from svmviz.engine.results.fit import Fit
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.engine.solvers.steps import (
    REPORTED_ENTRIES,
    ActiveSetStep,
    LassoStep,
    NewtonStep,
    PairStep,
    RidgeStep,
    SgdStep,
    SingleStep,
    Step,
)
from svmviz.engine.training.parameters import is_least_squares
from svmviz.figure.captions import point_name
from svmviz.figure.weight_names import weight_names
from svmviz.scene.scene import Scene
from svmviz.tasks.base import task_of
from svmviz.views.solver.traces import bounds

_PLATT_PARTNERS = {
    "largest_error": "Its partner is the free support vector whose error differs most from its own.",
    "any_free": (
        "The free support vector with the most different error gave no progress, so another was taken."
    ),
    "any": "No free support vector gave any progress, so its partner is the first other point that does.",
}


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


def _choice(fit: Fit, step: PairStep | SingleStep) -> str:
    """Why the step chose its α."""
    if isinstance(step, SingleStep):
        return (
            f"This pair of items breaks the KKT conditions most, by {step.slope:.3g}, so its α moves alone."
        )
    if step.partner in _PLATT_PARTNERS:
        return f"The sweep came to a point that breaks the KKT conditions. {_PLATT_PARTNERS[step.partner]}"
    if fit.multiplier is not None:
        group = task_of(fit.model_type).nu_group
        return (
            f"ν fixes the sum of α for each {group}, so both α belong to the same {group}: the one that "
            f"breaks the KKT conditions most. The two disagree about b by {step.slope:.3g}."
        )
    return (
        "The first point needs a larger f most, of those that can raise f. The second, of those that "
        f"can lower f, improves the dual most. The two disagree about b by {step.slope:.3g}."
    )


def _landing(step: PairStep | SingleStep) -> str:
    if step.unclipped is None:
        return "The dual has no peak along this line, so the step runs to the edge of the box."
    if step.is_clipped:
        return "The peak lies outside the box, so the step is clipped at its edge."
    return "The peak lies inside the box, so the step lands on it."


def _newton(step: NewtonStep) -> str:
    return (
        f"A Newton step moved every α at once. It went {step.length:.0%} of the way, which keeps each α "
        f"inside its bounds, and the barrier that holds them there is now {step.barrier:.3g}."
    ) + " Then each α that was heading for a bound was put exactly on it." * step.is_rounded


def _active_set(fit: Fit, step: ActiveSetStep) -> str:
    if fit.status == "not_separable":
        outcome = "It found a direction in which the dual rises for ever, so there is no hard margin."
    else:
        outcome = (
            f"It changed {len(step.examples):,} of them, and the worst KKT violation went from "
            f"{step.violations[0]:.3g} to {step.violations[1]:.3g}."
        )
    return (
        "A second-order step, which is quicker from here: it uses the dual's curvature to solve for "
        f"{step.size:,} α together, and puts the free ones exactly on their margins. {outcome}"
    )


def _lasso(step: LassoStep, names: Sequence[str]) -> str:
    sentence = "The weights in use move towards their best values."
    if step.entered is not None:
        sentence = (
            f"{names[step.entered]} gets a weight: the loss has a slope there of {step.slope:.3g}, "
            "and the penalty holds back only 0.5."
        )
    if step.dropped is not None:
        sentence += f" The weight of {names[step.dropped]} reaches 0 on the way, and it drops out."
    return sentence


def _number(value: float) -> str:
    return f"{value + 0.0:.4g}".replace("-", "−")


def _vector(values: tuple[float, ...]) -> str:
    shown = [*map(_number, values[: REPORTED_ENTRIES - 1]), *["…"] * (len(values) == REPORTED_ENTRIES)]
    return f"({', '.join(shown)})"


def _sgd(fit: Fit, step: SgdStep) -> str:
    target, score = _number(fit.examples.targets[step.examples[0]]), _number(step.score)
    seen = f"The sampled point has y = {target} and f = {score}"
    if fit.examples.pairs is not None:
        seen = f"The sampled pair has f(x) − f(z) = {score}"
    g = step.gradient
    effect = f"f moves {'up' if g < 0 else 'down'} there" if g else "only the penalty acts"
    sentence = f"{seen}, so its loss is {_number(step.loss)} and ∂loss/∂f = {_number(g)}: {effect}."
    if fit.settings.penalty == "l1":
        sentence += (
            " Shrinking stops each weight at 0, and what a weight did not need is saved for later steps."
        )
    return sentence


def step_sentence(fit: Fit, step: Step, feature_names: Sequence[str] = ()) -> str:
    """`fit` is the model after the step. Only a step of the lasso needs the names."""
    match step:
        case PairStep() | SingleStep():
            return f"{_choice(fit, step)} {_landing(step)}"
        case NewtonStep():
            return _newton(step)
        case ActiveSetStep():
            return _active_set(fit, step)
        case SgdStep():
            return _sgd(fit, step)
        case LassoStep():
            return _lasso(step, feature_names)
        case RidgeStep(is_direct=False):
            return "A conjugate gradient step: it follows the residuals without undoing any earlier step."
    return "The gradient of the objective is linear in the model, so one linear system gives the optimum."


def sgd_rule(fit: Fit, step: SgdStep) -> tuple[str, str]:
    """The update in symbols, and the same with the numbers. Each has a line for w and one for b."""
    x, z = ("x", "z") if fit.w is not None else ("φ(x)", "φ(z)")
    symbol = f"({x} − {z})" if fit.examples.pairs is not None else f"({x} − mean)" if step.is_centred else x
    feature = symbol if step.features is None else _vector(step.features)
    weight, eta = fit.examples.weights[step.examples[0]], _number(step.eta)
    slope, slope_value = "∂loss/∂f", _number(step.gradient)
    slope_value = f"({slope_value})" if step.gradient < 0 else slope_value
    if weight != 1:
        slope, slope_value = f"weight·{slope}", f"{_number(weight)}·{slope_value}"

    old = "w" if step.w_before is None else _vector(step.w_before)
    new = "" if step.w_after is None else f" = {_vector(step.w_after)}"
    if fit.settings.penalty == "l2":
        rule = [f"w ← w − η·((λ/N)·2w + {slope}·{symbol})"]
        filled = [f"w ← {old} − {eta}·({_number(step.shrinkage)}·2·{old} + {slope_value}·{feature}){new}"]
    else:
        rule = [f"w ← shrink(w − η·{slope}·{symbol}, η·λ/N)"]
        moved = f"{old} − {eta}·{slope_value}·{feature}"
        filled = [f"w ← shrink({moved}, {_number(step.eta * step.shrinkage)}){new}"]
    if step.intercept_rate:
        name = "f(mean)" if step.is_centred else "b"
        factor = "" if step.intercept_rate == 1 else f"{_number(step.intercept_rate)}·"
        before, after = map(_number, step.intercepts)
        rule.append(f"{name} ← {name} − {factor}η·{slope}")
        filled.append(f"{name} ← {before} − {factor}{eta}·{slope_value} = {after}")
    return "\n".join(rule), "\n".join(filled)
