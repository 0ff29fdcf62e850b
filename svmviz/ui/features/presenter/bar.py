"""The bar of presenter mode: the model, its controls and a few commands."""

from collections.abc import Collection

import shiboken6
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QSlider, QToolBar, QToolButton, QWidget

from svmviz.live.document import Document
from svmviz.ui.host import Host
from svmviz.ui.layouts import STRETCH, hbox, set_layout, vbox
from svmviz.ui.panels.controls import Controls
from svmviz.ui.widgets import Choice, NumberBox, named

CONTROLS = ("model", "multiclass", "kernel", "C")
LEFT_OUT = {"sigma", "gamma_rule", "nu_shares", "nu_equivalent"}  # they only repeat another control
COMMANDS = ("search", "smaller_text", "larger_text", "stop_presenting")
_SLIDER_WIDTHS = (70, 320)  # the least and the most, in pixels at scale 1
_GAP = 14


class _ControlLines(Controls):
    """The controls side by side, on as many lines as they need."""

    every_task = True

    def __init__(self, document: Document) -> None:
        self._cells: dict[str, QWidget] = {}
        super().__init__(document)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.show_only(CONTROLS)

    def lay_out(self) -> None:
        self._lines = vbox(spacing=4)
        self._arranged: list[list[str]] = []
        set_layout(self, self._lines)
        for name, (control, *labels) in self.rows.items():
            labels = [] if name == "model" else labels
            cell = self._cells[name] = set_layout(QWidget(self), hbox(*labels, (control, 1), spacing=6))
            self.rows[name] = [cell]
        # A toolbar would ask a wrapping label for its height at almost no width.
        self._kernel.verdict.setWordWrap(False)
        self._kernel.verdict.setMinimumWidth(1)
        for choice in self.findChildren(Choice):
            choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)

    def show_rows(self, names: Collection[str]) -> None:
        super().show_rows(set(names) - LEFT_OUT)
        self.wrap()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.wrap()

    def wrap(self) -> None:
        scale = self._document.style.scale
        for slider in self.findChildren(QSlider):
            slider.setMinimumWidth(round(_SLIDER_WIDTHS[0] * scale))
            slider.setMaximumWidth(round(_SLIDER_WIDTHS[1] * scale))
        for box in self.findChildren(NumberBox):
            box.setFixedWidth(box.fontMetrics().horizontalAdvance("0.0000") + 12)
        lines: list[list[str]] = [[]]
        used = 0
        for name in sorted(self._cells, key=lambda name: name == "expression"):
            if self._cells[name].isHidden():
                continue
            width = self.width() if name == "expression" else self._cells[name].minimumSizeHint().width()
            if used and used + width > self.width():
                lines, used = [*lines, []], 0
            lines[-1].append(name)
            used += width + _GAP
        if lines != self._arranged:
            self._arrange(lines)

    def _arrange(self, lines: list[list[str]]) -> None:
        self._arranged = lines
        while line := self._lines.takeAt(0):
            shiboken6.delete(line)
        for names in lines:
            cells = [self._cells[name] for name in names]
            stretches = [cell.minimumSizeHint().width() * bool(cell.findChild(QLineEdit)) for cell in cells]
            line = hbox(*zip(cells, stretches, strict=True), spacing=_GAP)
            line.addStretch(1)
            self._lines.addLayout(line)


class PresenterBar(QToolBar):
    def __init__(self, host: Host) -> None:
        super().__init__("Presenter", movable=False)
        self._document = host.document
        self._controls = _ControlLines(host.document)
        for box in self._controls.findChildren(NumberBox):  # so that the single keys work again
            box.returnPressed.connect(host.canvas.setFocus)
        self._buttons = buttons = [QToolButton() for _ in COMMANDS]
        for button, name in zip(buttons, COMMANDS, strict=True):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setDefaultAction(host.commands[name])
        row = hbox((self._controls, 1), vbox(hbox(*buttons, spacing=2), STRETCH))
        self.addWidget(set_layout(QWidget(), row, (4, 2, 0, 2)))
        host.addToolBar(named(self, "presenter_bar"))
        host.document.style_changed.connect(self._restyle)
        self._restyle()

    def _restyle(self) -> None:
        style = self._document.style
        self.setStyleSheet(f"QWidget {{ font-size: {style.font(13).pixelSize()}px; }}")
        for button in self._buttons:
            button.setIconSize(QSize(16, 16) * style.scale)
        self._controls.wrap()
