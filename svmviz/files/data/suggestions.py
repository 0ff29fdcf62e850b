"""A preview of how a file would be read, for the import dialog."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmviz.files.choices import Ambiguous, Choices
from svmviz.files.data.roles import label_candidates
from svmviz.files.data.selection import Selection, select
from svmviz.files.data.source import Source
from svmviz.tasks.base import task_named


@dataclass(frozen=True)
class ImportPreview:
    """Columns go by their names, which are distinct."""

    label: str
    task: str
    features: tuple[str, ...]  # those in use
    label_candidates: tuple[str, ...]  # the label in use, then the other columns that hold classes
    numeric_columns: tuple[str, ...]  # all that could be features beside this label
    classes: dict[str, int]  # complete rows in each, in sorted order; empty unless the task is to classify
    question: Ambiguous | None  # what the file left open; the rest assumes its first option
    encoding_guessed: bool
    gap_count: int  # of the rows that are kept only if gaps are filled
    is_table: bool  # the items are rows of numbers and codes

    @property
    def can_project(self) -> bool:
        return self.is_table and len(self.features) > 2

    @property
    def has_choice(self) -> bool:
        """False when there is one natural way to open the file, so that no dialog is needed."""
        on_canvas = task_named(self.task).plane_inputs
        columns, labels = self.numeric_columns, self.label_candidates
        if len(self.classes) == 2:  # then row numbers are no feature, and whole coordinates no other label
            columns, labels = self.features, tuple(name for name in labels if name not in self.features)
        several = len(columns) > on_canvas or len(labels) > 1 or len(self.classes) > 2
        return several or self.encoding_guessed or self.question is not None


def _select_with_defaults(source: Source, choices: Choices) -> tuple[Selection, Ambiguous | None]:
    try:
        return select(source, choices), None
    except Ambiguous as question:
        if getattr(choices, question.field) is not None or not question.options:
            raise
        first = question.options[0]
        answer: Any = [first] if question.field == "features" else first
        return _select_with_defaults(source, replace(choices, **{question.field: answer}))[0], question


def preview(source: Source, choices: Choices | None = None) -> ImportPreview:
    selection, question = _select_with_defaults(source, choices or Choices())
    label, classes, rows = selection.label, selection.classes, selection.rows
    counts = zip(classes.names, np.bincount(classes.codes[rows]).tolist(), strict=False) if classes else ()
    return ImportPreview(
        label=label.name,
        task=selection.task,
        features=tuple(column.name for column in selection.features),
        label_candidates=tuple(column.name for column in dict.fromkeys([label, *label_candidates(source)])),
        numeric_columns=tuple(c.name for c in source.columns if c.is_numeric and c is not label),
        classes={name: count for name, count in counts if count},
        question=question,
        encoding_guessed=bool(source.guessed_encoding),
        gap_count=selection.gap_count,
        is_table=selection.is_table,
    )
