"""A table as CSV, with the model's prediction beside each row."""

import csv
import io
import re
from collections.abc import Generator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from svmviz.draw.numerals import count, number
from svmviz.engine.data.items import Items, objects
from svmviz.engine.results.multiclass import Multiclass
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.selection.calibration import Calibration, calibrate
from svmviz.errors import InputError
from svmviz.files.column_names import PROBABILITY_PREFIX, SCORE_PREFIX, TEST
from svmviz.files.data import Source, rows_to_predict
from svmviz.files.data.columns import distinct_names
from svmviz.files.data.new_rows import new_items
from svmviz.files.data.scene_table import current_table, source_of
from svmviz.files.encoding import encode_csv
from svmviz.files.exports.table import escape_formula
from svmviz.scene.scene import Scene
from svmviz.scene.table import DataColumn, Dialect

_ROWS_AT_ONCE = 1000
_SEPARATORS = {";": ";", "|": "|", "\t": "\t", "\t+": "\t"}  # those that are kept; any other becomes a comma
_NUMBER = re.compile(r"\s*[+-]?[\d.,]+([eE][+-]?\d+)?\s*")


class PredictionFile(NamedTuple):
    data: bytes
    summary: str
    notes: list[str]


def predictable_rows(scene: Scene) -> dict[str, Source]:
    """The sets of rows whose predictions can be saved, by their titles: the rows to predict come first."""
    if scene.points.kind not in ("numbers", "strings"):
        raise InputError(f"Predictions are saved beside a table, and these points are {scene.points.kind}.")
    found = {}
    if new := rows_to_predict(scene):
        which = f"to predict from {new.name}" if scene.new_rows else "with no label"
        found[f"The {count(len(new), 'row')} {which}"] = new
    table = current_table(scene)
    table = replace(table, columns=tuple(column for column in table.columns if column.name != TEST))
    if table.held_out.any():
        test = table.take(np.flatnonzero(table.held_out))
        found[f"The {count(len(test), 'test row')}"] = source_of(test)
        table = replace(table, columns=(*table.columns, DataColumn(TEST, table.held_out.astype(float))))
    return found | {f"All {count(len(table), 'row')} of {table.name or 'the scene'}": source_of(table)}


def _results(scene: Scene, model: Predictor, calibration: Calibration | None, items: Items) -> dict[str, Any]:
    """The new columns by their names. With more than two classes f has a column for each."""
    decision, names = model.function(items), scene.class_names
    results = {"prediction": scene.task.predictions(scene, decision, objects(map(escape_formula, names)))}
    if isinstance(model, Multiclass):
        results |= zip(
            (SCORE_PREFIX + name for name in names), model.function.with_confidence(items).T, strict=True
        )
    else:
        results["f"] = decision
    if calibration:
        results |= zip(
            (PROBABILITY_PREFIX + name for name in names),
            calibration.predict_proba(model, items).T,
            strict=True,
        )
    return results


def _cells(column: DataColumn) -> list[str]:
    return [cell if _NUMBER.fullmatch(cell) else escape_formula(cell) for cell in column.cells()]


def _csv(source: Source, results: dict[str, Items], dialect: Dialect) -> bytes:
    own = [column.name for column in source.columns]
    added = distinct_names([*own, *results])[len(own) :]
    if any(column.named for column in source.columns):
        own = [column.name if column.named else "" for column in source.columns]
    separator = _SEPARATORS.get(dialect.separator, ",")
    mark = dialect.decimal or ("," if separator == ";" else ".")
    marked = (
        [repr(value).replace(".", mark) if isinstance(value, float) else value for value in values]
        for values in results.values()
    )
    rows = zip(*map(_cells, source.columns), *marked, strict=True)
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([map(escape_formula, [*own, *added]), *rows])
    return encode_csv(text.getvalue())


def predictions(scene: Scene, model: Predictor, source: Source) -> Generator[None, None, PredictionFile]:
    """Every row and column of the source as written. A row that the model cannot take has no prediction."""
    if model.status == "not_separable":
        raise InputError("There is no model, as the points are not separable: use a finite C.")
    found = new_items(scene, source, "No prediction for")
    rows = np.flatnonzero(found.usable.kept)
    if not len(rows):
        raise InputError(f"No row of {source.name} can be predicted. {' '.join(found.usable.notes)}")
    calibration = (yield from calibrate(model)) if model.settings.probability else None
    results: dict[str, Items] = {}
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        part = rows[start : start + _ROWS_AT_ONCE]
        for name, values in _results(scene, model, calibration, found.items[part]).items():
            if name not in results:
                results[name] = np.full(len(source), "", object)
            results[name][part] = values
        yield
    summary = f"predictions for {count(len(rows), 'row')}" + f" of {len(source):,}" * (
        len(rows) < len(source)
    )
    if scene.threshold:
        summary += f" at the threshold {number(scene.threshold)}"
    dialect = source.dialect
    if len(source.columns) == 1 and scene.table:  # which shows no separator of its own
        dialect = dialect._replace(separator=scene.table.dialect.separator)
    return PredictionFile(_csv(source, results, dialect), summary, [*found.notes, *found.usable.notes])
