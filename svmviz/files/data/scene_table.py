"""A scene as a table again, so that its columns can be chosen anew without the file."""

from dataclasses import replace

import numpy as np

from svmviz.engine.data.arrays import Ints
from svmviz.engine.data.items import objects
from svmviz.files.choices import Choices
from svmviz.files.data.columns import distinct_names, text_column
from svmviz.files.data.labels import class_index, classes_of
from svmviz.files.data.source import Source
from svmviz.scene.scene import Pairs, Scene
from svmviz.scene.table import UNUSED, DataColumn, DataTable


def table_of(source: Source, rows: Ints | None = None, first_id: int = 0) -> DataTable:
    """The source as a table, in which these rows became points with ids from `first_id`."""
    ids = np.full(len(source), UNUSED)
    if rows is not None:
        ids[rows] = first_id + np.arange(len(rows))
    held_out = np.zeros(len(source), bool) if source.held_out is None else source.held_out
    weights = np.ones(len(source)) if source.weights is None else source.weights
    return DataTable(source.name, source.columns, ids, held_out, weights, dialect=source.dialect)


def source_of(table: DataTable) -> Source:
    source = Source(table.name or "the scene", table.columns, np.arange(1, len(table) + 1), unit="row")
    return replace(source, held_out=table.held_out, weights=table.weights, dialect=table.dialect)


def has_rest_class(scene: Scene) -> bool:
    """Whether class −1 stands for all the classes of the file but class +1."""
    return scene.class_names == (f"not {scene.class_names[-1]}", scene.class_names[-1])


def class_labels(scene: Scene, column: DataColumn) -> Ints:
    """For each cell, the index of its class in the scene, or −1."""
    classes = classes_of(column)
    found = [class_index(scene.class_names, name) for name in classes.names]
    if has_rest_class(scene):
        found = [max(label, 0) for label in found]
    return np.array([*found, -1], np.int64)[classes.codes]


def layout_of(scene: Scene) -> DataTable:
    """The scene's table, or an empty one, with the label and features that the scene uses now."""
    model_type, names = scene.model_type, distinct_names(scene.feature_names)
    none = np.empty(0, np.int64)
    table = scene.table or DataTable("", (), none, none.astype(bool), none.astype(float))
    if scene.points.kind != "numbers":
        names = list(table.features or ["text"] * (scene.points.kind == "strings"))
    if model_type.has_targets:
        *names, label = names
    elif not model_type.has_labels or (table.label and table.label not in names):
        label = table.label
    else:
        label = distinct_names([*names, "grade" if model_type.has_pairs else "label"])[-1]
    known = {column.name for column in table.columns}
    wanted = [*names, *["qid"] * (model_type.has_pairs and not scene.table), label]
    added = (DataColumn.blank(name, len(table)) for name in wanted if name and name not in known)
    return replace(table, columns=(*table.columns, *added), label=label, features=tuple(names))


def _point_columns(scene: Scene, table: DataTable) -> list[DataColumn]:
    """What the points hold for some columns of the table."""
    points = scene.points
    if points.kind == "strings":
        return [DataColumn.of_words(table.features[0], points.items)]
    if points.kind != "numbers":
        return []
    columns = []
    for name, values in zip([*table.features, table.label], points.items.T, strict=False):
        if name in scene.categories:
            words = objects([*scene.categories[name], ""])
            columns.append(text_column(name, words[np.nan_to_num(values, nan=-1).astype(int)].tolist(), ""))
        else:
            columns.append(DataColumn(name, values))
    return columns


def _with_edits(column: DataColumn, rows: Ints, current: DataColumn) -> DataColumn:
    """The column with the current values in these rows. A cell that has not changed stays as written."""
    if current.word_count:
        before, now = column.texts()[rows], current.texts()
        differs = np.array(
            [old != new and class_index([old], new) < 0 for old, new in zip(before, now, strict=True)], bool
        )
    else:
        before = column.numbers[rows]
        differs = (before != current.numbers) & (np.isfinite(before) | ~current.gaps)
    return column.changed(rows[differs], current.take(np.flatnonzero(differs)))


def current_table(scene: Scene) -> DataTable:
    """The table with the edits that were made to the points. A point that was drawn has a row at the end."""
    points, table = scene.points, layout_of(scene)
    table = table.take(np.flatnonzero((table.ids == UNUSED) | np.isin(table.ids, points.ids)))
    drawn = np.setdiff1d(points.ids, table.ids)
    table = table.joined(DataTable("", (), drawn, np.zeros(len(drawn), bool), np.ones(len(drawn))))
    rows = np.flatnonzero(table.ids >= 0)
    rows = rows[np.argsort(table.ids[rows])]  # now in the order of the points
    columns = {column.name: column for column in table.columns}
    current = _point_columns(scene, table)
    if scene.model_type.has_pairs:
        current.append(DataColumn(table.label, points.grades))
        current += [DataColumn("qid", points.queries.astype(float))] * (not scene.table)
    for column in current:
        columns[column.name] = _with_edits(columns[column.name], rows, column)
    if scene.model_type.has_classes:
        differs = class_labels(scene, columns[table.label])[rows] != points.labels
        if differs.any():
            cells = text_column("", objects(scene.class_names)[points.labels[differs]].tolist(), "")
            columns[table.label] = columns[table.label].changed(rows[differs], cells)
    held_out, weights = table.held_out.copy(), table.weights.copy()
    held_out[rows], weights[rows] = points.held_out, points.weights
    return replace(table, columns=tuple(columns.values()), held_out=held_out, weights=weights)


def choices_of(scene: Scene, table: DataTable) -> Choices:
    """The choices that give this scene from its current table."""
    settings, has_two = scene.settings, scene.model_type.has_classes and not scene.is_multiclass
    return Choices(
        label=table.label or None,
        features=table.features,
        positive=scene.class_names[1] if has_two else None,
        negative=scene.class_names[0] if has_two and not has_rest_class(scene) else None,
        task=settings.task,
    )


def carried_over(old: Scene, table: DataTable, new: Scene) -> Scene:
    """`new`, which was made from the current table of `old`, with what does not depend on the columns."""
    assert new.table is not None
    new_ids = dict(zip(table.ids.tolist(), new.table.ids.tolist(), strict=True))
    pairs = np.array([new_ids[point] for point in old.pairs.ids.ravel().tolist()], np.int64).reshape(-1, 2)
    if old.points.has_names and not new.points.has_names:
        names = dict(zip(map(new_ids.get, old.points.ids.tolist()), old.points.names, strict=True))
        kept = objects(names.get(point, "") for point in new.points.ids.tolist())
        new = replace(new, points=replace(new.points, names=kept))
    has_same_axes = old.feature_names == new.feature_names
    return replace(
        new,
        pairs=Pairs(pairs[(pairs >= 0).all(axis=1)]),
        class_weights=old.class_weights if old.class_names == new.class_names else new.class_weights,
        layers=old.layers,
        ghosts=old.ghosts if has_same_axes and old.class_names == new.class_names else (),
        truth=old.truth if has_same_axes and old.class_names == new.class_names else None,
        new_rows=old.new_rows,
    )
