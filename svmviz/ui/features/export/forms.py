"""The dialogs that set up a picture and an animation, each beside a preview."""

import math
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QRectF, QSignalBlocker, QSize, QSizeF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QSpinBox,
    QWidget,
)

from svmviz.engine.selection.plan import TRAIN_SIZE, variables
from svmviz.errors import InputError
from svmviz.figure.model_captions import settings_caption
from svmviz.live.jobs import LatestJob
from svmviz.report.sweep_captions import symbol
from svmviz.scene.setting_controls import SLIDERS
from svmviz.ui.features.export.snapshot import Snapshot, Subject
from svmviz.ui.host import Host
from svmviz.ui.picture import formats
from svmviz.ui.picture.page_setup import PageSetup
from svmviz.ui.preferences import preferences
from svmviz.ui.style import THEMES, Style
from svmviz.ui.widgets import Label, NumberBox, describe, named
from svmviz.views.registry import view_named
from svmviz.views.tune.variables import three_values, values_between, with_value
from svmviz.views.view import View

W = TypeVar("W", bound=QWidget)

SMALLEST = 100  # pixels on a side
TYPE_SIZES = {"normal": 1.0, "large": 1.3, "lecture hall": 1.6}


def canvas_size(host: Host, area: float) -> tuple[int, int]:
    """Of that many pixels, in the shape that the canvas has with no view beside it."""
    width, height = host.canvas.geometry().right() + 1, host.canvas.height()
    factor = math.sqrt(area / (width * height))
    return round(factor * width), round(factor * height)


def open_view(host: Host, name: str) -> View[Any]:
    """A lesson that opens or moves on closes views, also while a form waits for one."""
    if view := host.workspace.find(name):
        return view
    raise InputError(f"The view “{view_named(name).title}” has been closed.")


def view_subject(view: View[Any]) -> Subject:
    picture = view.picture()
    return lambda page_setup, _: partial(page_setup.paint_drawing, drawing=picture)


