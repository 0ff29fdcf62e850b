"""The tables of a scene, to and from their form in a scene file."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from svmviz.errors import InputError
from svmviz.files.scene_schema import ColumnPart, TablePart
from svmviz.scene.scene import Scene
from svmviz.scene.table import SEPARATOR, UNUSED, DataColumn, DataTable, Dialect


def saved_tables(scene: Scene) -> dict[str, DataTable]:
    """By their fields in the file. A table that has nothing but the points, label last, is not saved."""
    tables = {"new_rows": scene.new_rows} if scene.new_rows else {}
    if table := scene.table:
        names = tuple(column.name for column in table.columns if column.role not in ("mark", "query"))
        has_more = names != (*table.features, *filter(None, [table.label])) or (table.ids == UNUSED).any()
        if has_more or table.dialect.decimal == ",":
            tables["table"] = table
    return tables


def _column_entry(column: DataColumn) -> dict[str, Any]:
    values = column.numbers.astype(object)
    values[~np.isfinite(column.numbers)] = None
    texts = column.texts() if column.written or column.word_count else None
    if texts is not None and column.codes is not None:
        values = np.where(column.codes != 0, texts, values)
    entry = {"name": column.name, "role": column.role, "named": column.named, "values": values.tolist()}
    if column.written and ((cells := column.cells()) != texts).any():
        entry["written"] = cells.tolist()
    return entry | ({"declared": sorted(column.declared)} if column.declared else {})


def table_document(table: DataTable, listing: Callable[[Iterator[Any]], Any]) -> dict[str, Any]:
    return {
        "name": table.name,
        "label": table.label,
        "features": list(table.features),
        "ids": table.ids.tolist(),
        "test": np.flatnonzero(table.held_out).tolist(),
        **({"weights": table.weights.tolist()} if (table.weights != 1).any() else {}),
        "separator": table.dialect.separator,
        "decimal": table.dialect.decimal,
        "columns": listing(map(_column_entry, table.columns)),
    }


def _column(part: ColumnPart, count: int) -> DataColumn:
    if len(part.values) != count or len(part.written) not in (0, count):
        raise InputError(f"the column {part.name!r} must have a cell for each of {count} rows")
    words = DataColumn.of_words(part.name, (cell if isinstance(cell, str) else "" for cell in part.values))
    numbers = np.array([cell if isinstance(cell, float) else np.nan for cell in part.values], float)
    written = [SEPARATOR.join(cell.replace(SEPARATOR, "") for cell in part.written)] if part.written else []
    codes = words.codes if words.word_count else None
    return DataColumn(
        part.name, numbers, codes, words.words, part.role, part.named, written, frozenset(part.declared)
    )


def assemble_table(part: TablePart | None) -> DataTable | None:
    if part is None:
        return None
    ids, count = np.array(part.ids, np.int64), len(part.ids)
    if len({column.name for column in part.columns}) < len(part.columns):
        raise InputError("two columns of a table have the same name")
    if len(np.unique(ids[ids >= 0])) < np.count_nonzero(ids >= 0):
        raise InputError("two rows of a table have the same id")
    if max(part.test, default=-1) >= count or len(part.weights) not in (0, count):
        raise InputError(f"the test rows and weights of a table must fit its {count} rows")
    columns = tuple(_column(column, count) for column in part.columns)
    held_out, weights = np.isin(np.arange(count), part.test), np.array(part.weights or [1.0] * count)
    dialect = Dialect(part.separator, part.decimal)
    return DataTable(part.name, columns, ids, held_out, weights, part.label, part.features, dialect)
