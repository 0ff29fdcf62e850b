"""Presenter mode and the Help menu."""

from svmviz.ui.features.presenter.presenter_mode import Presenter
from svmviz.ui.host import Host


def install(host: Host) -> None:
    def shortcuts() -> None:
        from svmviz.ui.features.presenter.help import Shortcuts

        Shortcuts(host).open()

    def about() -> None:
        from svmviz.ui.features.presenter.help import about

        about(host).open()

    Presenter(host)
    host.add_command("shortcuts", "Help", "Shortcuts", shortcuts, "?; F1")
    host.add_command("about", "Help", "About svmviz", about)
