"""The bar of presenter mode: the model, its controls and a few commands."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QToolBar, QToolButton, QWidget

from svmviz.ui.control_panel import SettingsPanel
from svmviz.ui.host import Host
from svmviz.ui.layouts import STRETCH, hbox, set_layout, vbox
from svmviz.ui.widgets import named
from svmviz.views.settings import SettingsControls

CONTROLS = ("model", "multiclass", "kernel", "C")
COMMANDS = ("search", "smaller_text", "larger_text", "stop_presenting")


class PresenterBar(QToolBar):
    def __init__(self, host: Host) -> None:
        super().__init__("Presenter", movable=False)
        self._document = host.document
        self._controls = SettingsPanel(host.document, SettingsControls(host.document, CONTROLS, compact=True))
        self._controls.number_entered.connect(host.canvas.setFocus)  # so that the single keys work again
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
