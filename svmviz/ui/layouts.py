"""Qt box layouts, built in one call."""

from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLayout, QScrollArea, QVBoxLayout, QWidget

QWIDGETSIZE_MAX = (1 << 24) - 1  # Qt's value for no limit
STRETCH = None  # as an item: empty space that grows
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None  # a tuple gives the stretch factor


def fill(box: QBoxLayout, *items: Item, spacing: int | None = None) -> QBoxLayout:
    """Append the items to the layout, and return it."""
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            box.addStretch()
        elif isinstance(part, QLayout):
            box.addLayout(part, stretch)
        else:
            box.addWidget(part, stretch)
    if spacing is not None:
        box.setSpacing(spacing)
    return box


def hbox(*items: Item, spacing: int | None = None) -> QBoxLayout:
    return fill(QHBoxLayout(), *items, spacing=spacing)


def vbox(*items: Item, spacing: int | None = None) -> QBoxLayout:
    return fill(QVBoxLayout(), *items, spacing=spacing)


def set_layout(
    widget: QWidget, layout: QLayout, margins: tuple[int, int, int, int] = (0, 0, 0, 0)
) -> QWidget:
    """Give the widget this layout, with left, top, right and bottom margins, and return the widget."""
    layout.setContentsMargins(*margins)
    widget.setLayout(layout)
    return widget


def scroller(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(content)
    return area
