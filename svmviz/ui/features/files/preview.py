"""The dialog in which a data file's columns and classes are chosen, beside a picture of the result."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QWidget,
)

from svmviz.draw.numerals import count
from svmviz.engine.problems.model_type import MODEL_TYPES
from svmviz.errors import InputError
from svmviz.figure.captions import item_text, shortened
from svmviz.figure.figure import Figure
from svmviz.figure.outcome import Outcome
from svmviz.files.data.labels import holds_classes
from svmviz.files.encoding import ENCODINGS, encoding_title
from svmviz.live.jobs import LatestJob
from svmviz.scene.scene import Scene
from svmviz.tasks.base import task_of
from svmviz.ui import dialogs
from svmviz.ui.features.files.column_list import ColumnList
from svmviz.ui.features.files.import_plan import ImportPlan, cause, make_plan
from svmviz.ui.features.files.loading import NeedsChoices, OpenRequest
from svmviz.ui.host import Host
from svmviz.ui.picture.page_setup import PageSetup
from svmviz.ui.style import Style
from svmviz.ui.widgets import Label, describe, named, set_tone

MAX_CLASSES = 500  # that are listed


class PointsPreview(QWidget):
    """The points with no model. Items that are not numbers are listed."""

    def __init__(self, style: Style) -> None:
        super().__init__()
        self.plan: ImportPlan | None = None
        self._style = Style(style.theme)
        self.setAccessibleName("Preview of the points")
        self.setMinimumSize(420, 310)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._style.theme.background))
            if self.plan and self.plan.plot_scene:
                setup = PageSetup((self.width(), self.height()), self._style)
                setup.paint(painter, Figure(Outcome(self.plan.plot_scene)), vector=False)
            elif self.plan and self.plan.scene:
                self._list(painter, self.plan.scene)

    def _list(self, painter: QPainter, scene: Scene) -> None:
        labels, height = scene.points.labels, 1.4 * self.fontMetrics().height()
        lines = min(len(labels), int((self.height() - 16) / height))
        for line in range(lines):
            row = line * len(labels) // lines
            name = f"{shortened(scene.class_names[labels[row]], 16)}:  " * (scene.model_type.has_classes)
            painter.setPen(QColor(self._style.class_colour(labels[row])))
            box = QRectF(12, 8 + line * height, self.width() - 24, height)
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, name + item_text(scene, row))


class PreviewDialog(QDialog):
    parsing_chosen = Signal(str, str)  # a field of the choices and its value; the file must be read again

    def __init__(self, host: Host, request: OpenRequest, pending: NeedsChoices) -> None:
        super().__init__(host)
        self.plan = pending.plan  # the one that is shown
        self._source, self._options, self._overrides = pending.source, pending.options, request.overrides
        self._base, self._components = pending.base, pending.options.project or 2
        self._reads_file = pending.base is None and isinstance(request.what, Path)
        self._latest = LatestJob(host.document.jobs, self, self._fail, queue="previews")
        self._form = QFormLayout()
        self._form.setSpacing(8)
        self._sheet = self._box(
            "sheet", "Sheet", "The sheet of the workbook", partial(self.parsing_chosen.emit, "sheet")
        )
        self._encoding = self._box(
            "encoding",
            "Encoding",
            "Choose another if letters look wrong",
            partial(self.parsing_chosen.emit, "encoding"),
        )
        self._task = self._box("task", "Task", "What is to be learnt", self._choose_task)
        self._label = self._box("label", "Label", "The column to be predicted", self._choose_label)
        self._positive = self._box("positive", "Class", "The class that is +1", self._setter("positive"))
        self._negative = self._box("negative", "against", "The class that is −1", self._setter("negative"))
        self._features = named(ColumnList(), "open_features")
        self._features.chosen.connect(self._choose_features)
        self._form.addRow(self._features)
        self._fill_gaps = self._check(
            "fill",
            "Fill gaps",
            "Keep the rows with gaps, and fill each with its column's median or commonest word",
        )
        self._standardize = self._check(
            "standardize", "Standardise", "Give each feature mean 0 and standard deviation 1"
        )
        self._project = self._check(
            "project",
            "Project",
            "Learn from the principal components in place of the columns",
            self._components,
        )
        self._message = named(Label(wrap=True), "open_message")
        self._message.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._form.addRow(self._message)
        self._plot = named(PointsPreview(host.document.style), "open_sketch")
        self._notes = dialogs.notes_box()
        self._notes.setFixedHeight(7 * self.fontMetrics().lineSpacing() + 12)
        self._summary = named(Label(tone="muted"), "open_summary")
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)
        self._open = named(
            self._buttons.addButton(
                "Apply" if pending.base else "Open", QDialogButtonBox.ButtonRole.AcceptRole
            ),
            "open_accept",
        )
        self._open.setDefault(True)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.finished.connect(lambda: self._latest.cancel())
        self._lay_out()
        sheets = {name: name for name in self._source.sheets}
        self._fill(self._sheet, sheets, self._source.sheet)
        self._form.setRowVisible(self._sheet, len(sheets) > 1)
        encoding = request.choices.encoding or self._source.guessed_encoding
        encodings = [*ENCODINGS, encoding] if encoding else []
        self._fill(self._encoding, {name: encoding_title(name) for name in encodings}, encoding)
        self._show(self.plan)
        if pending.question:
            self._show_message(pending.question, "warning")

    def _lay_out(self) -> None:
        controls = QWidget()
        controls.setFixedWidth(28 * self.fontMetrics().horizontalAdvance("M") + 20)
        controls.setLayout(self._form)
        self._form.setContentsMargins(0, 0, 8, 0)
        grid = QGridLayout(self)
        grid.addWidget(controls, 0, 0, 2, 1)
        grid.addWidget(self._plot, 0, 1, 1, 2)
        grid.addWidget(self._notes, 1, 1, 1, 2)
        grid.addWidget(self._summary, 2, 0, 1, 2)
        grid.addWidget(self._buttons, 2, 2)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(0, 1)
        self.resize(960, 620)

    def _box(self, name: str, title: str, explanation: str, chosen: Callable[[Any], object]) -> QComboBox:
        box = named(QComboBox(), f"open_{name}")
        describe(box, title, explanation)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.activated.connect(lambda index: chosen(box.itemData(index)))
        self._form.addRow(Label(title), box)
        return box

    def _check(self, field: str, title: str, explanation: str, on: int = True) -> QCheckBox:
        box = named(QCheckBox(title), f"open_{field}")
        describe(box, title, explanation)
        box.clicked.connect(lambda checked: self._change(**{field: checked and on}))
        self._form.addRow(box)
        return box

    def _fill(self, box: QComboBox, options: Mapping[Any, str], current: object, title: str = "") -> None:
        """A row with no options is hidden."""
        texts = [shortened(text, 60) for text in options.values()]
        if [(box.itemData(at), box.itemText(at)) for at in range(box.count())] != list(
            zip(options, texts, strict=True)
        ):
            box.clear()
            for value, text in zip(options, texts, strict=True):
                box.addItem(text, value)
        box.setCurrentIndex(list(options).index(current) if current in options else 0)
        self._form.setRowVisible(box, bool(options))
        if title and isinstance(label := self._form.labelForField(box), Label):
            label.setText(title)
            box.setAccessibleName(title)

    def _setter(self, field: str) -> Callable[[Any], None]:
        return lambda value: self._change(**{field: value})

    def _choose_task(self, task: str) -> None:
        """The label stays if it can serve the new task."""
        label = next((c for c in self._source.columns if c.name == self.plan.preview.label), None)
        if not MODEL_TYPES[task].has_labels:
            self._change(task=task, label=None, positive=None, negative=None)
        elif label and (holds_classes(label) if MODEL_TYPES[task].has_classes else label.is_numeric):
            self._change(task=task, label=label.name, positive=None, negative=None)
        else:
            self._change(task=task, label=None, features=None, positive=None, negative=None)

    def _choose_label(self, name: str | None) -> None:
        if name is None:
            self._label.setCurrentIndex(self._label.findData(self.plan.preview.label))
            dialogs.choose_file(
                self, ["All files (*)"], lambda path: self.parsing_chosen.emit("labels", str(path))
            )
            return
        ranks = MODEL_TYPES[self.plan.preview.task].has_pairs and name in self.plan.preview.numeric_columns
        task = self.plan.preview.task if ranks else None
        self._change(label=name, task=task, features=None, positive=None, negative=None)

    def _choose_features(self, names: tuple[str, ...]) -> None:
        """The label is fixed too, since another guess at it would follow from other features."""
        self._change(features=names, label=self.plan.preview.label)

    def _change(self, **changes: Any) -> None:
        self._options = replace(self._options, **changes)
        source, options, overrides, base = self._source, self._options, self._overrides, self._base

        def work(_: object) -> ImportPlan:
            try:
                return make_plan(source, options, overrides, base)
            except InputError as error:
                raise InputError(cause(error)) from None

        self._open.setEnabled(False)
        self._latest.submit(work, self._show)

    def _show_message(self, text: str, tone: str) -> None:
        self._message.setText(text)
        set_tone(self._message, tone)

    def _fail(self, text: str) -> None:
        self._show_message(text, "warning")
        self._summary.clear()
        self._notes.clear()
        self._plot.plan = None
        self._plot.update()

    def _show(self, plan: ImportPlan) -> None:
        self.plan = self._plot.plan = plan
        self._plot.update()
        self._show_choices(plan)
        self._notes.setPlainText("\n".join(plan.notes))
        self._open.setEnabled(plan.scene is not None)
        self._summary.clear()
        if plan.scene is None:
            self._show_message(plan.error, "warning")
            return
        total = len(plan.scene.points)
        shown = len(plan.plot_scene.points) if plan.plot_scene else total
        self._summary.setText(count(total, "point") + (f", of which {shown:,} are shown" * (shown < total)))
        if question := plan.preview.question:
            self._show_message(f"{question.cause} Check the choice above.", "warning")
        elif plan.preview.gap_count and not plan.options.fill:
            lost = count(plan.preview.gap_count, "row")
            self._show_message(f"Gaps leave out {lost}. Fill them, or untick their columns.", "warning")
        elif plan.scene.has_own_axes or plan.options.project == 2:
            self._show_message("", "muted")
        elif MODEL_TYPES[plan.preview.task].has_targets:
            self._show_message("The canvas will show the target against the model's prediction.", "muted")
        else:
            self._show_message(
                "The canvas will place the points as the model sees them, in feature space.", "muted"
            )

    def _show_choices(self, plan: ImportPlan) -> None:
        preview, options = plan.preview, plan.options
        self._fill(
            self._task, {name: model_type.title for name, model_type in MODEL_TYPES.items()}, preview.task
        )
        labels: dict[str | None, str] = {c.name: c.name for c in self._source.columns if not c.is_empty}
        if self._reads_file:
            labels[None] = "from another file…"
        model_type = MODEL_TYPES[preview.task]
        self._fill(
            self._label,
            labels if model_type.has_labels else {},
            preview.label,
            task_of(model_type).label_title,
        )
        self._show_classes(plan)
        self._features.show_columns(self._source, preview.label, preview.features)
        self._form.setRowVisible(self._features, self._source.items is None)
        for box, is_shown, is_checked in (
            (self._fill_gaps, preview.gap_count > 0, options.fill),
            (self._standardize, preview.is_table, options.standardize),
            (self._project, preview.can_project, options.project),
        ):
            self._form.setRowVisible(box, is_shown)
            box.setChecked(bool(is_checked))
        self._fill_gaps.setText(f"Fill gaps (keeps {count(preview.gap_count, 'more row')})")
        self._project.setText(f"Project onto {count(self._components, 'principal component')}")

    def _show_classes(self, plan: ImportPlan) -> None:
        counts, positive, negative = plan.preview.classes, plan.options.positive, plan.options.negative
        listed = [*list(counts)[:MAX_CLASSES], *filter(None, [positive, negative])]
        classes: dict[str | None, str] = {
            name: f"{shortened(name, 40)}  ({counts[name]:,})" for name in listed
        }
        every = {None: f"all {len(counts):,} classes"} if len(counts) > 2 else {}
        self._fill(self._positive, every | classes, positive)
        others = {name: text for name, text in classes.items() if positive not in (None, name)}
        self._fill(self._negative, {None: "the rest", **others} if len(others) > 1 else others, negative)
