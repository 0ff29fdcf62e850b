"""The substrings that two strings share, and the prediction for a new string."""

import html
from functools import partial
from itertools import groupby

import numpy as np
from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QPainter, QTextDocument
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QSpinBox, QTextEdit, QWidget

from svmviz.draw.marks import Mark
from svmviz.draw.numerals import count, number
from svmviz.engine.data.items import objects
from svmviz.errors import InputError
from svmviz.figure.captions import item_text, point_name, shortened
from svmviz.figure.kernel_values import Comparison, NewString, compare, coverage, evaluate_string
from svmviz.figure.outcome import Outcome
from svmviz.live.job import Steps
from svmviz.scene import edits
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.dock_view import DockView, one_step
from svmviz.ui.features.workbench.columns import Column
from svmviz.ui.layouts import hbox, set_layout
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.paint.similarity import tint
from svmviz.ui.slide import layout
from svmviz.ui.slide.table import TablePart
from svmviz.ui.slide.text import Text
from svmviz.ui.style import Style, Theme
from svmviz.ui.tables import TextTable
from svmviz.ui.widgets import ElidedLabel, Label, describe, named, tip

MOST_LETTERS = 2000  # of a string that are shown
NORMALIZE = "normalize divides K(x, z) by √(K(x, x)·K(z, z))."
PROMPT = "Type a string to see its place and its prediction."


def highlighted(text: str, pieces: list[str], theme: Theme) -> str:
    """The text as HTML, with the pieces marked. The longer the piece, the stronger its colour."""
    shown, longest, spans = shortened(text, MOST_LETTERS), max(map(len, pieces), default=1), []
    lengths = coverage(text[: 2 * MOST_LETTERS], pieces)
    for length, run in groupby(zip(lengths, shown, strict=False), key=lambda pair: pair[0]):
        letters = html.escape("".join(letter for _, letter in run))
        colour = tint(theme, 0.5 * length / longest)
        spans.append(f'<span style="background:{colour}">{letters}</span>' if length else letters)
    return f'<p style="white-space:pre-wrap; font-family:monospace; font-size:large">{"".join(spans)}</p>'


def _paint_string(
    text: str, pieces: list[str], painter: QPainter, rect: QRectF, style: Style, vector: bool
) -> None:
    """The text is made smaller until it fits."""
    page = QTextDocument()
    page.setDefaultStyleSheet(f"p {{ color: {style.theme.foreground}; }}")
    page.setHtml(highlighted(text, pieces, style.theme))
    zoom = 1.2 * style.scale
    page.setTextWidth(rect.width() / zoom)
    while zoom > 0.1 and page.size().height() * zoom > rect.height():
        zoom *= 0.9
        page.setTextWidth(rect.width() / zoom)
    painter.translate(rect.topLeft())
    painter.scale(zoom, zoom)
    page.drawContents(painter)


def _equals(name: str, value: float) -> str:
    return f"{name}\N{NBSP}=\N{NBSP}{number(value, 3)}"


