"""The C beyond which the model no longer changes."""

import math
from collections.abc import Generator, Iterable
from dataclasses import dataclass, replace

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.joint import JointMulticlass
from svmviz.engine.results.multiclass import Multiclass
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.settings import Settings
from svmviz.engine.training.applicability import is_plain_svm
from svmviz.engine.training.solve import start

_MAX_SLICES = 300  # slices of work for one solve: a hard margin that takes longer is far beyond any useful C
_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Plateau:
    C: float
    hard: bool  # the model from there on is the hard margin's

    @property
    def sentence(self) -> str:
        if not self.C:
            return "C makes no difference here: the best model is flat at every C."
        if self.hard:
            return f"From C = {self.C:.4g} on, the hard margin is reached: a larger C changes nothing."
        return (
            f"From C = {self.C:.4g} on, the total slack is as small as it can be: a larger C changes nothing."
        )


def _solving_briefly(
    examples: TrainingSet, settings: Settings, warm: Fit | None
) -> Generator[None, None, Fit | None]:
    run = start(examples, settings, warm)
    for _ in range(_MAX_SLICES):
        if run.done:
            return fit if isinstance(fit := run.fit(), Fit) else None
        run.work()
        yield
    return None


def _unweighted_alpha(fit: Fit) -> Floats:
    """Each present example's α over its weight, which lies in [0, C]."""
    present = fit.examples.weights > 0
    return fit.alpha[present] / fit.examples.weights[present]


def _onset(low: Fit, high: Fit) -> float | None:
    """Where f stops changing, if these two fits prove that it has.

    With f the same at both, α moves on a line, and every point of that line within [0, C] is optimal with
    this f. If no α falls or outgrows C, it stays in that box for ever. Where it enters is the onset.
    """
    scores = [fit.examples.scores(fit.decision - fit.b) for fit in (low, high)]
    if np.abs(scores[1] - scores[0]).max() > _TOLERANCE * max(1.0, np.abs(scores[0]).max()):
        return None
    C, alpha = low.settings.C, _unweighted_alpha(low)
    slopes = (_unweighted_alpha(high) - alpha) / (high.settings.C - C)
    if slopes.min() < -_TOLERANCE or slopes.max() > 1 + _TOLERANCE:
        return None
    if low.model_type.has_targets:  # α has no sign there, and must not have passed through 0 on the way
        assert low.coefficients is not None and high.coefficients is not None
        if (low.coefficients * high.coefficients < 0).any():
            return None
    distances, rates = np.r_[alpha, C - alpha], np.r_[slopes, 1 - slopes]
    onset = C - float((distances[rates > _TOLERANCE] / rates[rates > _TOLERANCE]).min())
    return onset if onset > 1e-9 * C else 0.0


def _machine_plateau(machine: Fit, highest: float) -> Generator[None, None, Plateau | None]:
    examples, settings = machine.examples, machine.settings
    warm: Fit | None = machine
    settings = replace(settings, solver="smo", tol=min(settings.tol, 1e-8))
    hard = yield from _solving_briefly(examples, replace(settings, C=math.inf), warm)
    if hard is not None and hard.status == "optimal":
        return Plateau(float(_unweighted_alpha(hard).max()), hard=True)
    fits = []
    for C in (highest, 2 * highest):
        warm = yield from _solving_briefly(examples, replace(settings, C=C), warm)
        if warm is None or warm.status != "optimal":
            return None
        fits.append(warm)
    onset = _onset(*fits)
    return None if onset is None else Plateau(onset, hard=False)


def plateau(model: Predictor, highest: float) -> Generator[None, None, Plateau | None]:
    """Where the last of a model's machines stops changing; None where that cannot be proved.

    Without a hard margin, it is looked for up to C = `highest`.
    """
    if not is_plain_svm(model.settings) or isinstance(model, JointMulticlass):
        return None
    model, found = model.preprocessed, []
    machines: Iterable[Predictor] = [model]
    if isinstance(model, Multiclass) and (solved := model.solved):
        # A machine with no α at C has its hard margin already, which spares a solve for most of many.
        alpha = np.abs(solved.coefficients) / np.where(solved.subsets.weights > 0, solved.subsets.weights, 1)
        largest = np.maximum.reduceat(alpha, solved.subsets.starts[:-1])
        is_hard = (largest < (1 - _TOLERANCE) * model.settings.C) & (model.status == "optimal")
        found = [Plateau(C, hard=True) for C in largest[is_hard].tolist()]
        machines = map(solved.model, np.flatnonzero(~is_hard).tolist())
    for machine in machines:
        assert isinstance(machine, Fit)
        if (own := (yield from _machine_plateau(machine, highest))) is None:
            return None
        found.append(own)
    return Plateau(max(own.C for own in found), all(own.hard for own in found)) if found else None
