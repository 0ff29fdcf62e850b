"""What a kind of model declares about itself. The rest of svmviz asks it, and never compares its name."""

from collections.abc import Generator
from dataclasses import replace
from typing import Any, Literal, TypeVar

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.training_set import TrainingSet, predicted_labels
from svmviz.engine.problems.dual import Dual
from svmviz.engine.problems.sklearn_code import Estimator
from svmviz.engine.settings import Settings
from svmviz.errors import InputError

# What the data tell a model: a class for each point, a number for each, which of two is better, or nothing.
Supervision = Literal["classes", "targets", "pairs", "none"]


class ModelType:
    """Subclass it and decorate it with `register`.

    A kernel machine overrides `build_dual`, and every dual solver then serves it. Any other model sets
    `is_kernel_machine` to False and overrides `fit`.

    A variant, such as ν-SVC, is another model for the same task. It subclasses the task's model type,
    overrides `applies`, and is decorated with `register_variant`.
    """

    name: str  # the value of the setting `task`
    title: str
    summary: str
    supervision: Supervision
    variant = ""  # what tells it from the other models of its task
    is_kernel_machine = True
    closed_form_losses: tuple[str, ...] = ()  # those that least squares solves, in place of the solver
    is_binary = True  # if so, more than two classes need several machines
    has_intercept = True
    fixed_sums = 0  # how many equality constraints of its dual fix a sum of α above 0
    default_nu: float | None = None  # the ν in use while the setting is None
    parameters: tuple[str, ...] = ("kernel", "C", "solver")  # the settings that always have a control
    losses: tuple[str, ...] = ("hinge",)  # the first is the model's own

    replaced_by_nu = ""  # the setting that follows from ν

    not_separable_note = ""  # why a hard margin has no solution
    not_separable_remedy = "Use a finite C for a soft margin."

    @property
    def has_classes(self) -> bool:
        return self.supervision == "classes"

    @property
    def has_targets(self) -> bool:
        return self.supervision == "targets"

    @property
    def has_pairs(self) -> bool:
        return self.supervision == "pairs"

    @property
    def has_labels(self) -> bool:
        """Whether the data tell it anything beyond the items."""
        return self.supervision != "none"

    @property
    def trains_on_subsets(self) -> bool:
        """Whether its folds and classes are subsets of the items, which a `SubsetTrainer` solves together."""
        return self.is_binary and not self.has_pairs

    def applies(self, settings: Settings) -> bool:
        """Whether the settings ask for this variant."""
        return False

    def alpha_bound(self, settings: Settings) -> float:
        """The most that the α of an example of weight 1 may be, in the dual that is solved."""
        return float(settings.C)

    def equivalent(self, settings: Settings, multiplier: float | None) -> Settings:
        """The settings of the C-SVM or ε-SVR that has the same solution as a ν-SVM with this ρ or ε."""
        return settings

    def build_dual(self, examples: TrainingSet, settings: Settings, present: Ints, upper: Floats) -> Dual:
        """The dual problem over the examples `present`, whose α are bounded by `upper`."""
        raise NotImplementedError

    def conflict(self, settings: Settings) -> str:
        """Why this model cannot take these settings, whatever solves it. Empty if it can."""
        return ""

    def start(self, examples: TrainingSet, settings: Settings) -> Any:
        """In place of `fit`, the `Training` of a model that has states to show before it is done."""
        return None

    def fit(self, examples: TrainingSet, settings: Settings, warm: Any) -> Generator[None, None, Any]:
        """Train a model that is no kernel machine, in slices. It and `warm` are `Predictor`s."""
        raise NotImplementedError

    def loss_argument(self, scores: Floats, targets: Floats) -> Floats:
        """The number that the loss of each example is a function of."""
        return targets * scores

    def slack(self, scores: Floats, targets: Floats, settings: Settings) -> Floats:
        return np.maximum(self.shortfall(scores, targets), 0.0)

    def shortfall(self, scores: Floats, targets: Floats) -> Floats:
        """How far each example is short of its margin; negative beyond it. Not for regression."""
        return 1.0 - targets * scores

    def kkt_shortfall(
        self, scores: Floats, targets: Floats, alpha: Floats, coefficients: Floats | None, settings: Settings
    ) -> Floats:
        """The shortfall that an example's α answers to."""
        return self.shortfall(scores, targets)

    def start_intercept(self, targets: Floats, mean_weights: Floats, first: int) -> float:
        """Where f starts in a primal solver. `first` is an example that is trained on."""
        return 0.0

    def loss(self, slack: Floats) -> Floats:
        """What each example's slack costs, before C and its weight."""
        return slack

    def predictions(self, decision: Floats) -> Floats | Ints:
        """What a model without classes predicts, given f."""
        return decision

    def mistakes(self, examples: TrainingSet, decision: Floats) -> Bools:
        return predicted_labels(decision) != examples.labels

    def error(self, examples: TrainingSet, decision: Floats) -> float:
        """Over the examples of weight above 0, each counted once."""
        return float(self.mistakes(examples, decision)[examples.weights > 0].mean())

    def strata(self, examples: TrainingSet) -> list[Ints]:
        """The groups of items that cross-validation spreads evenly over its folds."""
        present = examples.weights > 0
        if not self.has_classes:
            return [np.flatnonzero(present)]
        classes = np.unique(examples.targets[present])
        return [np.flatnonzero(present & (examples.targets == label)) for label in classes]

    def estimator(self, settings: Settings, kernel_arguments: str) -> Estimator:
        """The scikit-learn estimator that gives the same model."""
        raise InputError(f"scikit-learn has no estimator for the model “{self.title}”.")


