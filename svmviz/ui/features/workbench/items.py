"""The dock for items that are not numbers. What it shows depends on their kind."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QStackedWidget, QWidget

from svmviz.engine.items import Kind
from svmviz.scene.structured import EXAMPLES, generated
from svmviz.ui.features.workbench.columns import Column, side_by_side
from svmviz.ui.features.workbench.gallery import GalleryView
from svmviz.ui.features.workbench.strings import StringsView
from svmviz.ui.host import Host
from svmviz.ui.widgets import Label, describe, named


class ItemsView(QStackedWidget):
    def __init__(self, window: Host) -> None:
        super().__init__()
        self._document = window.document
        self.strings, self.gallery = StringsView(window.canvas), GalleryView(window.document)
        self._invitation = self._invite()
        for page in (self._invitation, self.strings, self.gallery):
            self.addWidget(page)
        window.document.scene_changed.connect(self._turn_page)
        self._turn_page()

    def _invite(self) -> QWidget:
        buttons = QWidget()
        row = QHBoxLayout(buttons)
        row.setContentsMargins(0, 6, 0, 0)
        for kind in EXAMPLES:
            button = named(QPushButton(kind.title()), f"example_{kind}")
            describe(
                button, kind.title(), f"Replace the points with an example of {kind}. Undo brings them back."
            )
            button.clicked.connect(partial(self._open, kind))
            row.addWidget(button)
        row.addStretch()
        text = "These points are numbers. Kernels also compare items with no coordinates. Try an example:"
        page = QWidget()
        side_by_side(page, (Column(Label(text, wrap=True), buttons), 1))
        return page

    def _open(self, kind: Kind) -> None:
        self._document.attempt(
            partial(generated, recipe=EXAMPLES[kind]), f"example of {kind}", wholesale=True
        )

    def _turn_page(self) -> None:
        pages: dict[str, QWidget] = {"numbers": self._invitation, "strings": self.strings}
        self.setCurrentWidget(pages.get(self._document.scene.points.kind, self.gallery))
