"""Class probabilities for a trained classifier, from a sigmoid fitted to its cross-validated f."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, Ints, logistic
from svmviz.engine.data.items import Items
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.results.joint import NO_MACHINES, JointMulticlass
from svmviz.engine.results.multiclass import Classes, Multiclass, MulticlassFunction, kernel_machines
from svmviz.engine.results.predictor import Function, Predictor
from svmviz.engine.results.subsets import Subsets
from svmviz.engine.runtime.slices import Sliced, finish, spans
from svmviz.engine.selection.cross_validation import fold_settings, in_each_fold, suits_sharing
from svmviz.engine.selection.folds import FOLDS, NEVER, deal, require_two_of_each_class
from svmviz.engine.selection.sigmoid import LOGISTIC, Sigmoid, couple, fit_sigmoid
from svmviz.engine.training.subsets import SubsetsRun, SubsetTrainer
from svmviz.errors import InputError


def machine_values(function: Function, items: Items) -> Floats:
    """A row of f for each machine."""
    return (
        function.machine_functions(items)
        if isinstance(function, MulticlassFunction)
        else function(items)[None]
    )


@dataclass(frozen=True, eq=False)
class CalibratedMachine:
    classes: Classes
    sigmoid: Sigmoid
    decision: Floats  # of each example, from the fold that held it out, if any; NaN at weight 0


@dataclass(frozen=True, eq=False)
class Calibration:
    machines: tuple[CalibratedMachine, ...]  # a model of two classes has one
    class_count: int

    def of_machine(self, index: int) -> "Calibration":
        return Calibration((self.machines[index],), 2)

    @cached_property
    def _parameters(self) -> Floats:
        return np.transpose([(machine.sigmoid.A, machine.sigmoid.B) for machine in self.machines])

    @cached_property
    def _trained(self) -> list[int]:
        """The classes that have a machine."""
        return sorted({label for machine in self.machines for label in machine.classes if label is not None})

    def probabilities(self, values: Floats) -> Floats:
        """The probability of each class, shaped (n, k), given a row of f for each machine."""
        if self.class_count == 2:
            positive = self.machines[0].sigmoid(values[0])
            return np.column_stack([1 - positive, positive])
        (A, B), trained = self._parameters, self._trained
        each = logistic(-(A * values.T + B))
        probabilities = np.zeros((len(each), self.class_count))
        if self.machines[0].classes.negative is None:
            each = np.maximum(each, np.finfo(float).tiny)  # far from all points every sigmoid can underflow
            probabilities[:, trained] = each / each.sum(axis=1, keepdims=True)
        else:
            probabilities[:, trained] = couple(each, len(trained))
        return probabilities

    def predict_proba(self, model: Predictor, items: Items) -> Floats:
        probabilities = np.empty((len(items), self.class_count))
        for some in spans(len(items), 5.0 * self.class_count**2):
            probabilities[some] = self.probabilities(machine_values(model.function, items[some]))
        return probabilities


def _assign_folds(machines: Subsets, seed: int) -> Ints:
    """For each entry, the fold that `assign_folds` gives it among the examples of its own machine."""
    (present,) = machines.weights.nonzero()
    sides = 2 * machines.owners[present] + (machines.targets[present] > 0)
    sizes = list(map(tuple, np.bincount(sides, minlength=2 * len(machines)).reshape(-1, 2).tolist()))
    dealt = {own: deal(own, FOLDS, seed) for own in set(sizes)}
    folds = np.full(len(machines.rows), NEVER)
    folds[present[sides.argsort(kind="stable")]] = np.concatenate([dealt[own] for own in sizes])
    return folds


def _fold_weights(machines: Subsets, examples: TrainingSet, folds: Ints) -> Floats:
    """Shaped (FOLDS, entries). Balanced class weights are learnt again from each fold's own counts."""
    weights = machines.weights * (folds != np.arange(FOLDS)[:, None])
    if examples.is_balanced:
        count = examples.class_count
        places = count * machines.owners + examples.labels[machines.rows]

        def factors(own: Floats) -> Floats:
            counts = np.bincount(places, own > 0, count * len(machines)).reshape(-1, count)
            return (counts.sum(axis=1, keepdims=True) / np.maximum(counts, 1)).ravel()[places]

        weights *= np.array([factors(own) for own in weights]) / factors(machines.weights)
    return weights


