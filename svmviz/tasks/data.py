"""What a task reads of a scene, and the examples that it makes of it.

A scene calls its task, so the task knows a scene only by these protocols. The fields are those of `Scene`.
"""

from dataclasses import dataclass
from typing import Literal, Protocol

from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.columns import Names
from svmviz.engine.data.items import Items
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.settings import Settings


class PointData(Protocol):
    @property
    def ids(self) -> Ints: ...
    @property
    def items(self) -> Items: ...
    @property
    def labels(self) -> Ints: ...
    @property
    def weights(self) -> Floats: ...
    @property
    def held_out(self) -> Bools: ...
    @property
    def grades(self) -> Floats: ...
    @property
    def queries(self) -> Ints: ...


class SceneData(Protocol):
    @property
    def points(self) -> PointData: ...
    @property
    def settings(self) -> Settings: ...
    @property
    def feature_names(self) -> Names: ...
    @property
    def class_names(self) -> Names: ...
    @property
    def class_weights(self) -> tuple[float, ...] | Literal["balanced"]: ...
    @property
    def threshold(self) -> float: ...
    @property
    def drawn_pairs(self) -> Ints: ...
    @property
    def usable(self) -> Bools: ...


@dataclass(frozen=True, eq=False)
class Split:
    examples: TrainingSet
    rows: Ints  # for each item of the examples, its row in the scene's points
