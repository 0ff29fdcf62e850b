"""Class probabilities for a trained classifier, from a sigmoid fitted to its cross-validated f."""

from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.items import Items
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.multiclass import Classes, Multiclass, MulticlassFunction
from svmviz.engine.results.predictor import Function, Predictor
from svmviz.engine.runtime.slices import Sliced, finish, spans
from svmviz.engine.selection.cross_validation import CrossValPredict
from svmviz.engine.selection.folds import require_two_of_each_class
from svmviz.engine.selection.sigmoid import Sigmoid, couple, fit_sigmoid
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
    decision: Floats  # of each example, from the fold that was trained without it; NaN at weight 0


@dataclass(frozen=True, eq=False)
class Calibration:
    machines: tuple[CalibratedMachine, ...]  # a model of two classes has one
    class_count: int

    def of_machine(self, index: int) -> "Calibration":
        return Calibration((self.machines[index],), 2)

    def probabilities(self, values: Floats) -> Floats:
        """The probability of each class, shaped (n, k), given a row of f for each machine."""
        if self.class_count == 2:
            positive = self.machines[0].sigmoid(values[0])
            return np.column_stack([1 - positive, positive])
        each = np.column_stack([machine.sigmoid(f) for machine, f in zip(self.machines, values, strict=True)])
        trained = sorted(
            {label for machine in self.machines for label in machine.classes if label is not None}
        )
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


def _calibrate_machine(model: Predictor, classes: Classes) -> Sliced[CalibratedMachine]:
    """Each example counts once in the sigmoid, whatever its weight, as in LIBSVM.

    The folds of a ν-SVM take its equivalent C, since its ν may be infeasible or give no margin in a fold.
    """
    try:
        validation = CrossValPredict(model, settings=model.equivalent if isinstance(model, Fit) else None)
        for _ in validation.run():
            yield
    except InputError as error:
        raise InputError(f"Probabilities come from cross-validation. {error}") from None
    present = model.examples.weights > 0
    decision = np.where(present, validation.predictions.decision, np.nan)
    sigmoid = fit_sigmoid(decision[present], model.examples.targets[present] > 0)
    return CalibratedMachine(classes, sigmoid, decision)


def calibrate(model: Predictor, allow_lone_points: bool = False) -> Sliced[Calibration]:
    """Platt scaling of each machine, on five stratified folds that `random_state` chooses.

    The folds share the preprocessing and the γ of the whole set, as in a scikit-learn pipeline.
    """
    if not model.model_type.has_classes:
        raise InputError(f"Probabilities need classes, and the model “{model.model_type.title}” has none.")
    if not allow_lone_points:
        require_two_of_each_class(model.examples, model.model_type, "the cross-validation for probabilities")
    model = model.preprocessed
    if not isinstance(model, Multiclass):
        return Calibration(((yield from _calibrate_machine(model, Classes(0, 1))),), 2)
    machines = []
    for machine in model.machines:
        machines.append((yield from _calibrate_machine(machine.model, machine.classes)))
    return Calibration(tuple(machines), model.examples.class_count)


def calibration_of(model: Predictor, allow_lone_points: bool = False) -> Calibration | None:
    """`calibrate`, all at once, if there is a model and its settings ask for probabilities."""
    is_wanted = model.settings.probability and model.status != "not_separable"
    return finish(calibrate(model, allow_lone_points)) if is_wanted else None