class StringsView(DockView):
    scrolls = True
    full_size = (900, 240)
    slide_size = (860, 440)

    def __init__(self, canvas: Canvas) -> None:
        document = canvas.document
        super().__init__(document, "strings", canvas, ElidedLabel(tone="heading"))
        self.new_string: NewString | None = None
        self._refused = False  # the kernel cannot take the typed string
        self._ids: list[int] = []  # the strings that were picked last, the newest at the end
        self._comparison: Comparison | None = None
        self._pieces: list[str] = []  # for each row of the table
        self.pickers = [named(QSpinBox(prefix="#", minimum=1), f"string_{side}") for side in ("one", "other")]
        self.texts = [QTextEdit(readOnly=True) for _ in self.pickers]
        explanation = "What the two strings share. Choose a piece to see where it lies."
        self.pieces = named(TextTable("Shared pieces", explanation, 6), "pieces")
        self.total = named(ElidedLabel(), "pieces_total")
        self.box = named(QLineEdit(placeholderText="A new string"), "new_string")
        self.prediction = named(Label(PROMPT, wrap=True), "prediction")
        self.add_buttons = [named(QPushButton(), f"add_string_{label}") for label in (0, 1)]
        self.follow(lambda outcome: compare(outcome, self._picked()), self._picked)
        self._predicting = self.add_job(self._predict, self.box.text, self._show_prediction)
        self._lay_out()
        self.box.textChanged.connect(self.refresh)
        self.box.textChanged.connect(self._predicting.refresh)
        self.pieces.selectionModel().selectionChanged.connect(self._highlight)
        document.selection_changed.connect(self._follow_selection)
        document.replaced.connect(self._ids.clear)
        document.style_changed.connect(self._highlight)
        self._follow_selection()

    def _lay_out(self) -> None:
        grid = QGridLayout()
        for index, name in enumerate(("First string", "Second string")):
            picker, text, add_button = self.pickers[index], self.texts[index], self.add_buttons[index]
            describe(picker, name, "Its number in the table. You can also click two strings on the canvas.")
            picker.setKeyboardTracking(False)
            picker.valueChanged.connect(self._pick)
            text.setAccessibleName(f"{name}, with what is shared highlighted")
            text.setMinimumSize(40, 24)
            text.setTabChangesFocus(True)
            grid.addWidget(picker, index, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(text, index, 1)
            add_button.clicked.connect(partial(self._add, index))
            add_button.setMinimumWidth(40)
        describe(self.box, "New string", PROMPT)
        grid.setColumnStretch(1, 1)
        pair, buttons = set_layout(QWidget(), grid), set_layout(QWidget(), hbox(*self.add_buttons))
        left = Column(pair, self.caption, self.work, grows=pair, letters=32)
        middle = Column(self.pieces, self.total, grows=self.pieces)
        right = Column(self.box, buttons, self.prediction, self._predicting)
        self.arrange(hbox((left, 7), (middle, 6), (right, 6), spacing=12))

    def _picked(self) -> list[int]:
        points = self.document.scene.points
        ids = points.ids[points.rows(self._ids)].tolist()
        spare = [each for each in points.ids[:3].tolist() if each not in ids]
        return [*ids, *spare, *ids, *spare][:2]

    def _follow_selection(self) -> None:
        """Two strings are picked by selecting both, or one after the other."""
        selection = list(self.document.selected_pair or self.document.selection[:2].tolist())
        if len(selection) == 2 and set(selection) != set(self._ids):
            self._ids[:] = selection
        elif len(selection) == 1 and selection[0] not in self._ids:
            self._ids[:] = [*self._ids[-1:], *selection]
        self.work.refresh()

    def _pick(self) -> None:
        self._ids[:] = self.document.scene.points.ids[
            [picker.value() - 1 for picker in self.pickers]
        ].tolist()
        self.document.select(self._ids)
        self.work.refresh()

    def refresh(self) -> None:
        scene = self.document.scene
        if scene.points.kind != "strings":
            return
        for picker, add_button, name in zip(self.pickers, self.add_buttons, scene.class_names, strict=False):
            with QSignalBlocker(picker):
                picker.setMaximum(len(scene.points))
            text = f"Add as {shortened(name, 14)}" if scene.model_type.has_classes else "Add"
            add_button.setText(text.replace("&", "&&"))
            describe(add_button, text, "Add the new string to the training items.")
            add_button.setEnabled(bool(self.box.text()) and not self._refused)
        self.add_buttons[1].setVisible(scene.model_type.has_classes)

    def _add(self, label: int) -> None:
        if self.document.attempt(
            lambda scene: edits.add(scene, objects([self.box.text()]), label), "new string"
        ):
            self.box.clear()
            self.document.select(self.document.scene.points.ids[-1:])

    def show_reason(self, reason: str) -> None:
        self.display(None)
        super().show_reason(reason)

    def display(self, comparison: Comparison | None) -> None:
        self._comparison = comparison if comparison and comparison.shared else None
        if comparison is None or comparison.shared is None:
            self._pieces = []
            self.pieces.fill((), ())
            self.total.clear()
            self.caption.clear()
            for text in self.texts:
                text.clear()
            return
        accounts, names = (
            comparison.shared.breakdowns,
            [point_name(comparison.scene, row) for row in comparison.rows],
        )
        for picker, row in zip(self.pickers, comparison.rows.tolist(), strict=True):
            with QSignalBlocker(picker):
                picker.setValue(row + 1)
        rows: list[tuple[str, ...]] = []
        self._pieces = []
        for account in accounts:
            lines = [
                (f"“{shortened(p.text, 60)}”", *map(str, (*p.counts, p.contribution))) for p in account.pieces
            ]
            if account.unlisted:
                rest = account.value - sum(piece.contribution for piece in account.pieces)
                lines.append((f"{account.unlisted:,} more", "", "", str(rest)))
            if len(accounts) > 1:
                lines.append((account.kernel, "", "total", str(account.value)))
            rows += lines
            self._pieces += [piece.text for piece in account.pieces] + [""] * (
                len(lines) - len(account.pieces)
            )
        self.pieces.fill(("Piece", *(f"in {name}" for name in names), "adds"), rows)
        totals = ", ".join(f"{account.kernel} = {account.value:,}" for account in accounts)
        self.total.setText(
            f"Total: {totals}" if any(self._pieces) else "They share no piece that this kernel counts."
        )
        how = f" with {comparison.scene.settings.kernel}"
        if comparison.squares:
            how = f" = {accounts[0].value:,}/√({comparison.squares[0]:,}·{comparison.squares[1]:,})"
        self.caption.setText(f"K({', '.join(names)}) = {number(comparison.shared.value)}{how}")
        self.caption.setToolTip(tip(NORMALIZE if comparison.squares else self.caption.text()))
        self._highlight()

    def slide_content(self) -> layout.Part:
        if (comparison := self._comparison) is None:
            raise InputError("There are no two strings to compare.")
        pieces, strings = list(filter(None, self._pieces)), []
        for row in comparison.rows:
            paint = partial(_paint_string, comparison.scene.points.items[row], pieces)
            strings += [
                Text(point_name(comparison.scene, row), bold=True),
                layout.Painted(paint, tallest=0.2),
            ]
        pair = layout.Column(*strings, Text(self.caption.text(), bold=True))
        shared = layout.Column(TablePart.of(self.pieces.model()), Text(self.total.text(), centred=True))
        return layout.Zoomed(layout.Row(pair, shared), 1.3)

    def _highlight(self) -> None:
        if self._comparison is None:
            return
        chosen = [self._pieces[index.row()] for index in self.pieces.selectionModel().selectedRows()]
        pieces = list(filter(None, chosen)) or list(filter(None, self._pieces))
        for box, row in zip(self.texts, self._comparison.rows, strict=True):
            box.setHtml(
                highlighted(self._comparison.scene.points.items[row], pieces, self.document.style.theme)
            )

    def _predict(self, outcome: Outcome) -> Steps:
        text = self.box.text()
        applies = text and outcome.scene.points.kind == "strings"
        return evaluate_string(outcome, text) if applies else one_step(lambda _: "")(outcome)

    def _show_prediction(self, result: NewString | str) -> None:
        new_string, reason = (None, result) if isinstance(result, str) else (result, "")
        self.new_string, self._refused = new_string, bool(reason)
        self.refresh()
        self.repaint_overlay()
        if new_string is None:
            self.prediction.setText(reason or PROMPT)
            return
        scene, f, nearest = new_string.outcome.scene, new_string.f, int(new_string.values.argmax())
        if new_string.predicted is None:
            verdict = "There is no model to predict with."
        elif f is None:
            verdict = f"Predicted: {shortened(scene.class_names[new_string.predicted], 30)}."
        elif scene.model_type.has_pairs:
            verdict = f"Its score is f = {number(f, 3)}."
        else:
            verdict = (
                f"Predicted: {shortened(scene.class_names[f > scene.threshold], 30)}, with {_equals('f', f)}."
            )
        if new_string.values.any():
            largest = (
                f"{_equals('K', new_string.values[nearest])} with #{nearest + 1}, {item_text(scene, nearest)}"
            )
            self.prediction.setText(f"{verdict}\nThe largest is {largest}.")
        else:
            self.prediction.setText(
                f"{verdict}\nK is 0 with all {count(len(scene.points), 'string')}, so f = b."
            )

    def paint_over(self, ctx: PaintContext) -> None:
        new_string, scale, theme = self.new_string, ctx.style.scale, ctx.theme
        if new_string is None or new_string.place is None or ctx.scene.points.kind != "strings":
            return
        rect, inset = ctx.rect, 14 * scale
        position = ctx.viewport.to_pixels(new_string.place)
        pixel = np.clip(
            position, (rect.left() + inset, rect.top() + inset), (rect.right() - inset, rect.bottom() - inset)
        )
        text = shortened(new_string.text, 24)
        if ctx.viewport.contains(position):
            ctx.marks(Mark("circle", 10 * scale, None, theme.accent, 2 * scale), position[None])
            ctx.marks(Mark("circle", 5 * scale, theme.accent, theme.background), position[None])
        else:
            away = (position - pixel) / np.hypot(*(position - pixel)) * 11 * scale
            ctx.arrows((pixel - away)[None], (pixel + away)[None], ctx.style.pen(theme.accent, 2))
            text += " (out of view)"
        aside = np.copysign(ctx.measure(text, 13, True)[0] / 2 + 17 * scale, rect.center().x() - pixel[0])
        ctx.text(text, np.add(pixel, (aside, 0)), theme.accent, 13, True, boxed=True)
