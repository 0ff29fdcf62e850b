"""The immutable document. An edit makes a new scene; undo, autosave and lessons store scenes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from svmviz.draw.viewport import Limits
from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.problems.model_type import BASELINES, ModelType, model_type_of
from svmviz.engine.settings import Settings
from svmviz.engine.truth import Truth
from svmviz.errors import InputError
from svmviz.scene.points import Points
from svmviz.scene.table import DataTable
from svmviz.tasks.base import Task, Variant, task_of, variant_of


@dataclass(frozen=True, eq=False)
class Pairs:
    """Preferences drawn by hand, as rows of (id of the better item, id of the worse)."""

    ids: Ints = field(default_factory=lambda: np.empty((0, 2), np.int64))

    def __len__(self) -> int:
        return len(self.ids)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pairs) and np.array_equal(self.ids, other.ids)


@dataclass(frozen=True)
class Recipe:
    """How the points were generated, so that fresh ones can be drawn from the same source."""

    name: str
    count: int
    noise: float
    seed: int

    def check(self, max_count: int) -> None:
        if not 2 <= self.count <= max_count:
            raise InputError(f"The count must be from 2 to {max_count:,}, not {self.count:,}.")
        if not 0 <= self.noise <= 1:
            raise InputError(f"The noise must be from 0 to 1, not {self.noise:g}.")


@dataclass(frozen=True)
class Ghost:
    """A pinned model, drawn faintly for comparison. With no points it is trained on the current ones."""

    label: str
    scene: "Scene"

    @property
    def is_baseline(self) -> bool:
        """Whether it is another kind of classifier, which follows the scene's points, kernel and C."""
        return self.scene.settings.task in BASELINES


@dataclass(frozen=True)
class Scene:
    points: Points = field(default_factory=lambda: Points.of(np.empty((0, 2))))
    settings: Settings = field(default_factory=lambda: Settings(kernel="linear", gamma=1.0, coef0=1.0))
    pairs: Pairs = field(default_factory=Pairs)
    class_names: tuple[str, ...] = ("−1", "+1")
    class_weights: tuple[float, ...] | Literal["balanced"] = (1.0, 1.0)
    threshold: float = 0.0  # of two classes, +1 is predicted where f is above it
    feature_names: tuple[str, ...] = ("x₁", "x₂")  # one for each column of numbers
    layers: Mapping[str, bool] = field(default_factory=dict)  # a layer that is not named has its default
    ghosts: tuple[Ghost, ...] = ()
    recipe: Recipe | None = None
    truth: Truth | None = None  # as the user gave it; `truth.truth_of` also knows the generators'
    limits: Limits | None = None  # what to show on opening; None fits the points
    open_views: tuple[str, ...] = field(default=(), compare=False)  # to open with it; the last is in front
    view_options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict, compare=False)  # by view
    # For each feature that holds words, by its name, the words. An item holds the index of its word.
    categories: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    table: DataTable | None = field(default=None, compare=False)  # of the data file that the points came from
    new_rows: DataTable | None = None  # from another file, to be predicted
    # The scaling that svmviz chose for a data file, until the user chooses. A kernel of formulas gets none.
    automatic_scale: str | None = None
    # Only in the scene of one machine: the whole model's training points, which give the preprocessing.
    whole_set: Points | None = None

    def __post_init__(self) -> None:
        """Keep one weight for each class: a new class has weight 1. Only two classes have a threshold."""
        if self.threshold and len(self.classes) != 2:
            object.__setattr__(self, "threshold", 0.0)
        count = len(self.class_names)
        if self.class_weights != "balanced" and len(self.class_weights) != count:
            object.__setattr__(self, "class_weights", (*self.class_weights, *[1.0] * count)[:count])

    @property
    def model_type(self) -> ModelType:
        return model_type_of(self.settings)

    @property
    def task(self) -> Task:
        return task_of(self.model_type)

    @property
    def variant(self) -> Variant:
        return variant_of(self.model_type)

    @property
    def classes(self) -> tuple[str, ...]:
        """The names of the classes that the model tells apart. A task without classes has none."""
        return self.task.classes(self)

    @property
    def labels(self) -> Ints:
        """The class index that gives each point its marker: 0 throughout in a task without classes."""
        return self.task.labels(self)

    @property
    def class_count(self) -> int:
        """How many classes the model tells apart. It is 2 for a model that has no classes."""
        return len(self.classes) or 2

    @property
    def is_multiclass(self) -> bool:
        return self.class_count > 2

    @property
    def targets(self) -> Floats:
        """The y of each point: its last column in regression, otherwise ±1 or its class index."""
        return self.task.targets(self)

    @property
    def drawn_pairs(self) -> Ints:
        """The rows of (better, worse) for the pairs that were drawn by hand."""
        return self.points.rows(self.pairs.ids.ravel()).reshape(-1, 2)

    @cached_property
    def usable(self) -> Bools:
        """Whether each point can be trained or tested on. One with a gap can only if gaps are filled."""
        if self.settings.fills_gaps or not self.points.has_gaps:
            return np.ones(len(self.points), bool)
        gaps = np.isnan(self.points.items)
        if self.settings.categories == "drop" and self.categories:
            gaps[:, [name in self.categories for name in self.feature_names]] = False
        return gaps.sum(axis=1) == 0

    @property
    def training_rows(self) -> Ints:
        """The rows of the usable points that are not held out, whatever their weights."""
        return np.flatnonzero(~self.points.held_out & self.usable)

    @property
    def baselines(self) -> tuple[Ghost, ...]:
        return tuple(ghost for ghost in self.ghosts if ghost.is_baseline)

    @property
    def is_plane(self) -> bool:
        """Whether each item is two numbers, and so can be drawn without a projection."""
        return self.points.items.shape[1:] == (2,) and not self.categories

    @property
    def is_line(self) -> bool:
        """Whether each item is one number, and so has a place on a number line. A row's index has none."""
        has_no_place = self.categories or self.task.target_name(self) or self.settings.precomputed
        return self.points.items.shape[1:] == (1,) and not has_no_place

    @property
    def has_own_axes(self) -> bool:
        """Whether the points are drawn on their own columns, where they can be added and dragged."""
        return self.is_plane or self.is_line

    def coordinates_of(self, places: Any) -> Floats:
        """Places or displacements on its own axes, as rows of its columns: a number line has no height."""
        return np.asarray(places, float)[..., : self.points.items.shape[1]]
