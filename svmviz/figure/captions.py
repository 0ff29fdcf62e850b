"""What the points and the axes are called, and the status of a point in words."""

import math
import re

import numpy as np

from svmviz.draw.numerals import count, number, shortened
from svmviz.engine.data.items import Graph, Image
from svmviz.figure.outcome import Outcome, loss_has_margin
from svmviz.scene.preprocessed import written_inputs
from svmviz.scene.scene import Scene

_PIXEL_NAME = re.compile(r"(pixel|pix|px)[ _.]?\d+([_.x]\d+)?", re.IGNORECASE)


def point_name(scene: Scene, row: int) -> str:
    """What a point is called wherever it is shown: its own name, or else its number, as in #3."""
    return shortened(scene.points.names[row], 20) or f"#{row + 1}"


def item_text(scene: Scene, row: int) -> str:
    item = scene.points.items[row]
    if isinstance(item, str):
        return f"“{shortened(item, 60)}”"
    if isinstance(item, Graph):
        size = f"{count(len(item.labels), 'node')}, {count(len(item.edges), 'edge')}"
        return shortened(item.name, 40) or size
    if isinstance(item, Image):
        return shortened(item.name, 40) or f"{item.width} × {item.height} pixels"
    if picture := picture_of(scene, row):
        return f"{picture.width} × {picture.height} pixels"
    cells = written_inputs(scene, item[None], "gap")[0][:4]
    texts = (number(cell, 5) if isinstance(cell, float) else shortened(str(cell), 16) for cell in cells)
    return f"({', '.join(texts)}{', …' if len(item) > 4 else ''})"


def _is_on_edge(outcome: Outcome, index: int) -> bool:
    """Whether an example with no slack lies on its margin, or on the edge of the tube."""
    f = outcome.decision[outcome.example_rows[index]]  # at the point, or at the better and the worse item
    is_support = bool(outcome.free[index] or outcome.bound[index])
    return outcome.task.is_on_edge(outcome.model_type, f[0] - f[1:].sum(), is_support)


def example_status(outcome: Outcome, index: int) -> str:
    """The status in words of a point or, in ranking, of a pair."""
    task, has_model = outcome.task, outcome.model is not None
    if (
        status := task.why_not_trained(outcome.scene, index, outcome.wrong[index], has_model)
    ) or not has_model:
        return status
    if outcome.wrong[index]:
        place = task.wrong_word
    elif outcome.scene.is_multiclass or not loss_has_margin(outcome.scene):
        place = task.right_word
    else:
        violating, on_edge, satisfied = task.slack_regions
        place = (
            violating if outcome.has_slack[index] else on_edge if _is_on_edge(outcome, index) else satisfied
        )
    noun = task.support_noun
    support = f"free {noun}, " if outcome.free[index] else f"bound {noun}, " if outcome.bound[index] else ""
    return support + place


def axis_names(outcome: Outcome) -> tuple[str, str]:
    names = outcome.scene.feature_names
    if outcome.axis_titles:
        return outcome.axis_titles
    if outcome.on_plane:
        return names[0], names[1]
    if outcome.on_line:
        return names[0], "f(x)"
    if outcome.on_features:
        return axis_names(outcome.preprocessed)
    if outcome.is_curve and names:
        return "prediction f(x)", names[-1]
    if outcome.function is None:
        return "first kernel principal component", "second kernel principal component"
    return "f(x)/‖w‖, along w in feature space", "main direction across w"


def picture_of(scene: Scene, row: int) -> Image | None:
    """The largest value is black and the smallest white. None unless the columns are named as pixels."""
    names = scene.feature_names
    side = math.isqrt(len(names))
    if side < 4 or side**2 != len(names) or not all(map(_PIXEL_NAME.fullmatch, names)):
        return None
    values = np.nan_to_num(scene.points.items[row])
    greys = 255 * (1 - (values - values.min()) / (np.ptp(values) or 1.0))
    return Image(side, side, np.repeat(greys.round().astype(np.uint8), 3).tobytes())
