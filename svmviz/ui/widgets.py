"""Small widgets that the panels share. All of them show text as text, never as markup."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import (
    QGuiApplication,
    QPainter,
    QPaintEvent,
    QScreen,
    QStandardItem,
    QStandardItemModel,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QLabel,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QSlider,
    QWidget,
)

from svmviz.draw import numerals
from svmviz.errors import InputError
from svmviz.scene.setting_controls import STEPS_PER_DECADE, SliderScale
from svmviz.views.controls import Option

T = TypeVar("T", bound=QObject)
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTER = Qt.AlignmentFlag.AlignCenter


def tip(text: str) -> str:
    """A tooltip that wraps, and in which no markup takes effect."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def without_mnemonics(text: str) -> str:
    """Users' text for a button, a menu or a tab, where a single & would vanish and make a shortcut."""
    return text.replace("&", "&&")


def named(instance: T, name: str) -> T:
    """Set the object name by which tests, lessons and scripts find it, and return it."""
    instance.setObjectName(name)
    return instance


def screen_of(widget: QWidget) -> QScreen:
    """In place of `QWidget.screen`, after which PySide6 6.8 deletes the screen along with the widget."""
    centre = widget.mapToGlobal(widget.rect().center())
    return QGuiApplication.screenAt(centre) or QGuiApplication.primaryScreen()


def describe(widget: QWidget, name: str, explanation: str = "") -> None:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(explanation)
    widget.setToolTip(tip(explanation or name))


def set_tone(widget: QWidget, tone: str) -> None:
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


class Label(QLabel):
    """`tone` is heading, muted or warning."""

    def __init__(
        self, text: str = "", tone: str = "", wrap: bool = False, align: Qt.AlignmentFlag = LEFT
    ) -> None:
        super().__init__(text, alignment=align, wordWrap=wrap)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("tone", tone)


def sentence(name: str = "", tone: str = "") -> Label:
    """A label that wraps to the width that it is given."""
    label = named(Label(tone=tone, wrap=True), name)
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return label


def button(name: str, text: str, explanation: str, run: Callable[[], object]) -> QPushButton:
    result = named(QPushButton(text), name)
    describe(result, text, explanation)
    result.clicked.connect(lambda: run())
    return result


class ElidedLabel(Label):
    """One line, cut short with an ellipsis, so that a change of text does not change the layout."""

    def __init__(self, text: str = "", tone: str = "", align: Qt.AlignmentFlag = LEFT) -> None:
        super().__init__(text, tone, align=align)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class ProgressBar(QProgressBar):
    def __init__(self, busy: bool = False) -> None:
        """A `busy` bar shows no share until it is given one."""
        super().__init__(maximum=0 if busy else 1000, textVisible=False)
        self.setAccessibleName("Progress")

    def show_share(self, share: float) -> None:
        self.setUpdatesEnabled(False)  # or `setValue` paints at once all that is waiting, the canvas too
        self.setMaximum(1000)
        self.setValue(round(1000 * share))
        self.setUpdatesEnabled(True)


def rule() -> QFrame:
    line = QFrame()
    line.setProperty("tone", "rule")
    line.setFixedHeight(1)
    return line


class Choice(QComboBox):
    """A combo box of explained options. `chosen` is emitted for the user's choice, not by `offer`."""

    chosen = Signal(str)

    def __init__(self, name: str, explanation: str = "") -> None:
        super().__init__()
        describe(self, name, explanation)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self._offered: object = None
        self.currentTextChanged.connect(self.chosen)

    def offer(self, options: dict[str, str], current: str, refusals: dict[str, str] | None = None) -> None:
        """Options with their explanations. Those in `refusals` are disabled, with the reason as tooltip."""
        listed = [Option(name, text, (refusals or {}).get(name, "")) for name, text in options.items()]
        self.list_options(listed, [*options, current].index(current))

    def list_options(self, options: list[Option], current: int) -> None:
        with QSignalBlocker(self):
            if self._offered != options:
                self._offered = options
                model = self.model()
                assert isinstance(model, QStandardItemModel)
                if [self.itemText(index) for index in range(self.count())] != [
                    each.title for each in options
                ]:
                    self.clear()
                    # PySide 6.8 and 6.9 keep the wrapper of a freed item that Qt made, as in `addItems`.
                    for option in options:
                        model.appendRow(QStandardItem(option.title))
                for index, option in enumerate(options):
                    model.item(index).setEnabled(not option.refusal)
                    model.item(index).setToolTip(tip(option.refusal or option.explanation))
            if current < len(options):
                self.setCurrentIndex(current)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the column must not change the model


class NumberBox(QLineEdit):
    """Takes any typed number. `entered` gives a float, or one of `words`."""

    entered = Signal(object)
    refused = Signal(str)

    def __init__(self, name: str, explanation: str = "", words: tuple[str, ...] = ()) -> None:
        super().__init__()
        describe(self, name, explanation)
        self._name, self._words, self._shown = name, words, ""
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.editingFinished.connect(self._read)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0.000000") + 10, super().sizeHint().height())

    def show_value(self, value: float | str) -> None:
        shown = value if isinstance(value, str) else numerals.exact(value)
        if shown != self._shown or not self.isModified():
            self._shown = shown
            self.setText(shown)

    def _read(self) -> None:
        typed = self.text()
        self.setText(self._shown)  # it stays unless the value is accepted and shown
        if typed == self._shown:
            return
        try:
            word = typed.strip().lower()
            value = word if word in self._words else numerals.parse(typed, self._name)
        except InputError as error:
            self.refused.emit(str(error))
        else:
            self.entered.emit(value)


class Slider(QSlider):
    """A slider over real values, in round steps. `swept` gives the user's value, not `show_value`'s."""

    swept = Signal(float)

    def __init__(self, name: str, explanation: str, low: float, high: float, log: bool = False) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        describe(self, name, explanation)
        self._scale = SliderScale(low, high, log)
        first, last = self._scale.ends
        self.setRange(first, last)
        self.setPageStep(STEPS_PER_DECADE if log else max(1, round((last - first) / 10)))
        self.setSingleStep(4 if log else 1)
        self.valueChanged.connect(self._emit)

    def _emit(self, steps: int) -> None:
        self.swept.emit(self._scale.value(steps))

    def show_value(self, value: float, scale: SliderScale | None = None) -> None:
        """A `scale` replaces the slider's range."""
        scale = scale or self._scale
        if self.isSliderDown() or (scale == self._scale and scale.value(self.value()) == value):
            return
        self._scale = scale
        scale = self._scale.extended_to(value)
        with QSignalBlocker(self):
            self.setRange(*scale.ends)
            self.setValue(scale.position(value))
