"""The points as CSV, with what the model says of each."""

import csv
import io
import re
from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.multiclass import Multiclass
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.selection.calibration import calibration_of
from svmviz.figure.outcome import Outcome
from svmviz.files.column_names import MULTICLASS_RESULTS, PROBABILITY_PREFIX, SCORE_PREFIX, TEST, WEIGHT
from svmviz.scene.preprocessed import written_inputs
from svmviz.scene.scene import Scene
from svmviz.scene.training import inputs, training_split

CsvColumn = tuple[str, list[Any]]

_NUMBER = re.compile(r"[+−-]?[0-9]+(\.[0-9]+)?")
# A spreadsheet that splits at semicolons or tabs starts a new cell there, whatever the quotes say.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[ \t\"]*[=+\-@＝＋－＠])")


def escape_formula(text: str) -> str:
    """Text that no spreadsheet takes for a formula."""
    return text.replace("−", "-") if _NUMBER.fullmatch(text) else _FORMULA_START.sub(r"\1'", text)


def _item_columns(scene: Scene) -> list[CsvColumn]:
    items, kind = inputs(scene), scene.points.kind
    if kind == "numbers":
        words = {name: tuple(map(escape_formula, own)) for name, own in scene.categories.items()}
        rows = written_inputs(replace(scene, categories=words), items, "")
        return [
            (name, [row[k] for row in rows]) for k, name in enumerate(scene.feature_names[: items.shape[1]])
        ]
    if kind == "strings":
        return [("text", list(map(escape_formula, items)))]
    return [("name", [escape_formula(item.name) for item in items])]


def _multiclass_columns(outcome: Outcome, model: Multiclass) -> list[CsvColumn]:
    """Each class's votes or f, whether α > 0 in any machine, and the prediction."""
    names = outcome.scene.class_names
    support = np.zeros(len(outcome.scene.points), int)
    support[outcome.rows] = model.support
    predictions = [escape_formula(names[label]) if label >= 0 else "" for label in outcome.predicted]
    scores = zip((SCORE_PREFIX + name for name in names), outcome.decision.T.tolist(), strict=True)
    return [*scores, *zip(MULTICLASS_RESULTS, (support.tolist(), predictions), strict=True)]


def _model_columns(scene: Scene, fit: Predictor) -> list[CsvColumn]:
    """α, ξ and f of each point. Test points have α = ξ = 0; in ranking an item sums those of its pairs."""
    rows, pairs = training_split(scene).rows, fit.examples.pairs

    def by_point(values: Floats) -> list[float]:
        owners, shares = (rows, values) if pairs is None else (rows[pairs].ravel(), np.repeat(values, 2))
        return list(np.bincount(owners, shares, len(scene.points)).tolist())

    if isinstance(fit, Multiclass):
        return _multiclass_columns(Outcome(scene, fit, rows), fit)
    decision = Outcome(scene, fit, rows).decision
    if not isinstance(fit, Fit):
        return [("f", decision.tolist())]
    alpha = [("alpha", by_point(fit.alpha))] if fit.has_support else []
    return [*alpha, ("slack", by_point(fit.slack)), ("f", decision.tolist())]


def _probability_columns(scene: Scene, fit: Predictor) -> list[CsvColumn]:
    """A row that the model leaves out for its gaps has NaN."""
    if (calibration := calibration_of(fit)) is None:
        return []
    probabilities, known = np.full((len(scene.points), scene.class_count), np.nan), scene.usable
    probabilities[known] = calibration.predict_proba(fit, inputs(scene)[known])
    return list(
        zip((PROBABILITY_PREFIX + name for name in scene.class_names), probabilities.T.tolist(), strict=True)
    )


def points_csv(scene: Scene, fit: Predictor | None) -> str:
    """A row for each point, at full precision, with the label last as readers expect."""
    points, columns = scene.points, _item_columns(scene)
    if points.has_names and points.kind in ("numbers", "strings"):
        columns.insert(0, ("name", list(map(escape_formula, points.names))))
    if (points.weights != 1).any():
        columns.append((WEIGHT, points.weights.tolist()))
    if points.held_out.any():
        columns.append((TEST, points.held_out.astype(int).tolist()))
    if fit and fit.status != "not_separable":
        columns += _model_columns(scene, fit) + _probability_columns(scene, fit)
    columns += scene.task.y_columns(scene, list(map(escape_formula, scene.class_names)))
    names, values = zip(*columns, strict=True)
    text = io.StringIO()
    csv.writer(text).writerows([map(escape_formula, names), *zip(*values, strict=True)])
    return text.getvalue()
