"""The command search: type a few letters to reach any command, setting, example or lesson step."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from svmviz.ui.host import Host


def install(host: Host) -> None:
    def search() -> None:
        from svmviz.ui.features.command_search.popup import SearchPopup

        SearchPopup(host).show()

    tip = "Find any command, kernel, model, view, example or lesson step"
    action = host.add_command("search", "Help", "Search…", search, "/; F3", "magnify", tip=tip)
    action.setIconText("Search (/)")
    button = QToolButton(host.menuBar(), autoRaise=True)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setDefaultAction(action)
    host.menuBar().setCornerWidget(button)
