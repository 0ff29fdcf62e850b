"""The buttons under the numbers that show a newcomer where to begin."""

from PySide6.QtWidgets import QPushButton, QWidget

from svmviz.ui.host import Host
from svmviz.ui.layouts import hbox, set_layout, vbox
from svmviz.ui.widgets import Label, button, describe, named, rule

_MENUS = {
    "Lessons": "A course in short steps. Lesson 1 needs no knowledge of support vector machines.",
    "Examples": "Real data sets to try.",
}


class FirstSteps(QWidget):
    """They go for good once the user has changed the points, opened a view or begun a lesson."""

    def __init__(self, window: Host) -> None:
        super().__init__()
        menus = [named(QPushButton(name), f"{name.lower()}_button") for name in _MENUS]
        for each, (name, explanation) in zip(menus, _MENUS.items(), strict=True):
            describe(each, name, explanation)
            each.setMenu(window.menus[name])
        command = window.commands["worked_example"]
        worked = button("worked_button", "Worked solution", command.toolTip(), command.trigger)
        set_layout(self, vbox(rule(), Label("Start here", "heading"), hbox(*menus), worked, spacing=6))
        self._window = window
        self._points: object = window.document.scene.points
        window.document.scene_changed.connect(self._hide_once_begun)
        window.workspace.views_changed.connect(self._hide_once_begun)
        window.restriction_changed.connect(self._hide_once_begun)

    def _hide_once_begun(self) -> None:
        window = self._window
        if window.document.scene.points is not self._points or window.workspace.views or window.restriction:
            self._points = None
            self.hide()
