"""The row under the C path and the heat map."""

from PySide6.QtWidgets import QAbstractButton, QHBoxLayout

from svmviz.ui.dock_view import DockView
from svmviz.ui.layouts import fill


class Footer(QHBoxLayout):
    """Buttons, the view's caption and its progress strip, which has a width only while the job runs."""

    def __init__(self, view: DockView, *buttons: QAbstractButton) -> None:
        super().__init__()
        self._caption, self._work = view.caption, view.work
        fill(self, *buttons, (view.caption, 1), view.work, spacing=8)

    def set_caption(self, text: str, scale: float) -> None:
        self._caption.setText(text.replace(" = ", "\N{NBSP}=\N{NBSP}"))
        self._caption.setMinimumHeight(round(32 * scale))
        width = round((165 if self._work.stale else 80) * scale) + 96
        self._work.setFixedWidth(width if self._work.busy else 1)
