"""The steps between a table and a model: fill gaps, one-hot encode, scale and project, in that order.

They are learnt from the training rows alone. A gap is NaN, and a categorical column holds codes for words.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.items import Items, kind_of
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.preprocessing.principal_components import Projection, principal_components
from svmviz.engine.preprocessing.scaling import SCALINGS, Scaler
from svmviz.engine.settings import Settings
from svmviz.errors import InputError

SETTINGS = ("missing", "categories", "scale", "project")


@dataclass(frozen=True, eq=False)
class Imputer:
    """Fills gaps. Most tables have none, so the medians are found when the first gap is met."""

    training_rows: Floats
    categorical: Sequence[int]

    @cached_property
    def values(self) -> Floats:
        return fill_values(self.training_rows, self.categorical)

    def __call__(self, table: Floats) -> Floats:
        gaps = np.isnan(table)
        return np.where(gaps, self.values, table) if gaps.any() else table


@dataclass(frozen=True, eq=False)
class Preprocessor:
    """A map from items in their original units to the features that a model sees; by default the identity."""

    imputer: Imputer | None = None
    # For each categorical column, the codes that get a feature of their own. With none, it is left out.
    codes: Mapping[int, Floats] = field(default_factory=dict)
    scaler: Scaler | None = None
    projection: Projection | None = None

    def __call__(self, items: Items) -> Items:
        if self.imputer:
            items = self.imputer(items)
        if self.codes:
            items = np.column_stack(
                [
                    column[:, None] == self.codes[index] if index in self.codes else column
                    for index, column in enumerate(items.T)
                ]
            ).astype(float)
        if self.scaler:
            items = self.scaler(items)
        return self.projection(items) if self.projection else items

    @property
    def keeps_columns(self) -> bool:
        """Whether each feature comes from the column in the same place, and from no other."""
        return not self.codes and self.projection is None

    @property
    def changes_units(self) -> bool:
        """Whether a row with no gap differs from its features."""
        return self.scaler is not None or not self.keeps_columns

    @property
    def units_name(self) -> str:
        """The units of the features, and so of w and the margin, in words."""
        if self.projection:
            return "principal components"
        return f"{self.scaler.adjective} units" if self.scaler else "the original units"

    def names(self, columns: Sequence[str], words: Mapping[str, Sequence[str]]) -> list[str]:
        """The names of the features, given those of the columns and the words of the categorical ones."""
        if self.projection:
            return self.projection.names
        names = []
        for index, name in enumerate(columns):
            if index in self.codes:
                names += [f"{name}={words[name][int(code)]}" for code in self.codes[index]]
            else:
                names.append(name)
        return [f"{name} ({self.scaler.adjective})" for name in names] if self.scaler else names

    def gradient(self, w: Floats) -> Floats:
        """The weights on the original columns that give the same f as w does on the features, but for b.

        It needs columns that are all numbers.
        """
        if self.projection:
            w = w @ self.projection.axes
        return w / self.scaler.spread if self.scaler else w


def changes_examples(examples: TrainingSet, settings: Settings) -> bool:
    """Whether preprocessing changes any of these rows. If not, folds need none of their own."""
    if settings.scale or settings.project or examples.categorical:
        return True
    return (
        settings.fills_gaps and kind_of(examples.items) == "numbers" and bool(np.isnan(examples.items).any())
    )


def needs_preprocessing(examples: TrainingSet, settings: Settings) -> bool:
    """Whether a model needs a preprocessor, if only for the gaps of rows that it will be asked about."""
    fills = settings.fills_gaps and kind_of(examples.items) == "numbers"
    return fills or changes_examples(examples, settings)


def with_preprocessing_of(source: Settings, settings: Settings) -> Settings:
    return replace(settings, **{name: getattr(source, name) for name in SETTINGS})


def without_preprocessing(settings: Settings) -> Settings:
    return with_preprocessing_of(Settings(), settings)


def same_preprocessing(one: Settings, other: Settings) -> bool:
    return all(getattr(one, name) == getattr(other, name) for name in SETTINGS)


def fill_values(table: Floats, categorical: Sequence[int] = ()) -> Floats:
    """The median of each column, or the most frequent code of a categorical one; 0 if it has only gaps."""
    fill = np.zeros(table.shape[1])
    for index, column in enumerate(table.T):
        known = column[~np.isnan(column)]
        if known.size and index in categorical:
            codes, counts = np.unique(known, return_counts=True)
            fill[index] = codes[counts.argmax()]
        elif known.size:
            fill[index] = np.median(known)
    return fill


def learn(table: Items, settings: Settings, categorical: Sequence[int] = ()) -> Preprocessor:
    """The preprocessor that the settings ask for, from one training row or more."""
    if kind_of(table) != "numbers":
        if settings.scale or settings.project:
            raise InputError(f"Only numbers can be scaled or projected, and these are {kind_of(table)}.")
        return Preprocessor()
    learnt = Preprocessor(Imputer(table, categorical) if settings.fills_gaps else None)
    if categorical:
        filled, is_encoded = learnt(table), settings.categories == "one-hot"
        if not is_encoded and len(categorical) == table.shape[1]:
            raise InputError("Every column holds words, so there is no feature without one-hot encoding.")
        codes = {index: np.unique(filled[:, index]) if is_encoded else np.empty(0) for index in categorical}
        learnt = replace(learnt, codes=codes)
    if settings.scale:
        learnt = replace(learnt, scaler=SCALINGS[settings.scale](learnt(table)))
    if settings.project:
        learnt = replace(learnt, projection=principal_components(learnt(table), settings.project))
    return learnt


def preprocess(examples: TrainingSet, settings: Settings) -> tuple[Preprocessor, TrainingSet]:
    """The preprocessor, learnt without the examples of weight 0, and the examples as the model sees them."""
    if not needs_preprocessing(examples, settings):
        return Preprocessor(), examples
    present = examples.weights > 0
    table = examples.items if examples.pairs is not None or present.all() else examples.items[present]
    preprocessor = learn(
        table if examples.whole_set is None else examples.whole_set, settings, examples.categorical
    )
    return preprocessor, replace(examples, items=preprocessor(examples.items), categorical=())
