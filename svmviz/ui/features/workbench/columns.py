"""A column of widgets, of which the workbench's docks set several side by side."""

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from svmviz.ui.layouts import STRETCH, fill, set_layout


class _FixedWrapLayout(QVBoxLayout):
    def hasHeightForWidth(self) -> bool:
        """Otherwise wrapped text makes a scroll area give every plot its preferred height."""
        return False


class Column(QWidget):
    """Widgets under each other, at least `letters` characters wide. Spare height goes to `grows`."""

    def __init__(self, *widgets: QWidget, grows: QWidget | None = None, letters: int = 28) -> None:
        super().__init__()
        self._letters = letters
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        items = [(widget, int(widget is grows)) for widget in widgets]
        set_layout(self, fill(_FixedWrapLayout(), *items, *([] if grows else [STRETCH]), spacing=3))
        self._set_minimum_size()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._set_minimum_size()

    def _set_minimum_size(self) -> None:
        metrics = self.fontMetrics()
        self.setMinimumSize(self._letters * metrics.horizontalAdvance("n"), 11 * metrics.height())
