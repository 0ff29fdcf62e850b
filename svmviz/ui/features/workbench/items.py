"""The dock for items that are not numbers. What it shows depends on their kind."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from svmviz.engine.data.items import Kind
from svmviz.scene.structured import EXAMPLES, generated
from svmviz.ui.dock_view import DockView
from svmviz.ui.features.workbench.gallery import GalleryView
from svmviz.ui.features.workbench.strings import StringsView
from svmviz.ui.host import Host
from svmviz.ui.layouts import STRETCH, hbox
from svmviz.ui.parts import button
from svmviz.ui.widgets import Label


class ItemsView(QStackedWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._document = host.document
        self.strings, self.gallery = StringsView(host.canvas), GalleryView(host.document)
        self._examples = self._examples_page()
        for page in (self._examples, self.strings, self.gallery):
            self.addWidget(page)
        host.document.scene_changed.connect(self._show_page)
        self._show_page()

    def _examples_page(self) -> QWidget:
        tip = "Replace the points with an example of {}. Undo brings them back."
        buttons = [
            button(f"example_{kind}", kind.title(), tip.format(kind), partial(self._open, kind))
            for kind in EXAMPLES
        ]
        text = "These points are numbers. Kernels also compare items with no coordinates. Try an example:"
        page = DockView(self._document, "items", caption=Label(text, wrap=True))
        page.reason.setText("This view needs strings, graphs or images, and these points are numbers.")
        page.arrange(page.caption, hbox(*buttons, STRETCH, spacing=6), STRETCH, spacing=9)
        return page

    def _open(self, kind: Kind) -> None:
        self._document.attempt(
            partial(generated, recipe=EXAMPLES[kind]), f"example of {kind}", wholesale=True
        )

    def _show_page(self) -> None:
        pages: dict[str, QWidget] = {"numbers": self._examples, "strings": self.strings}
        self.setCurrentWidget(pages.get(self._document.scene.points.kind, self.gallery))
