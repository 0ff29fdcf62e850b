"""Classification: each point has a class."""

import re
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from svmviz.draw.numerals import number, shortened
from svmviz.engine.data import validation
from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.class_weight import balanced_factors
from svmviz.engine.data.columns import Names
from svmviz.engine.data.items import Items
from svmviz.engine.data.training_set import TrainingSet, class_targets, predicted_labels
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.truth import TrueClasses
from svmviz.errors import InputError
from svmviz.tasks.base import PLAIN_LAYERS, Array, Cause, Listing, Task, Variant, register
from svmviz.tasks.data import SceneData, Split

_C_SVM = Variant(
    "C-SVM",
    "C is the cost of slack.",
    {"nu": None, "loss": "hinge"},
    (
        *PLAIN_LAYERS,
        "margins",
        "band",
        "support",
        "optimum",
        "slack",
        "slack_values",
        "hulls",
        "probability",
        "similarity",
    ),
)
_NU_SVM = Variant(
    "ν-SVM",
    "ν bounds the share of points with slack, in place of C.",
    {"nu": 0.3, "loss": "hinge"},
    tuple(layer for layer in _C_SVM.layers if layer != "hulls"),
    not_separable_caption="This ν is too small to give a margin: the classes overlap too much. Raise ν.",
)
_SQUARED_HINGE = Variant(
    "Squared hinge",
    "Slack costs C·ξ², as in scikit-learn's LinearSVC.",
    {"nu": None, "loss": "squared_hinge"},
    _C_SVM.layers,
    loss_title="Slack cost C·Σξ²",
    loss_formula="max(0, 1 − y·f)²",
    bound_words="",
    support_description="Those with α > 0. With this loss α = 2Cξ, so they are the points with slack.",
)
_PERCEPTRON = Variant(
    "Perceptron",
    "It learns from each mistake in turn, and seeks no margin.",
    {"nu": None, "loss": "perceptron"},
    (*PLAIN_LAYERS, "hulls", "probability", "similarity"),
    status_words={"optimal": "converged", "stopped": "not converged"},
    about_status="“converged”: a whole pass over the points makes no update.",
)


