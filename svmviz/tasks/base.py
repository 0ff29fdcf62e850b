"""What every task provides. The defaults suit a task whose examples are single points."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from svmviz.draw.numerals import number
from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.columns import Names
from svmviz.engine.data.items import Items, Kind
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.registry import kernel_type_of
from svmviz.engine.problems.losses import margin_curves
from svmviz.engine.problems.model_type import MODEL_TYPES, ModelType, Supervision, model_type_of
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.settings import Settings
from svmviz.engine.truth import Truth
from svmviz.errors import InputError
from svmviz.tasks.data import SceneData, Split

MOST_POINTS = 3000  # of a sample: to train on, and as many to test
PLAIN_LAYERS = ("boundary", "shading", "mistakes")  # those of a model that is no kernel machine
_FEWEST_SAMPLED = 5  # of a rare class, so that it can still be cross-validated

Array = NDArray[Any]
Cause = Callable[[float], str]  # a likely cause, given the size of f that the targets ask for
Listing = Callable[[str, Array], str]  # Python source that assigns an array to a name


@dataclass(frozen=True)
class Variant:
    """The layers and words of one of a task's models, such as the C-SVM or the ν-SVM."""

    title: str = ""  # empty where the task has only one model
    summary: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)  # that choose it among the task's models
    layers: tuple[str, ...] = PLAIN_LAYERS  # beyond those that every model has
    canvas_hint: str = "Click to add a point, right-click for the other class, and drag a point to move it."
    loss_title: str = "Slack cost C·Σξ"
    loss_formula: str = ""  # where it is not that of the setting `loss`
    slack_words: str = "with slack"
    bound_words: str = "bound support vector"
    support_description: str = (
        "The ringed points, which alone decide the model (α > 0). "
        "A free one (α < C) lies on its margin; a bound one (α = C) on it or past it."
    )
    not_separable_caption: str = "No hard margin: this kernel cannot separate the marked points."
    status_words: Mapping[str, str] = field(default_factory=dict)  # where it has no optimum to speak of
    about_status: str = ""


