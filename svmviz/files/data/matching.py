"""Find the columns of a scene's table in another file: by name or, with no header, by position."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from svmviz.draw.numerals import count
from svmviz.engine.data.columns import check_present
from svmviz.errors import InputError
from svmviz.files.data.choices import listed, short
from svmviz.files.data.names import name_key, names_label
from svmviz.files.data.source import Source
from svmviz.scene.table import Column, Table


def _has_names(columns: tuple[Column, ...]) -> bool:
    return any(column.named and column.role != "label" for column in columns)


def _by_position(source: Source, table: Table) -> list[str]:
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


def _by_name(source: Source, table: Table) -> list[str]:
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


def matched(source: Source, table: Table) -> tuple[Source, list[str]]:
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
        columns += [Column(name, np.zeros(len(source)), role="feature") for name in absent]
    check_present([column.name for column in columns], table.features, source.name, title)
    if extra := [column.name for column in columns if column.role == "feature" and column.name not in known]:
        notes.append(f"Left out {listed(extra)} of {source.name}: not in {title}.")
    return replace(source, columns=tuple(columns)), notes
