"""Anything that has been trained and predicts. Views take this, and ask for more only where they need it."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Literal, Protocol, Self

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.items import Items
from svmviz.engine.data.training_set import TrainingSet, predicted_labels
from svmviz.engine.preprocessing.preprocessor import Preprocessor
from svmviz.engine.problems.model_type import ModelType, model_type_of
from svmviz.engine.settings import Settings

Status = Literal["running", "optimal", "not_separable", "stationary", "stopped"]

NOT_VALID_NOTE = "This kernel is not valid in general, so this is a stationary point and may not be the best."


class Function(Protocol):
    """The decision function f, intercept included, in whichever form evaluates it most exactly."""

    def __call__(self, items: Items) -> Floats: ...

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        """f at every (x, y), shaped (len(ys), len(xs)), for items of two numbers."""


@dataclass(frozen=True)
class PointwiseFunction:
    """A Function made of any callable on rows, with no quicker way to fill a grid."""

    evaluate: Callable[[Items], Floats]

    def __call__(self, items: Items) -> Floats:
        return self.evaluate(items)

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        nodes = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
        values = self.evaluate(nodes)
        return values.reshape(len(ys), len(xs), *values.shape[1:])


@dataclass(frozen=True)
class PreprocessedFunction:
    """A Function of the original columns, given one of the preprocessed features."""

    preprocessor: Preprocessor
    function: Function

    def __call__(self, items: Items) -> Floats:
        return self.function(self.preprocessor(items))

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        if not self.preprocessor.keeps_columns:
            return PointwiseFunction(self).grid(xs, ys)
        across, up = (self.preprocessor(np.column_stack([values, values])) for values in (xs, ys))
        return self.function.grid(across[:, 0].copy(), up[:, 1].copy())


@dataclass(frozen=True, eq=False)
class Predictor:
    """A trained model. `Fit` adds what a kernel machine has: α, the kernel and the certificate.

    `function` takes items in their original units, as `original` holds them. `examples`, w, b and the kernel
    are in the units that `preprocessor` gives.
    """

    examples: TrainingSet
    settings: Settings
    function: Function
    decision: Floats  # f at each item; with more than two classes, a row of the classes' scores
    _: KW_ONLY
    status: Status = "optimal"
    iterations: int = 0
    note: str = ""  # why the status is not `optimal`, and what would help
    w: Floats | None = None  # where f is linear in the items
    preprocessor: Preprocessor = field(default_factory=Preprocessor)
    _sources: "tuple[TrainingSet, Self] | None" = field(default=None, repr=False)  # see `after`

    def after(self, preprocessor: Preprocessor, original: TrainingSet, settings: Settings) -> Self:
        """This model, which was trained on preprocessed examples, as one of the original examples."""
        return replace(
            self,
            settings=settings,
            function=PreprocessedFunction(preprocessor, self.function),
            preprocessor=preprocessor,
            _sources=(original, self),
        )

    def proved(self) -> Self:
        """The model whose status may be reported.

        Training on a caller's matrix goes by `seems_psd`, since the test of the whole takes longer than it.
        """
        kernel = self.settings.precomputed
        if self.status != "optimal" or kernel is None or not kernel.seems_psd or kernel.is_psd:
            return self
        return replace(self, status="stationary", note=NOT_VALID_NOTE)

    @property
    def original(self) -> TrainingSet:
        """The examples before preprocessing. Training on them with `settings` gives this model again."""
        return self._sources[0] if self._sources else self.examples

    @property
    def preprocessed(self) -> Self:
        """The same model with no preprocessing, whose `function` takes items like those of `examples`."""
        model = self._sources[1] if self._sources else self
        return model if model.status == self.status else replace(model, status=self.status, note=self.note)

    @property
    def feature_weights(self) -> Floats | None:
        """The w that a user is given: on the columns, or on features that the user chose."""
        return self.w

    @property
    def model_type(self) -> ModelType:
        return model_type_of(self.settings)

    @property
    def predicted(self) -> Ints:
        """The predicted class index of each item."""
        return predicted_labels(self.decision)

    @property
    def error(self) -> float:
        """The training error."""
        return self.model_type.error(self.examples, self.decision)
