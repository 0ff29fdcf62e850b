"""The rows of another file, matched to a scene's columns, as test points or as rows to predict."""

import os
import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from svmviz.draw.numerals import count
from svmviz.engine.data.arrays import Ints
from svmviz.engine.data.columns import check_present
from svmviz.engine.data.items import Items, kind_of, objects
from svmviz.errors import InputError
from svmviz.files.choices import Choices, listed, short
from svmviz.files.column_names import name_key, names_label
from svmviz.files.data.complete_rows import RowFilter
from svmviz.files.data.features import item_names, truth_as_numbers
from svmviz.files.data.labels import category_codes, class_index, classes_of
from svmviz.files.data.reading import read
from svmviz.files.data.scene_table import class_labels, current_table, layout_of, source_of, table_of
from svmviz.files.data.selection import need_y
from svmviz.files.data.source import Progress, Source
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.scene.table import UNUSED, DataColumn, DataTable


class NoLabels(InputError):
    """A file of test points has no column of labels, or an empty one."""


@dataclass(frozen=True, eq=False)
class NewItems:
    """The inputs that a scene's model takes, from each row of a source."""

    source: Source  # under the scene's names for its columns
    items: Items
    usable: RowFilter
    categories: dict[str, tuple[str, ...]]  # the scene's words, then those that are new
    notes: list[str]


def _has_names(columns: tuple[DataColumn, ...]) -> bool:
    return any(column.named and column.role != "label" for column in columns)


def _by_position(source: Source, table: DataTable) -> list[str]:
    """The file must have all the table's columns, or all but the label, or the features alone."""
    names = [column.name for column in table.columns]
    own_label = [column for column in source.columns if column.role == "label"]
    layouts = [[name for name in names if name != table.label], list(table.features)]
    layouts = [[*layout, table.label] for layout in layouts] if own_label else [names, *layouts]
    for layout in layouts:
        if len(layout) == len(source.columns):
            return layout
    unnamed = table.name if _has_names(source.columns) else source.name
    needed = listed(sorted({*map(len, layouts)}), "or")
    raise InputError(
        f"{unnamed} has no header, so columns are matched by position, "
        f"but {source.name} has {count(len(source.columns), 'column')} where {needed} are needed."
    )


def _by_name(source: Source, table: DataTable) -> list[str]:
    """The closest spelling wins. A column that the format or its name marks as the label is the label."""
    known, names = {column.name for column in table.columns}, [column.name for column in source.columns]
    for key in (str.casefold, name_key):
        free = known - set(names)
        ours, theirs = Counter(map(key, free)), Counter(key(name) for name in names if name not in known)
        spellings = {key(name): name for name in free if ours[key(name)] == theirs[key(name)] == 1}
        names = [name if name in known else spellings.get(key(name), name) for name in names]
    others = [place for place, name in enumerate(names) if name not in known]
    labels = [
        at for at in others if source.columns[at].role in ("label", "classes") or names_label(names[at])
    ]
    if not labels and not table.name and len(others) == 1:
        labels = others  # a scene with no table does not know what its label was called
    if table.label and table.label not in names and len(labels) == 1:
        names[labels[0]] = table.label
    return names


def matched(source: Source, table: DataTable) -> tuple[Source, list[str]]:
    """The source under the table's names for its columns, and notes. It has every feature of the table."""
    title, notes = table.name or "the scene", []
    if _has_names(source.columns) and _has_names(table.columns):
        names = _by_name(source, table)
    else:
        names = _by_position(source, table)
        notes.append(f"Matched the columns of {source.name} to those of {title} by position.")
    columns = [replace(column, name=name) for column, name in zip(source.columns, names, strict=True)]
    if table.label in names and (own := source.columns[names.index(table.label)].name) != table.label:
        notes.append(f"Took “{short(own)}” in {source.name} as the label.")
    known = {column.name for column in table.columns}
    if source.is_sparse:
        absent = [name for name in sorted(known - set(names)) if re.fullmatch(r"x\d+", name)]
        columns += [DataColumn(name, np.zeros(len(source)), role="feature") for name in absent]
    check_present([column.name for column in columns], table.features, source.name, title)
    if extra := [column.name for column in columns if column.role == "feature" and column.name not in known]:
        notes.append(f"Left out {listed(extra)} of {source.name}: not in {title}.")
    return replace(source, columns=tuple(columns)), notes


def _drop_non_data(usable: RowFilter, source: Source, numeric: list[DataColumn]) -> None:
    """Filling would invent a prediction for a row of units, and for a spreadsheet's last, empty rows."""
    if len(numeric) > 1:
        has_number = np.any([~np.isnan(column.numbers) for column in numeric], axis=0)
        has_word = np.any([~column.gaps for column in numeric], axis=0) & ~has_number
        usable.drop(has_word, "text and no number")
    end = len(source)
    while end and all(column.gaps[end - 1] for column in source.columns):
        end -= 1
    usable.drop(np.arange(len(source)) >= end, "no value, at the end of the file")