class Thumbnail(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setAccessibleName("Preview")
        self.setMinimumSize(400, 280)

    def paintEvent(self, event: QPaintEvent) -> None:
        size = QSizeF(self.image.size()).scaled(
            QSizeF(self.size() - QSize(2, 2)), Qt.AspectRatioMode.KeepAspectRatio
        )
        box = QRectF(0, 0, size.width(), size.height())
        box.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(box.adjusted(-1, -1, 1, 1), QColor(self.palette().mid().color()))
            painter.drawImage(box, self.image)


class Form(QDialog):
    """The size, theme and type of a picture, under the rows that a subclass adds."""

    def __init__(self, host: Host, name: str, canvas: Subject) -> None:
        """The choices are remembered under `name`."""
        super().__init__(host)
        self._host, self._name, self._canvas = host, name, canvas
        self._remembered: dict[str, QWidget] = {}
        self._form = QFormLayout()
        self._form.setSpacing(8)
        self._thumbnail = named(Thumbnail(), "export_preview")
        self._message = named(Label(tone="warning", wrap=True), "export_message")
        self._latest = LatestJob(host.document.jobs, self, self._message.setText, queue="previews")
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)
        self._save = named(
            self.buttons.addButton("Save…", QDialogButtonBox.ButtonRole.AcceptRole), "export_save"
        )
        self._save.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.accepted.connect(self._remember)
        self.finished.connect(lambda: self._latest.cancel())
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(16)
        grid.addLayout(self._form, 0, 0)
        grid.addWidget(self._thumbnail, 0, 1, 1, 2)
        grid.addWidget(self._message, 1, 0, 1, 2)
        grid.addWidget(self.buttons, 1, 2)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(0, 1)
        self.resize(860, 460)

    @property
    def page_setup(self) -> PageSetup:
        style = Style(THEMES[self._theme.currentText()], TYPE_SIZES[self._type.currentText()])
        return PageSetup((self._width.value(), self._height.value()), style, self._host.document.concealed)

    def subject(self) -> Subject:
        """Raises InputError if there is nothing to draw."""
        return self._canvas

    def _remember(self) -> None:
        """A control's user property is the value that the user edits."""
        stored = preferences()
        for name, widget in self._remembered.items():
            stored.setValue(f"{self._name}/{name}", widget.metaObject().userProperty().read(widget))

    def _recall(self) -> None:
        stored, size = preferences(), self._preset.currentText()
        for name, widget in self._remembered.items():
            if (value := stored.value(f"{self._name}/{name}")) is not None:
                widget.metaObject().userProperty().write(widget, value)
        self._take_preset(str(stored.value(f"{self._name}/size", size)))

    def _row(self, name: str, title: str, explanation: str, widget: W, remembered: bool = True) -> W:
        if remembered:
            self._remembered[name] = widget
        describe(named(widget, f"export_{name}"), title, explanation)
        self._form.addRow(Label(title), widget)
        if self._form.rowCount() == 1:  # or the buttons, which were made first, would have the keyboard
            widget.setFocus()
        return widget

    def _combo(self, name: str, title: str, explanation: str, options: list[str]) -> QComboBox:
        box = self._row(name, title, explanation, QComboBox())
        box.addItems(options)
        return box

    def _add_appearance(self, sizes: dict[str, tuple[int, int]], largest: int) -> None:
        self._sizes = sizes
        self._preset = self._combo(
            "size", "Size", "A usual size; any other can be typed below", [*sizes, "other"]
        )
        self._width, self._height = (
            self._row(
                side.lower(), side, "In pixels", QSpinBox(minimum=SMALLEST, maximum=largest, suffix=" px")
            )
            for side in ("Width", "Height")
        )
        self._theme = self._combo("theme", "Theme", "Dark on white, or light on dark", list(THEMES))
        self._type = self._combo("type", "Text size", "The size of text, lines and markers", list(TYPE_SIZES))
        style = self._host.document.style
        self._theme.setCurrentText(style.theme.name)
        self._type.setCurrentText(min(TYPE_SIZES, key=lambda name: abs(TYPE_SIZES[name] - style.scale)))
        self._recall()
        self._preset.currentTextChanged.connect(self._take_preset)
        for signal in (
            self._width.valueChanged,
            self._height.valueChanged,
            self._theme.currentTextChanged,
            self._type.currentTextChanged,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def _take_preset(self, name: str) -> None:
        for box, side in zip((self._width, self._height), self._sizes.get(name, ()), strict=False):
            box.setValue(side)

    def _refresh(self) -> None:
        page_setup = self.page_setup
        with QSignalBlocker(self._preset):
            self._preset.setCurrentText(
                next((name for name, size in self._sizes.items() if size == page_setup.size), "other")
            )
        # The preview has the same layout, at a lower resolution.
        small = (
            replace(page_setup, size=(round(page_setup.rect.width()), round(page_setup.rect.height())))
            if page_setup.zoom > 1
            else page_setup
        )
        try:
            subject = self.subject()
        except InputError as error:
            self._latest.cancel()
            self._show(QImage(), str(error))
        else:
            self._latest.submit(
                partial(subject, small), lambda paint: self._show(formats.raster(paint, small))
            )

    def _show(self, image: QImage, obstacle: str = "") -> None:
        self._message.setText(obstacle)
        self._save.setEnabled(not obstacle)
        self._thumbnail.image = image
        self._thumbnail.update()


class PictureForm(Form):
    def __init__(self, host: Host, canvas: Subject, view: str = "") -> None:
        """It offers the canvas and each open view, and starts with the view of this name."""
        super().__init__(host, "picture", canvas)
        self._retry = QTimer(self, singleShot=True, interval=200)
        self._retry.timeout.connect(self._refresh)
        self.finished.connect(self._retry.stop)
        explanation = "The canvas, or one of the open views"
        self._view = self._row("view", "View", explanation, QComboBox(), remembered=False)
        self._view.addItem("Canvas", "")
        for each in host.workspace.views.values():
            self._view.addItem(each.title, each.name)
        self._view.setCurrentIndex(max(0, self._view.findData(view)))
        self._view.currentIndexChanged.connect(self._refresh)
        explanation = "PNG is made of pixels. SVG and PDF stay sharp at any size."
        self._format = self._combo("format", "Format", explanation, ["PNG", "SVG", "PDF"])
        explanation = "Write the kernel, C and the other settings under the picture"
        self._caption = self._row("caption", "Caption", explanation, QCheckBox("The settings"))
        sizes = {
            "slide, 16:9": (1920, 1080),
            "like the canvas": canvas_size(host, 2e6),
            "slide, 4:3": (1600, 1200),
            "square": (1400, 1400),
            "poster, 16:9": (3840, 2160),
        }
        self._add_appearance(sizes, 10_000)
        self._caption.toggled.connect(self._refresh)

    @property
    def view(self) -> str:
        """The name of the chosen view; empty for the canvas."""
        return str(self._view.currentData())

    @property
    def page_setup(self) -> PageSetup:
        view = self._host.workspace.find(self.view)
        caption = settings_caption(self._host.document.scene, view.varied if view else ())
        return replace(super().page_setup, caption=caption if self._caption.isChecked() else "")

    def subject(self) -> Subject:
        if not self.view:
            return self._canvas
        view = open_view(self._host, self.view)
        if not view.active:  # behind another's tab, where it does no work
            self._host.workspace.open(view.name)
        if view.busy:
            self._retry.start()
            raise InputError("Waiting for this view to finish computing…")
        return view_subject(view)

    @property
    def suffix(self) -> str:
        return f".{self._format.currentText().lower()}"


class AnimationForm(Form):
    def __init__(self, host: Host, snapshot: Snapshot) -> None:
        super().__init__(host, "animation", snapshot.drawing)
        self._scene, self._range = snapshot.scene, [0.0, 0.0]
        with_ends = (TRAIN_SIZE, *SLIDERS)
        names = [name for name in variables(self._scene.settings) if name in with_ends]
        self._names = sorted(names, key=lambda name: name != "C")
        titles = ("training rows" if name == TRAIN_SIZE else symbol(name) for name in self._names)
        subjects = [*(f"a sweep of {title}" for title in titles), "the solver's run"]
        self._subject = self._combo("subject", "Show", "What changes from frame to frame", subjects)
        self._ends = [
            self._row(title.lower(), title, f"The value in the {which} frame", NumberBox(title), False)
            for title, which in (("From", "first"), ("To", "last"))
        ]
        for end, box in enumerate(self._ends):
            box.entered.connect(partial(self._set_end, end))
            box.refused.connect(self._message.setText)
        self.frames = self._row(
            "frames", "Frames", "Ten are shown each second", QSpinBox(minimum=2, maximum=150, value=41)
        )
        self._subject.currentTextChanged.connect(self._reset_ends)
        self._reset_ends()
        self._add_appearance(
            {
                "slide, 16:9": (1280, 720),
                "like the canvas": canvas_size(host, 5e5),
                "small, 4:3": (640, 480),
            },
            1920,
        )

    @property
    def varied(self) -> str:
        """The setting that is swept; empty for the solver's run."""
        return [*self._names, ""][self._subject.currentIndex()]

    @property
    def values(self) -> list[float]:
        """Of that setting, in each frame."""
        first, last = self._range
        return values_between(self.varied, first, last, self.frames.value()) if self.varied else []

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a number's box only enters the number, which may be refused."""
        if event.key() == Qt.Key.Key_Escape or not any(box.hasFocus() for box in self._ends):
            super().keyPressEvent(event)

    def _reset_ends(self) -> None:
        if self.varied:
            usual = three_values(self._scene, self.varied)
            self._range = [usual[0], usual[-1]]
        for box, value in zip(self._ends, self._range, strict=True):
            box.setEnabled(bool(self.varied))
            box.show_value(value)

    def _set_end(self, end: int, value: float) -> None:
        try:
            with_value(self._scene, self.varied, values_between(self.varied, value, value, 1)[0])
        except InputError as error:
            self._message.setText(str(error))
        else:
            self._range[end] = value
            self._ends[end].show_value(value)
            self._message.clear()
