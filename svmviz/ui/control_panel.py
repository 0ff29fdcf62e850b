"""Widgets for controls that are given as data, in lines that wrap."""

import html
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPushButton, QSizePolicy, QToolButton, QWidget

from svmviz.errors import InputError
from svmviz.live.document import Document
from svmviz.scene.setting_controls import SliderScale
from svmviz.ui import widgets
from svmviz.ui.icons import material_icon
from svmviz.ui.layouts import hbox, set_layout
from svmviz.ui.style import mixed
from svmviz.ui.widgets import RIGHT, ElidedLabel, Label, describe, named, without_mnemonics
from svmviz.views.controls import Button, Check, Choice, Control, Note, Number, Slider, TableRow, TextBox
from svmviz.views.settings import SettingsControls

_GAP, _LABEL_GAP, _LINE_GAP, _HEADING_GAP = 10, 6, 5, 5  # pixels
_REMOVE_WIDTH = 18  # of a row's button; a row with none leaves that room


class _Field:
    """The widget of one control. `control` is replaced whenever the control changes."""

    control: Any
    widget: Any
    shows_title = False

    def __init__(self, panel: "ControlPanel", control: Control) -> None:
        self.panel, self.control = panel, control
        self.label = (
            Label(tone="heading" * control.bold) if control.labelled and not self.shows_title else None
        )
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def show(self) -> None:
        raise NotImplementedError

    def call(self, function: str, *arguments: object) -> None:
        try:
            getattr(self.control, function)(*arguments)
        except InputError as error:
            self.panel.document.refused.emit(str(error))
        self.panel.refresh(force=self)

    def make_slider(self, name: str, title: str, scale: SliderScale) -> widgets.Slider:
        slider = named(
            widgets.Slider(title, self.control.explanation, scale.low, scale.high, scale.log), name
        )
        slider.swept.connect(lambda value: self.call("slide" if self.control.slide else "set", value))
        slider.sliderReleased.connect(self.panel.document.end_gesture)
        slider.setMinimumWidth(90)
        return slider


class _ButtonField(_Field):
    shows_title = True

    def build(self) -> None:
        self.widget = named(QToolButton() if self.control.icon else QPushButton(), self.control.name)
        self.widget.clicked.connect(lambda: self.call("run"))

    def show(self) -> None:
        self.widget.setText(without_mnemonics(self.control.title))
        self.widget.setAutoRepeat(self.control.repeats)
        if self.control.icon:
            self.widget.ensurePolished()
            style = self.panel.document.style
            off = mixed(style.theme.panel, style.theme.foreground, 0.3)
            self.widget.setIcon(material_icon(self.control.icon, style.theme.foreground, off))
            self.widget.setIconSize(QSize(20, 20) * max(1, self.widget.font().pixelSize() / 13))


class _CheckField(_Field):
    shows_title = True

    def build(self) -> None:
        self.widget = named(QCheckBox(), self.control.name)
        self.widget.toggled.connect(lambda checked: self.call("set", checked))

    def show(self) -> None:
        self.widget.setText(without_mnemonics(self.control.title))
        with QSignalBlocker(self.widget):
            self.widget.setChecked(self.control.value)


class _ListField(_Field):
    def build(self) -> None:
        self.widget = named(widgets.Choice(self.control.title), self.control.name)
        self.widget.currentIndexChanged.connect(
            lambda index: self.call("set", list(self.control.options)[index])
        )

    def show(self) -> None:
        options = self.control.options
        titles = [option.title for option in options.values()]
        self.widget.setMinimumContentsLength(
            6 if self.control.grows else min(max(map(len, titles), default=0), 20) - 2
        )
        self.widget.list_options(
            list(options.values()), [*options, self.control.value].index(self.control.value)
        )


class _ButtonsField(_Field):
    def build(self) -> None:
        self.widget = set_layout(named(QWidget(), self.control.name), hbox(spacing=2))
        self._buttons: dict[str, QToolButton] = {}

    def show(self) -> None:
        for value in self._buttons.keys() - self.control.options.keys():
            self._buttons[value].hide()
        for index, (value, option) in enumerate(self.control.options.items()):
            if value not in self._buttons:
                self._buttons[value] = named(QToolButton(), f"{self.control.name}_{value}")
                self._buttons[value].setCheckable(True)
                self._buttons[value].setProperty("tone", "tab")
                self._buttons[value].clicked.connect(lambda _, chosen=value: self.call("set", chosen))
                self.widget.layout().insertWidget(index, self._buttons[value])
            button = self._buttons[value]
            button.setText(without_mnemonics(option.title))
            describe(button, option.title, option.refusal or option.explanation)
            button.setEnabled(not option.refusal)
            button.setChecked(value == self.control.value)
            button.show()