def _fold_decisions(model: Predictor, machines: Subsets, folds: Ints) -> Sliced[Floats]:
    """The f of each fold's machine at each entry, shaped (FOLDS, entries).

    The folds of a ν-SVM take its equivalent C, since its ν may be infeasible or give no margin in a fold.
    """
    examples, settings = model.examples, fold_settings(model.settings, model.examples)
    weights = _fold_weights(machines, examples, folds)
    if settings.nu is not None:
        weights *= np.array([machine.equivalent.C for machine in kernel_machines(model)])[machines.owners]
        settings = replace(settings, nu=None, C=1.0)
    together = examples.is_multiclass or suits_sharing(examples, settings)
    warm = {} if together or model.settings.nu else dict.fromkeys(range(FOLDS), model)
    run = SubsetsRun(SubsetTrainer(examples, settings), in_each_fold(machines, weights, True), settings, warm)
    try:
        solved = yield from run.training(together=together)
        if "not_separable" in solved.statuses:
            raise InputError(solved.model(solved.statuses.index("not_separable")).note)
    except InputError as error:
        raise InputError(
            f"Probabilities come from cross-validation, and a fold has no model. {error}"
        ) from None
    return solved.decision.reshape(FOLDS, -1)


def _rising_sigmoid(decisions: Floats, folds: Ints, is_positive: Bools) -> tuple[Sigmoid, Floats]:
    """One machine's sigmoid, which never falls as f rises, and the held-out f that it was fitted to.

    With a small C, each fold's b favours the class that it held out least of, and can outweigh the rest of f.
    The folds' f are then shifted to one mean. If f still says nothing for the classes, the sigmoid is flat.
    """
    held_out = decisions[np.maximum(folds, 0), np.arange(len(folds))]  # every fold trains on a lone point
    if (sigmoid := fit_sigmoid(held_out, is_positive)).A > 0:
        held_out = held_out + (decisions.mean() - decisions.mean(axis=1))[np.maximum(folds, 0)]
        if (sigmoid := fit_sigmoid(held_out, is_positive)).A > 0:
            sigmoid = fit_sigmoid(np.zeros(len(folds)), is_positive)
    return sigmoid, held_out


def calibrate(model: Predictor, allow_lone_points: bool = False) -> Sliced[Calibration]:
    """Platt scaling of each machine, on five stratified folds that `random_state` chooses.

    The folds share the preprocessing and the γ of the whole set, as in a scikit-learn pipeline. Each example
    counts once in the sigmoid, whatever its weight, as in LIBSVM. The logistic loss has its own probability.
    """
    if not model.model_type.has_classes:
        raise InputError(f"Probabilities need classes, and the model “{model.model_type.title}” has none.")
    if isinstance(model, JointMulticlass):
        raise InputError(f"{NO_MACHINES} Probabilities need them: use one against one.")
    model, has_own = model.preprocessed, model.settings.loss == "logistic"
    if not (has_own or allow_lone_points):
        require_two_of_each_class(model.examples, model.model_type, "the cross-validation for probabilities")
    if isinstance(model, Multiclass) and (solved := model.solved):
        classes, machines, decision = model.function.classes, solved.subsets, solved.decision.copy()
    else:
        classes, machines, decision = [Classes(0, 1)], Subsets.whole(model.examples), model.decision.copy()
    sigmoids, is_present = [LOGISTIC] * len(machines), machines.weights > 0
    if not has_own:
        folds = _assign_folds(machines, model.settings.random_state)
        decisions, is_positive = (yield from _fold_decisions(model, machines, folds)), machines.targets > 0
        for k in range(len(machines)):
            own = is_present[machines.entries(k)].nonzero()[0] + machines.starts[k]
            sigmoids[k], decision[own] = _rising_sigmoid(decisions[:, own], folds[own], is_positive[own])
            yield
    decision[~is_present] = np.nan
    parts = (decision[machines.entries(k)] for k in range(len(machines)))
    return Calibration(tuple(map(CalibratedMachine, classes, sigmoids, parts)), model.examples.class_count)


def calibration_of(model: Predictor, allow_lone_points: bool = False) -> Calibration | None:
    """`calibrate`, all at once, if there is a model and its settings ask for probabilities."""
    is_wanted = model.settings.probability and model.status != "not_separable"
    return finish(calibrate(model, allow_lone_points)) if is_wanted else None