class Baseline(ModelType):
    """A model that the SVM is compared with, and no task. Subclass it, and use `register_baseline`."""

    supervision = "classes"
    is_kernel_machine = False
    parameters: tuple[str, ...] = ()  # its own settings; it takes all others from the SVM
    needs_truth = False  # if so, `from_truth` takes the place of `fit`

    def settings_beside(self, svm: Settings, own: Settings) -> Settings:
        """What to train it with beside this SVM. Many classes are split one against the rest."""
        kept = {name: getattr(own, name) for name in self.parameters}
        settings = replace(svm, task=self.name, loss=self.losses[0], nu=None, probability=False)
        return replace(settings, multiclass="ovr", **kept)

    def caption(self, settings: Settings) -> str:
        """The label of its ghost."""
        return self.title

    def from_truth(self, examples: TrainingSet, settings: Settings, truth: Any) -> Any:
        """The `Predictor` that follows from the `Truth`: the true distribution of the examples."""
        raise NotImplementedError


MODEL_TYPES: dict[str, ModelType] = {}
BASELINES: dict[str, Baseline] = {}  # those that are no task, and are only compared with the SVM
VARIANTS: dict[str, list[ModelType]] = {}  # by task

Subclass = TypeVar("Subclass", bound=type[ModelType])


def register(model_type: Subclass) -> Subclass:
    """Offer a model type in the window, on the command line and in scene files."""
    MODEL_TYPES[model_type.name] = model_type()
    return model_type


def register_variant(model_type: Subclass) -> Subclass:
    """Offer another model for the task of the model type that it subclasses."""
    VARIANTS.setdefault(model_type.name, []).append(model_type())
    return model_type


BaselineClass = TypeVar("BaselineClass", bound=type[Baseline])


def register_baseline(baseline: BaselineClass) -> BaselineClass:
    """Offer a model type under “Compare with”."""
    BASELINES[baseline.name] = baseline()
    return baseline


def models_of(task: str) -> list[ModelType]:
    """The task's own model type, then its variants."""
    return [MODEL_TYPES[task], *VARIANTS.get(task, ())]


def model_type_of(settings: Settings) -> ModelType:
    """The model type that the settings ask for: a variant where one applies, or else the task's own."""
    for variant in VARIANTS.get(settings.task, ()):
        if variant.applies(settings):
            return variant
    return BASELINES.get(settings.task) or MODEL_TYPES[settings.task]


def nu_in_use(settings: Settings) -> float | None:
    """ν, or the model's own default where it needs a ν and none is set."""
    return settings.nu or model_type_of(settings).default_nu