class _NumberField(_Field):
    def build(self) -> None:
        control = self.control
        self._box = named(
            widgets.NumberBox(control.title, control.explanation, tuple(control.words)), control.name
        )
        self._box.entered.connect(lambda value: self.call("set", value))
        self._box.returnPressed.connect(self.panel.number_entered)
        self._box.refused.connect(self.panel.document.refused)
        self.widget, self._slider = self._box, None
        if scale := control.slider:
            self._slider = self.make_slider(f"{control.name}_slider", f"{control.title} slider", scale)
            self.widget = set_layout(QWidget(), hbox((self._slider, 1), self._box))

    def show(self) -> None:
        self._box.show_value(self.control.value)
        if self._slider and not isinstance(self.control.value, str):
            self._slider.show_value(self.control.value, self.control.slider)


class _SliderField(_Field):
    def build(self) -> None:
        self.widget = self.make_slider(self.control.name, self.control.title, self.control.slider)

    def show(self) -> None:
        self.widget.show_value(self.control.value, self.control.slider)


class _TextField(_Field):
    _selection: tuple[int, int] | None = None

    def build(self) -> None:
        self.widget = named(QLineEdit(), self.control.name)
        (self.widget.textEdited if self.control.each_key else self.widget.editingFinished).connect(
            self._enter
        )

        self.widget.returnPressed.connect(self._submit)

    def _submit(self) -> None:
        if self.control.submit:
            self._enter()
            self.call("submit")

    def _enter(self, *_: object) -> None:
        if self.widget.text() != self.control.value:
            self.call("set", self.widget.text())

    def show(self) -> None:
        """A text that was refused stays in the box, so that the user can mend it."""
        self.widget.setPlaceholderText(self.control.placeholder)
        self.widget.setMinimumWidth(self.widget.fontMetrics().averageCharWidth() * self.control.width + 12)
        if self.widget.property("shown") != self.control.value:
            self.widget.setProperty("shown", self.control.value)
            if self.widget.text() != self.control.value:
                self.widget.setText(self.control.value)
                self.widget.setCursorPosition(0)
        if self._selection != self.control.selection:
            self._selection = self.control.selection
            if self._selection:
                self.widget.show()
                self.widget.setFocus()
                self.widget.setSelection(self._selection[0], self._selection[1] - self._selection[0])


class _NoteField(_Field):
    shows_title = True

    def build(self) -> None:
        self.widget = named(Label(wrap=self.control.grows), self.control.name)

    def show(self) -> None:
        text, theme = self.control.title, self.panel.document.style.theme
        if marked := self.control.marked:
            before, wrong, after = map(
                html.escape, (text[: marked[0]], text[slice(*marked)], text[marked[1] :])
            )
            mark = f'<b style="background:{theme.warning}; color:{theme.background}">{wrong}</b>'
            text = f'<tt style="white-space:pre">{before}{mark}{after}</tt>'
        self.widget.setTextFormat(Qt.TextFormat.RichText if marked else Qt.TextFormat.PlainText)
        self.widget.setText(text)
        widgets.set_tone(self.widget, self.control.tone)


class _RowField(_Field):
    shows_title = True
    _colour = ""

    def build(self) -> None:
        control = self.control
        self._title = ElidedLabel(tone=control.tone)
        self._cells: dict[str, Label] = {}
        self._remove = named(QToolButton(autoRaise=True), f"remove_{control.name}")
        self._remove.setFixedSize(_REMOVE_WIDTH, _REMOVE_WIDTH)
        self._remove.clicked.connect(lambda: self.call("remove"))
        self._line = hbox((self._title, 1), self._remove, spacing=2)
        margins = 0, 0, 0 if control.remove else _REMOVE_WIDTH + 2, 0
        self.widget = set_layout(named(QWidget(), control.name), self._line, margins)
        self._remove.setVisible(control.remove is not None)
        describe(self._remove, f"Remove {control.title}")

    def show(self) -> None:
        control = self.control
        self._title.setText(control.title)
        if control.colour != self._colour:
            self._colour = control.colour
            self._title.setStyleSheet(f"color: {control.colour}")
            self._remove.setIcon(material_icon("close", control.colour, control.colour))
        for name in control.cells:
            if name not in self._cells:
                self._cells[name] = named(Label(tone=control.tone, align=RIGHT), name)
                self._line.insertWidget(len(self._cells), self._cells[name])
        for name, cell in self._cells.items():
            cell.ensurePolished()
            cell.setFixedWidth(cell.fontMetrics().horizontalAdvance(" 88.8%"))
            cell.setText(control.cells.get(name, ""))
            cell.setVisible(name in control.cells)


_FIELDS: dict[type[Control], type[_Field]] = {
    Button: _ButtonField,
    Check: _CheckField,
    Choice: _ListField,
    Number: _NumberField,
    Slider: _SliderField,
    TextBox: _TextField,
    Note: _NoteField,
    TableRow: _RowField,
}