def new_items(scene: Scene, source: Source, verb: str = "Skipped") -> NewItems:
    """`verb` begins the notes on rows that the model cannot take."""
    table, kind, categories = layout_of(scene), scene.points.kind, dict(scene.categories)
    usable = RowFilter(source, verb)
    if source.items is not None or kind not in ("numbers", "strings"):
        held = "a table" if source.items is None else kind_of(source.items)
        if source.items is None or held != kind:
            raise InputError(f"{source.name} holds {held}, but the points are {kind}.")
        label = replace(source.columns[0], name=table.label)
        return NewItems(replace(source, columns=(label,)), source.items, usable, categories, [])
    source, notes = matched(source, table)
    by_name = {column.name: column for column in source.columns}
    features = [by_name[name] for name in table.features]
    if kind == "strings":
        usable.need_value(features[0])
        cells = (
            features[0].texts() if features[0].word_count else objects(map(str.strip, features[0].cells()))
        )
        return NewItems(source, cells, usable, categories, notes)
    words = [column for column in features if column.name in categories]
    numeric = [truth_as_numbers(column) for column in features if column.name not in categories]
    encoded = words if scene.settings.categories == "one-hot" else []
    _drop_non_data(usable, source, numeric)
    usable.need_features(numeric, encoded, allow_gaps=scene.settings.missing == "median")
    filled = [column for column in (*numeric, *encoded) if (column.gaps & usable.kept).any()]
    if filled:
        rows = np.any([column.gaps for column in filled], axis=0) & usable.kept
        where = listed([column.name for column in filled])
        notes.append(f"Filled the gaps of {count(int(rows.sum()), 'row')} in {where}: {source.where(rows)}.")
    values = {column.name: column.numbers for column in numeric}
    for column in words:
        known = categories[column.name]
        values[column.name], categories[column.name] = category_codes(column, known)
        if unseen := categories[column.name][len(known) :]:
            notes.append(f"{short(column.name)} has {listed(unseen)}, which no training row has.")
    items = np.column_stack([values[name] for name in table.features])
    return NewItems(source, np.where(np.isinf(items), np.nan, items), usable, categories, notes)


def read_second(
    path: str | os.PathLike[str], scene: Scene, choices: Choices, progress: Progress | None = None
) -> Source:
    """Parse a file of more rows for a scene, with the names and conventions of the scene's own file."""
    return read(path, progress, replace(choices, like=layout_of(scene)))


def _test_labels(scene: Scene, label: DataColumn, found: NewItems) -> Ints:
    """A class that the scene left out of its own file is left out here too. Any other is refused."""
    labels, own = class_labels(scene, label), layout_of(scene).column(label.name)
    assert own is not None
    others = (labels < 0) & found.usable.kept
    known = classes_of(own).names
    if unknown := [name for name in np.unique(label.texts()[others]) if class_index(known, name) < 0]:
        raise InputError(
            f"{found.source.name} has the class {listed(unknown)}, "
            f"but the training rows have {listed(scene.class_names)}."
        )
    found.usable.drop(others, "another class")
    return labels


def add_test_points(scene: Scene, source: Source) -> tuple[Scene, list[str]]:
    """The scene with these rows as more test points, and notes. Rows with no label are rows to predict."""
    found, table, model_type = new_items(scene, source), layout_of(scene), scene.model_type
    source, usable, items = found.source, found.usable, found.items
    blank = DataColumn.blank(table.label, len(source))
    label = next((column for column in source.columns if column.name == table.label), blank)
    if model_type.has_labels and label.is_empty:
        name = short(table.label)
        raise NoLabels(f"{source.name} has no labels in a column “{name}”, which test points need.")
    query = need_y(usable, source, label, scene.settings.task)
    y = _test_labels(scene, label, found) if model_type.has_classes else label.numbers
    columns = scene.task.point_columns(items, y)
    columns |= {
        "weights": table_of(source).weights,
        "names": item_names(source, [table.label, *table.features]),
    }
    if "grades" in columns:  # they are not compared with those of the training file
        first = scene.points.queries.max(initial=0) + 1
        columns["queries"] = first + (classes_of(query).codes if query else np.zeros(len(source), np.int64))
    rows = np.flatnonzero(usable.kept)
    if not len(rows):
        raise InputError(f"No row of {source.name} can be a test point. {usable.notes[0]}")
    more = replace(table_of(source, rows, scene.points.next_id), held_out=np.ones(len(source), bool))
    table = (table if scene.table else current_table(scene)).joined(more)
    points = Points.of(held_out=True, **{name: part[rows] for name, part in columns.items()})
    scene = replace(scene, points=scene.points.joined(points), categories=found.categories, table=table)
    added = f"Added {count(len(rows), 'test point')} from {source.name}."
    return scene, [added, *source.notes, *found.notes, *usable.notes]


def add_rows_to_predict(scene: Scene, source: Source) -> tuple[Scene, list[str]]:
    """The scene with these as its rows to predict, in place of any earlier ones, and notes."""
    if source.items is not None:
        raise InputError(
            f"Rows to predict come from a table, and {source.name} holds {kind_of(source.items)}."
        )
    found = new_items(scene, source, "No prediction for")
    added = f"Added {count(len(source), 'row')} to predict from {source.name}."
    return replace(scene, new_rows=table_of(source)), [
        added,
        *source.notes,
        *found.notes,
        *found.usable.notes,
    ]


def _unlabelled(scene: Scene) -> Ints:
    table = scene.table
    label = table.column(table.label) if table else None
    return np.flatnonzero(label.gaps & (table.ids == UNUSED)) if table and label else np.empty(0, np.int64)


def rows_to_predict(scene: Scene) -> Source | None:
    """Those of the file that was added for it, or else the rows of the scene's table that have no label."""
    if scene.new_rows:
        return source_of(scene.new_rows)
    rows = _unlabelled(scene)
    return replace(source_of(scene.table.take(rows)), lines=rows + 1) if scene.table and len(rows) else None
