"""One item's kernel values with all others, which the Gram matrix, the strings and the gallery share."""

from dataclasses import dataclass

import numpy as np

from svmviz.draw.numerals import number
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.items import Items
from svmviz.figure.captions import point_name
from svmviz.figure.outcome import Outcome
from svmviz.live.document import Document
from svmviz.scene.scene import Scene
from svmviz.scene.training import inputs


@dataclass(frozen=True, eq=False)
class KernelComparison:
    scene: Scene
    rows: Ints  # the chosen items, of which there is at least one
    values: Floats  # K of the first of them with every item

    def equation(self, row: int, digits: int = 4) -> str:
        return kernel_equation(self.scene, self.rows[0], row, self.values[row], digits)


def kernel_equation(scene: Scene, one: int, other: int, value: float, digits: int = 4) -> str:
    return f"K({point_name(scene, one)}, {point_name(scene, other)}) = {number(value, digits)}"


def against_all(outcome: Outcome, item: Items) -> Floats:
    """K of one preprocessed item with each of the scene's."""
    with np.errstate(over="ignore", invalid="ignore"):
        return outcome.scene_kernel.matrix(item, inputs(outcome.preprocessed.scene))[0]


def compare(outcome: Outcome, rows: Ints) -> KernelComparison:
    return KernelComparison(
        outcome.scene, rows, against_all(outcome, inputs(outcome.preprocessed.scene)[rows[:1]])
    )


def selected_ids(document: Document, most: int) -> tuple[int, ...]:
    """Those of the selected pair, or else of the first selected items."""
    return tuple(document.selected_pair or document.selection[:most].tolist())