@register
class Classification(Task):
    supervision = "classes"
    variants: ClassVar = {
        "": _C_SVM,
        "nu": _NU_SVM,
        "squared_hinge": _SQUARED_HINGE,
        "perceptron": _PERCEPTRON,
    }
    own_settings = ("multiclass", "break_ties", "average", "class_weight", "probability")
    opening = ("overlap", 30, 0.15, 2417)  # its mistakes fall from 5 to 0 as C grows

    # Columns

    needs_y = True
    table_columns = ("class", "y·f(x)", "α", "ξ", "status")

    def classes(self, scene: SceneData) -> Names:
        return scene.class_names

    def labels(self, scene: SceneData) -> Ints:
        return scene.points.labels

    def targets(self, scene: SceneData) -> Floats:
        return class_targets(scene.points.labels, len(scene.class_names))

    def y(self, scene: SceneData) -> Array:
        return scene.points.labels

    def written_y(self, scene: SceneData, classes: Array) -> Array:
        return classes[scene.points.labels]

    def read_y(self, y: Any, count: int, classes: Any = None) -> tuple[Any, Array]:
        found, indices = validation.labels(y, count)
        if classes is None:
            return _at_least_two(found, indices)
        known = {label: index for index, label in enumerate(np.asarray(classes).tolist())}
        if unknown := [label for label in found.tolist() if label not in known]:
            raise InputError(f"y has the class {unknown[0]!r}, which the model was not trained on.")
        return np.array([known[label] for label in found.tolist()])[indices], classes

    def point_columns(self, inputs: Items, y: Any) -> dict[str, Any]:
        return {"items": inputs, "labels": y}

    def from_examples(
        self, examples: TrainingSet, class_names: Names
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """A weight that all the points of a class share becomes the weight of that class."""
        labels, weights = examples.labels, examples.weights
        if examples.is_balanced:
            factors = balanced_factors(np.bincount(labels[weights > 0], minlength=examples.class_count))
        else:
            found = (np.unique(weights[labels == label]) for label in range(examples.class_count))
            factors = np.array([each[0] if len(each) == 1 and each[0] else 1.0 for each in found])
        fields: dict[str, Any] = {
            "class_weights": "balanced" if examples.is_balanced else tuple(factors.tolist())
        }
        if class_names not in (("-1", "1"), ("-1.0", "1.0")):
            fields["class_names"] = class_names
        return {"items": examples.items, "labels": labels, "weights": weights / factors[labels]}, fields

    # Splits

    def split(self, scene: SceneData, held_out: bool) -> Split:
        split = super().split(scene, held_out)
        examples = replace(
            split.examples,
            weights=split.examples.weights * class_factors(scene)[scene.points.labels[split.rows]],
            class_count=len(scene.class_names),
            class_names=scene.class_names,
            is_balanced=scene.class_weights == "balanced",
        )
        return Split(examples, split.rows)

    def why_nothing_to_learn(self, examples: TrainingSet) -> str:
        present, names = examples.targets[examples.weights > 0], examples.class_names
        if not present.size or (present != present[0]).any():
            return super().why_nothing_to_learn(examples)
        if examples.is_multiclass:
            return f"A boundary needs two classes, and only {names[int(present[0])]} has points to train on."
        missing = names[0 if present[0] > 0 else 1]
        return f"A boundary needs both classes, and class {missing} has no points to train on."

    def gram_order(self, scene: SceneData, inputs: Items) -> tuple[str, Array]:
        return "class", scene.points.labels

    # Examples

    def mistakes(self, scene: SceneData, model: Predictor, decision: Floats) -> Bools:
        return (predicted_labels(decision - scene.threshold) != scene.points.labels) & scene.usable

    def pulls_up(self, fit: Fit) -> Bools:
        return fit.examples.targets > 0

    # Marks

    levels = (-1, 0, 1)
    legend = ("classes", "boundary", "margins", "rings", "slack", "mistakes", "probability")
    edits = ("flip", "set_class")
    metrics = (
        "points",
        "error",
        "accuracy",
        "precision",
        "recall",
        "specificity",
        "f1",
        "auc",
        "average_precision",
    )
    coefficients_cancel = True

    # Wording

    names_by_loss: ClassVar = {"logistic": "logistic regression", "square": "least-squares classifier"}
    wrong_word = "misclassified"
    right_word = "classified correctly"
    loss_argument_name = "y·f(x)"
    coefficient_symbol = "αᵢyᵢ"
    w_term = "αᵢyᵢxᵢ"
    term_words = "term αᵢyᵢK(xᵢ, x)"
    balance_note = "They sum to {total} in each class, so Σαᵢyᵢ = 0."
    zero_w_note = "w = 0: no boundary does better than none here, so f = {b} everywhere."

    def not_separable_caption(self, fit: Fit) -> str:
        if fit.w is not None and fit.settings.nu is None:
            return "No hard margin: the convex hulls of the classes meet, so no line separates them."
        return super().not_separable_caption(fit)

    def y_text(self, scene: SceneData, row: int) -> str:
        return f", class {shortened(scene.class_names[scene.points.labels[row]], 30)}"

    def value_text(self, scene: SceneData, decision: Floats, row: int) -> str:
        return f"y·f(x) = {number(decision[row] if scene.points.labels[row] else -decision[row])}"

    def place_text(self, scene: SceneData, f: float) -> str:
        return f"f = {number(f, 3)}, predicts {shortened(scene.class_names[f > scene.threshold], 30)}"

    def prediction_sentence(self, scene: SceneData, decision: Floats) -> str:
        name = shortened(scene.class_names[predicted_labels(decision - scene.threshold)[0]], 30)
        return f"Predicted: {name}" + ("." if decision.ndim == 2 else f", with f = {number(decision[0], 3)}.")

    def underfitting(self, scene: SceneData, model: Predictor, general_cause: Cause) -> str:
        examples, present = model.examples, model.examples.weights > 0
        predicted, labels = (
            predicted_labels(model.decision - scene.threshold)[present],
            examples.labels[present],
        )
        if np.ptp(predicted) or not np.ptp(labels):
            return ""
        label = int(predicted[0])
        totals = np.bincount(labels, examples.weights[present], examples.class_count)
        is_favoured = totals[label] / totals.sum() > 1.001 * np.mean(labels == label)
        if scene.threshold and (model.predicted[present] != label).any():
            cause = f"The threshold {number(scene.threshold)} is {'below' if label else 'above'} every f."
        elif is_favoured and scene.class_weights != "balanced":
            cause = "The weights favour that class."
        else:
            cause = general_cause(1.0)
            if totals[label] > 0.75 * totals.sum():
                cause += " Balanced class weights may help too."
        return (
            f"The model predicts {shortened(scene.class_names[label], 30)} for every training point. {cause}"
        )

    def data_rows(self, scene: SceneData, examples: TrainingSet) -> list[tuple[str, list[str]]]:
        counts = np.bincount(examples.labels, minlength=examples.class_count).tolist()
        sizes = [
            f"{name} ({size:,} of the points)" for name, size in zip(scene.class_names, counts, strict=True)
        ]
        return (
            [("Classes", sizes)]
            if examples.is_multiclass
            else [("Class −1", sizes[:1]), ("Class +1", sizes[1:])]
        )

    # The truth

    truth_types = (TrueClasses,)
    truth_words = "true probabilities are"
    true_errors = ("true_error", "bayes_error")
    true_error_description = "The share of all new points that this model would misclassify."

    # Exports

    def y_columns(self, scene: SceneData, class_names: list[str]) -> list[tuple[str, list[Any]]]:
        return [("label", [class_names[label] for label in scene.points.labels])]

    def predictions(self, scene: SceneData, decision: Floats, classes: Array) -> Array:
        return classes[predicted_labels(decision - scene.threshold)]

    def libsvm_lines(self, scene: SceneData, chosen: Bools) -> list[tuple[str, int]]:
        numbers, labels = _class_numbers(scene.class_names), scene.points.labels
        return [(numbers[labels[row]], row) for row in np.flatnonzero(chosen).tolist()]

    def script_variables(self, scene: SceneData, examples: TrainingSet, listing: Listing) -> dict[str, str]:
        labels = range(examples.class_count) if examples.is_multiclass else (-1, 1)
        return {
            "y": listing("y", examples.targets[examples.weights > 0].astype(int)),
            "classes": f"classes = {dict(zip(labels, map(str, scene.class_names), strict=True))!r}",
        }


def class_factors(scene: SceneData) -> Floats:
    """The factor on C for each class."""
    if scene.class_weights != "balanced":
        return np.array(scene.class_weights, float)
    trained = Classification().is_trained(scene)
    return balanced_factors(np.bincount(scene.points.labels[trained], minlength=len(scene.class_names)))


def _at_least_two(classes: Array, indices: Ints) -> tuple[Ints, Array]:
    """Each point's index into the classes, and the classes. To fewer than two, another is added."""
    if len(classes) >= 2:
        return indices, classes
    if classes.dtype != bool and set(classes.tolist()) <= {-1, 1}:
        both = np.union1d(classes if len(indices) else [1], np.array([-1, 1], np.int8))
    elif classes.dtype.kind in "biuf":
        both = np.union1d(classes, classes == 0)
    else:
        return indices + 1, np.array(["another" if classes[0] == "other" else "other", classes[0]])
    return np.searchsorted(both, classes)[indices], both


def _class_numbers(class_names: Names) -> Names:
    """Three or more classes keep their names if all are whole numbers, and otherwise count from 0."""
    if len(class_names) == 2:
        return ("-1", "+1")
    names = tuple(name.replace("−", "-") for name in class_names)
    are_whole = all(re.fullmatch("[+-]?[0-9]{1,9}", name) for name in names)
    return (
        names if are_whole and len(set(map(int, names))) == len(names) else tuple(map(str, range(len(names))))
    )
