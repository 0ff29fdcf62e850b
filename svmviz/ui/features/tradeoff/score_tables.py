"""The confusion matrix, and the table of measures for training and test points."""

from itertools import product

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from svmviz.engine.arrays import Ints
from svmviz.figure.captions import shortened
from svmviz.figure.scorecard import Scores
from svmviz.live.document import Document
from svmviz.ui.style import faded
from svmviz.ui.widgets import CENTER, RIGHT, ElidedLabel, describe, named

MAX_CLASSES = 10


def _grid(owner: QWidget, stretches: tuple[int, ...]) -> QGridLayout:
    grid = QGridLayout(owner)
    grid.setContentsMargins(0, 2, 0, 2)
    grid.setSpacing(2)
    for column, stretch in enumerate(stretches):
        grid.setColumnStretch(column, stretch)
    return grid


class Confusion(QWidget):
    """A confusion matrix. A cell is shaded by its share of its true class."""

    def __init__(self, document: Document, title: str) -> None:
        super().__init__()
        self._document, self._grid, self._title = document, _grid(self, ()), title
        self._counts: Ints | None = None
        self._true: list[ElidedLabel] = []
        self._predicted: list[ElidedLabel] = []
        self._cells: dict[tuple[int, int], ElidedLabel] = {}
        self._heading = ElidedLabel(title, "heading")
        self._grid.addWidget(self._heading, 0, 0)
        self._resize(2)

    def _resize(self, count: int) -> None:
        for old in (*self._true, *self._predicted, *self._cells.values()):
            old.setParent(None)
        self._true = [ElidedLabel(tone="muted") for _ in range(count)]
        self._predicted = [ElidedLabel(tone="muted", align=CENTER) for _ in range(count)]
        self._cells = {
            (row, column): named(ElidedLabel(align=CENTER), f"confusion_{self._title.lower()}_{row}{column}")
            for row, column in product(range(count), repeat=2)
        }
        for label in range(count):
            self._grid.addWidget(self._true[label], label + 1, 0)
            self._grid.addWidget(self._predicted[label], 0, label + 1)
        for (row, column), cell in self._cells.items():
            self._grid.addWidget(cell, row + 1, column + 1)
        self._grid.setColumnStretch(0, max(4, count))
        for index in range(1, max(self._grid.rowCount(), self._grid.columnCount())):
            self._grid.setColumnStretch(index, 5 if index <= count else 0)
            self._grid.setRowMinimumHeight(index, 0)

    def show_counts(self, counts: Ints | None, class_names: tuple[str, ...]) -> None:
        """With more than MAX_CLASSES, the cells would be too narrow to read, and the matrix is hidden."""
        self._counts = counts = counts if counts is not None and len(counts) <= MAX_CLASSES else None
        self.setVisible(counts is not None)
        if counts is None:
            return
        if len(counts) != len(self._true):
            self._resize(len(counts))
        names, is_roomy = [shortened(name, 40) for name in class_names], len(counts) == 2
        is_numbered = not is_roomy and max(map(len, names)) * len(counts) > 30  # or the headings would be cut
        describe(self._heading, self._title, "A row for each true class, a column for each predicted class.")
        for label, name in enumerate(names[: len(counts)]):
            self._grid.setRowMinimumHeight(
                label + 1, round((28 if is_roomy else 20) * self._document.style.scale)
            )
            self._true[label].setText(
                f"{label + 1}. {name}" if is_numbered else f"truly {name}" if len(counts) <= 5 else name
            )
            self._predicted[label].setText(
                f"predicted {name}" if is_roomy else f"{label + 1}" if is_numbered else name
            )
        for (row, column), cell in self._cells.items():
            cell.setText(f"{counts[row, column]:,}")
            describe(cell, f"Truly {names[row]}, predicted {names[column]}: {cell.text()}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._counts is None:
            return
        theme = self._document.style.theme
        with QPainter(self) as painter:
            for row, column in self._cells:
                count, rect = self._counts[row, column], self._grid.cellRect(row + 1, column + 1)
                strength = 0.1 + 0.3 * count / self._counts[row].sum() if count else 0.0
                painter.fillRect(rect, faded(theme.background, 1))
                painter.fillRect(rect, faded(theme.accent if row == column else theme.warning, strength))


class Measures(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._grid = _grid(self, (2, 1, 1))
        self._rows: list[list[ElidedLabel]] = []
        for column, title in enumerate(("Training", "Test"), 1):
            self._grid.addWidget(ElidedLabel(title, "heading", RIGHT), 0, column)

    def texts(self) -> dict[str, tuple[str, str]]:
        """For each measure, what is shown for the training points and for the test points."""
        return {title.text(): (one.text(), other.text()) for title, one, other in self._rows if title.text()}

    def show_scores(self, trained: Scores | None, tested: Scores | None) -> None:
        measures = trained.measures if trained else []
        self.setVisible(bool(measures))
        while len(self._rows) < len(measures):
            self._rows.append([ElidedLabel(), ElidedLabel(align=RIGHT), ElidedLabel(align=RIGHT)])
            for column, label in enumerate(self._rows[-1]):
                self._grid.addWidget(label, len(self._rows), column)
        for index, labels in enumerate(self._rows):
            texts = ["", "", ""]
            if index < len(measures):
                measure = measures[index]
                texts = [measure.title, measure.value, tested.measures[index].value if tested else "—"]
                describe(labels[0], measure.title, measure.explanation)
            for label, text in zip(labels, texts, strict=True):
                label.setText(text)