def _looks(control: Control) -> dict[str, object]:
    return {name: value for name, value in vars(control).items() if not callable(value)}


class ControlPanel(QWidget):
    """Call `refresh` whenever `controls()` may have changed. A widget is kept while its control's name is."""

    number_entered = Signal()  # the user has pressed Enter in a number's box

    def __init__(self, document: Document, controls: Callable[[], Sequence[Control]]) -> None:
        super().__init__()
        self.document, self._controls = document, controls
        self._fields: dict[tuple[str, type[_Field], bool], _Field] = {}
        self._shown: list[_Field] = []
        self._style: object = None
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        document.style_changed.connect(self.refresh)

    @property
    def is_empty(self) -> bool:
        return not self._shown

    def refresh(self, force: _Field | None = None) -> None:
        """`force` shows that field's control again, although it has not changed."""
        shown, changed, restyled = [], False, self._style != self.document.style
        for control in self._controls():
            kind = (
                _ButtonsField if isinstance(control, Choice) and control.buttons else _FIELDS[type(control)]
            )
            key = control.name, kind, bool(getattr(control, "slider", None))
            is_new = key not in self._fields
            field = self._fields[key] = self._fields.get(key) or kind(self, control)
            before, field.control = field.control, control
            if is_new or restyled or field is force or _looks(before) != _looks(control):
                self._show(field)
                changed = True
            shown.append(field)
        self._style = self.document.style
        if shown != self._shown:
            for field in self._fields.values():
                for widget in filter(None, (field.label, field.widget)):
                    widget.setVisible(field in shown)
            self._shown, changed = shown, True
            stops = [each for field in shown for each in (field.widget, *field.widget.findChildren(QWidget))]
            stops = [
                each for each in stops if each.focusPolicy().value & 1 and each.window() is self.window()
            ]
            for first, second in pairwise(stops):
                self.setTabOrder(first, second)
        if changed:
            self._lay_out()

    def _show(self, field: _Field) -> None:
        control = field.control
        for widget in filter(None, (field.label, field.widget)):
            if widget.parent() is not self:
                widget.setParent(self)
            widget.setEnabled(control.enabled)
            describe(widget, control.title, control.explanation)
        if field.label:
            field.label.setText(control.title)
        field.show()

    def _lay_out(self) -> None:
        """The labels that start lines are equally wide, as in a form."""
        starting = [field.label for field in self._shown if field.label and field.control.new_line]
        label_width = max((label.sizeHint().width() for label in starting), default=0)
        lines: list[list[tuple[_Field, int, int]]] = []
        used = 0
        for field in self._shown:
            indent = (
                (label_width if field.label in starting else field.label.sizeHint().width()) + _LABEL_GAP
                if field.label
                else 0
            )
            widget = field.widget
            natural = widget.minimumWidth() if isinstance(field, _TextField) else widget.sizeHint().width()
            if field.control.new_line and isinstance(field, _ButtonsField) and not field.label:
                natural = max(natural, label_width + _LABEL_GAP - _GAP)  # it stands in for a label
            width = min(natural, self.width() - indent)
            if not lines or field.control.new_line or used + indent + width > self.width():
                lines.append([])
                used = 0
            lines[-1].append((field, indent, width))
            used += indent + width + _GAP
        top = 0
        for line in lines:
            top += _HEADING_GAP * (top > 0 and line[0][0].control.bold and line[0][0].control.new_line)
            top += self._place_line(line, top) + _LINE_GAP
        self.setFixedHeight(max(0, top - _LINE_GAP))

    def _place_line(self, line: list[tuple[_Field, int, int]], top: int) -> int:
        """Returns its height."""
        spare = self.width() + _GAP - sum(indent + width + _GAP for _, indent, width in line)
        extra = spare // max(1, sum(field.control.grows for field, _, _ in line))
        widths = [width + extra * field.control.grows for field, _, width in line]
        heights = [
            field.widget.heightForWidth(width)
            if field.widget.hasHeightForWidth()
            else field.widget.sizeHint().height()
            for (field, _, _), width in zip(line, widths, strict=True)
        ]
        left, tallest = 0, max(heights)
        for (field, indent, _), width, height in zip(line, widths, heights, strict=True):
            if field.label:
                field.label.setGeometry(left, top, indent, tallest)
            field.widget.setGeometry(left + indent, top + (tallest - height) // 2, width, height)
            left += indent + width + _GAP
        return tallest

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._lay_out()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.FontChange):
            self._lay_out()
        return super().event(event)


class SettingsPanel(ControlPanel):
    """The widgets of the model's settings."""

    def __init__(self, document: Document, settings: SettingsControls | None = None) -> None:
        self.settings = settings or SettingsControls(document)
        super().__init__(document, self.settings.controls)
        self.settings.changed.connect(self.refresh)
        self.refresh()