class Task:
    """Subclass it and decorate it with `register`. It serves every model type of its `supervision`.

    A point's *y* is what the data tell of it: the index of its class, its target or its grade.
    An *example* is what has an α and a loss: a point or, in ranking, a pair of points.
    """

    supervision: Supervision
    variants: ClassVar[Mapping[str, Variant]]  # by `ModelType.variant`
    own_settings: tuple[str, ...] = ()  # those that the other tasks do not take

    # The default example, and generated points.
    opening: tuple[str, int, float, int]  # the generator's name, count, noise and seed
    opening_settings: ClassVar[Mapping[str, Any]] = {}  # where the window's defaults would show nothing
    example_settings: ClassVar[Mapping[str, Any]] = {}  # that suit the default example alone
    generated_names: Names = ("x₁", "x₂")
    usual_count, most_generated = 120, 100_000

    # Columns

    kinds: tuple[Kind, ...] = get_args(Kind)  # of the items that a scene can hold
    plane_inputs = 2  # how many inputs fill the plane
    needs_y = False  # whether a point means nothing without its y
    label_title = "Label"  # of the column of a file that holds y
    table_columns: tuple[str, ...]  # in the table of points, beside the inputs
    settings_in_units_of_y: tuple[str, ...] = ()

    def inputs(self, items: Items) -> Items:
        """The x of each item."""
        return items

    def input_names(self, names: Names) -> Names:
        return names

    def target_name(self, scene: SceneData) -> str:
        """The name of the column that follows the inputs, if the items have one."""
        return ""

    def classes(self, scene: SceneData) -> Names:
        """The names of the classes that the model tells apart."""
        return ()

    def labels(self, scene: SceneData) -> Ints:
        """The class index that gives each point its marker and its colour."""
        return np.zeros(len(scene.points.ids), np.int64)

    def targets(self, scene: SceneData) -> Floats:
        """The y of each point as a solver takes it."""
        return np.ones(len(scene.points.ids))

    def y(self, scene: SceneData) -> Array:
        return self.targets(scene)

    def written_y(self, scene: SceneData, classes: Array) -> Array:
        """The y of each point as a user gives it, with `classes` as the labels of the classes."""
        return self.y(scene)

    def read_y(self, y: Any, count: int, classes: Any = None) -> tuple[Any, Array]:
        """A caller's y, checked, and the labels of its classes. A model's `classes` are the only valid."""
        return None, np.empty(0)

    def point_columns(self, inputs: Items, y: Any) -> dict[str, Any]:
        """The columns of `Points` that hold these inputs and their y."""
        return {"items": inputs}

    def from_examples(
        self, examples: TrainingSet, class_names: Names
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """The columns of `Points` and the other fields of a scene that give these examples again."""
        return {"weights": examples.weights, **self.point_columns(examples.items, examples.targets)}, {}

    def column_names(self, input_names: Names, target_name: str) -> Names:
        """The names of the columns of those items."""
        return input_names

    def check_kind(self, kind: Kind) -> None:
        if kind not in self.kinds:
            raise InputError(f"{type(self).__name__} needs rows of numbers, and these items are {kind}.")

    def check_y(self, scene: SceneData, categories: Mapping[str, Names]) -> None:
        """Refuse points whose y cannot be learnt from."""

    def suited_settings(self, scene: SceneData) -> dict[str, float]:
        """The settings that do for these y what the defaults do for standardised ones."""
        return {}

    def slider_unit(self, scene: SceneData) -> float:
        """The factor on the sliders of `settings_in_units_of_y`."""
        return 1.0

    # Splits

    def split(self, scene: SceneData, held_out: bool) -> Split:
        """The examples of the training set, or of the test set."""
        points = scene.points
        rows = np.flatnonzero((points.held_out == held_out) & scene.usable)
        inputs, targets = self.inputs(points.items).take(rows, axis=0), self.targets(scene)[rows]
        return Split(TrainingSet(inputs, targets, points.weights[rows], ids=points.ids[rows]), rows)

    def why_nothing_to_learn(self, examples: TrainingSet) -> str:
        """What the user must add before there can be a model. Empty if nothing."""
        if (examples.weights > 0).any():
            return ""
        return "Every point is held out or has weight 0, so there is nothing to train on."

    def is_trained(self, scene: SceneData) -> Bools:
        """Whether the preprocessing is learnt from each point."""
        return ~scene.points.held_out & (scene.points.weights > 0) & scene.usable

    def pairs(self, scene: SceneData) -> Ints:
        """The rows of (better, worse)."""
        return np.empty((0, 2), np.int64)

    def sample(self, scene: SceneData) -> tuple[Bools, Floats]:
        """Which points a sample of a large scene keeps, and weights that make up for the others."""
        points, labels = scene.points, self.labels(scene)
        weights, kept = points.weights.copy(), np.ones(len(labels), bool)
        for part in (points.held_out, ~points.held_out):
            present = part & (points.weights > 0)
            if present.sum() > MOST_POINTS:
                kept[part] = False
                for label in np.unique(labels[present]):
                    rows = np.flatnonzero(present & (labels == label))
                    chosen = seeded_sample(rows, MOST_POINTS / present.sum())
                    kept[chosen] = True
                    weights[chosen] *= len(rows) / len(chosen)
                if labels.any() and scene.class_weights == "balanced":  # these make up for each class's count
                    weights[present] = points.weights[present] * present.sum() / kept[part].sum()
        return kept, weights

    def gram_order(self, scene: SceneData, inputs: Items) -> tuple[str, Array]:
        """What the rows of the Gram matrix are sorted by: its name, and its value at each point."""
        return ("number", scene.points.ids) if inputs.ndim == 1 else ("first input", inputs[:, 0])

    # Examples

    def example_rows(self, rows: Ints, pairs: Ints) -> Ints:
        """The rows of each example's points, shaped (examples, 1 or 2), among these points and pairs."""
        return rows[:, None]

    def example_indices(self, rows: Ints, pairs: Ints) -> Ints | slice:
        """The places of those examples among all of the scene's."""
        return rows

    def examples_of(self, row: int) -> list[int]:
        """The examples whose numbers a point's tooltip shows."""
        return [row]

    def on_points(self, values: Array, count: int, absent: Any) -> Array:
        """A value of each example, as it is marked on each of `count` points."""
        return values

    def loss_arguments(self, scene: SceneData, decision: Floats, pairs: Ints) -> Floats:
        """The number that the loss of each example is a function of."""
        return model_type_of(scene.settings).loss_argument(decision, self.targets(scene))

    def mistakes(self, scene: SceneData, model: Predictor, decision: Floats) -> Bools:
        """Whether the model gets each example wrong, given f at each point."""
        return np.zeros(len(decision), bool)

    def slack_unit(self, scene: SceneData) -> float:
        """The size of f, against which slack counts as rounding."""
        return 1.0

    def feasible_slack(self, settings: Settings) -> float:
        """With less slack than this, a hard margin's unfinished w gives an upper bound on the objective."""
        return 1.0

    def is_on_edge(self, model_type: ModelType, score: float, is_support: bool) -> bool:
        """Whether an example with no slack lies on its margin, and not beyond it."""
        return bool(model_type.shortfall(np.array(abs(score)), np.array(1.0)) > -1e-4)

    def signed_alpha(self, fit: Fit) -> Floats:
        """The coefficient of each example in w."""
        return fit.alpha * fit.examples.targets

    def pulls_up(self, fit: Fit) -> Bools:
        """The examples that are coloured as class +1 in a chart of α."""
        return np.zeros(len(fit.alpha), bool)

    # Marks

    levels: tuple[int, ...] = ()  # the values of f that are drawn as a boundary or a margin
    term_labels: tuple[int, ...] = (1, 0)  # the classes whose colours the terms of f have
    legend: tuple[str, ...]  # the keys of its entries, in order
    tools: tuple[str, ...] = ("point", "spray", "erase", "pan")  # the first is the default
    edits: tuple[str, ...] = ()  # the commands for selected points that the other tasks do not have
    metrics: tuple[str, ...]  # the keys of its scores, in order
    has_margin_width = True  # whether 1/‖w‖ is a margin worth reporting
    coefficients_cancel = False  # whether those of w sum to 0, so that b absorbs a shift of the points

    def loss_curves(self, settings: Settings, along: Floats) -> dict[str, Floats]:
        """Each of the task's losses, at these values of its argument."""
        return margin_curves(along)

    def loss_span(self, settings: Settings, along: Floats) -> tuple[float, float, list[float]]:
        """A range that holds these values and the kinks, and more values whose loss must be in view."""
        low, high = float(along.min(initial=-1.4)), float(along.max(initial=2.4))
        return low - 0.03 * (high - low), high + 0.03 * (high - low), [-1.4]

    def loss_landmarks(self, settings: Settings) -> dict[float, str]:
        """The values of the loss's argument that have a name."""
        return {0.0: self.zero_name} | ({1.0: "margin"} if "hinge" in settings.loss else {})

    def loss_argument_slope(self, target: float) -> float:
        """The derivative of the loss's argument by the score."""
        return target

    # Wording

    svm_name = ""  # where the task has only one model
    names_by_loss: ClassVar[Mapping[str, str]] = {}
    item_noun = "point"
    example_noun = "point"
    support_noun = "support vector"
    margin_noun = "margin"
    edge_words = "its margin"
    zero_name = "boundary"
    foreign_points_note = ""  # why the generator {name} of another task gives no test points
    no_margin_note = ""  # why there is no margin to measure
    no_plane_note = ""  # why feature space has no plane that separates the points
    plateau_words = "the hard margin is reached"
    nu_group = "class"  # ν fixes the sum of α of each
    error_name = "error"
    error_description = "The share of misclassified points"
    error_is_share = True  # of the examples, so that it is shown as a percentage
    wrong_word = ""
    right_word = ""
    slack_regions = ("inside the margin", "on the margin", "beyond the margin")  # ξ > 0 in the first
    loss_argument_name: str
    bound_symbol = "C"
    negative_alpha_symbol = "α"  # the α of a variable that pulls f down
    coefficient_symbol: str
    w_term: str
    term_words = "a support vector's term"
    equality_constraint = "Σαy = 0"
    balance_note: str  # on the α at the optimum, with {total}
    zero_w_note: str  # with {b}

    def variant(self, model_type: ModelType) -> Variant:
        if not (model_type.is_kernel_machine or model_type.variant):
            return Variant()
        return self.variants.get(model_type.variant) or self.variants[""]

    def model_name(self, settings: Settings) -> str:
        """What a textbook calls the model."""
        model_type = model_type_of(settings)
        if not model_type.is_kernel_machine:
            return model_type.title
        if name := self.names_by_loss.get(settings.loss):
            return name.capitalize() if kernel_type_of(settings).is_linear else f"Kernel {name}"
        return self.variant(model_type).title or self.svm_name

    def not_separable_caption(self, fit: Fit) -> str:
        return self.variant(fit.model_type).not_separable_caption

    def zero_w_failure(self, note: str) -> str:
        """The canvas's warning for a `zero_w_note`. Empty where w = 0 is a model like any other."""
        return note

    def why_not_trained(self, scene: SceneData, index: int, is_wrong: bool, has_model: bool) -> str:
        """The status of an example that takes no part in training. Empty for any other."""
        if not scene.usable[index]:
            return "has a gap, left out"
        if scene.points.held_out[index]:
            return f"test point, {self.wrong_word}" if is_wrong else "test point"
        return "weight 0, not trained on" if has_model and not scene.points.weights[index] else ""

    def y_text(self, scene: SceneData, row: int) -> str:
        """What follows a point's name in its tooltip."""
        return ""

    def value_text(self, scene: SceneData, decision: Floats, row: int) -> str:
        """What the model says of a point, in its tooltip."""
        return f"f(x) = {number(decision[row])}"

    def place_text(self, scene: SceneData, f: float) -> str:
        """What the model says of a place on the canvas."""
        return f"f = {number(f, 3)}"

    def prediction_sentence(self, scene: SceneData, decision: Floats) -> str:
        """What the model says of one new item, whose `decision` has one row."""
        return f"Its score is f = {number(decision[0], 3)}."

    def underfitting(self, scene: SceneData, model: Predictor, general_cause: Cause) -> str:
        """Says that a finished model learnt nothing, and what to try. Empty if it learnt something."""
        return ""

    def data_rows(self, scene: SceneData, examples: TrainingSet) -> list[tuple[str, list[str]]]:
        """What a printed report says of the examples: each title with its values."""
        return []

    # The truth

    truth_types: tuple[type[Truth], ...] = ()  # what can be known of the source of the points
    truth_title = "Bayes boundary"  # of the line that shows it
    truth_words = ""
    true_errors: tuple[str, ...] = ("true_error",)  # the keys of the quantities that follow from it
    true_error_description = ""  # with {where}

    # Exports

    def y_columns(self, scene: SceneData, class_names: list[str]) -> list[tuple[str, list[Any]]]:
        """The columns that hold y in a CSV file of the points, each with its name."""
        return []

    def predictions(self, scene: SceneData, decision: Floats, classes: Array) -> Array:
        """The prediction for each item, given f and the labels of the classes."""
        return model_type_of(scene.settings).predictions(decision)

    def libsvm_lines(self, scene: SceneData, chosen: Bools) -> list[tuple[str, int]]:
        """How each line of a LIBSVM file of the chosen points starts, and the row of its point."""
        return [("+1", row) for row in np.flatnonzero(chosen).tolist()]  # LIBSVM reads a label and ignores it

    def script_items(self, examples: TrainingSet) -> Bools:
        """The items that a scikit-learn script lists as X."""
        return examples.weights > 0

    def script_variables(self, scene: SceneData, examples: TrainingSet, listing: Listing) -> dict[str, str]:
        """The source of the script's variables beside X, by their names, for the examples of weight > 0."""
        return {}

    def script_training(self, constructor: str, X: str, weighted: bool) -> str:
        """The source that trains `model` on the expression X."""
        arguments = X + ", y" * self.needs_y + ", sample_weight=weights" * weighted
        return f"model = {constructor}\nmodel.fit({arguments})"


TASKS: dict[Supervision, Task] = {}
Subclass = TypeVar("Subclass", bound=type[Task])


def register(task: Subclass) -> Subclass:
    TASKS[task.supervision] = task()
    return task


def task_of(model_type: ModelType) -> Task:
    return TASKS[model_type.supervision]


def task_named(name: str) -> Task:
    """The task of a value of the setting `task`."""
    return task_of(MODEL_TYPES[name])


def variant_of(model_type: ModelType) -> Variant:
    return task_of(model_type).variant(model_type)


def seeded_sample(values: Ints, share: float) -> Ints:
    count = min(len(values), max(_FEWEST_SAMPLED, round(share * len(values))))
    return np.random.default_rng(0).choice(values, count, replace=False)
