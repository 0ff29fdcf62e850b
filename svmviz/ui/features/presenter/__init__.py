"""The lecture hall: presenter mode, and the help that a keyboard user needs."""

from svmviz.ui.features.presenter.presenter_mode import Presenter
from svmviz.ui.host import Host

ORDER = 90


def install(window: Host) -> None:
    def shortcuts() -> None:
        from svmviz.ui.features.presenter.help import Shortcuts

        Shortcuts(window).open()

    def about() -> None:
        from svmviz.ui.features.presenter.help import about

        about(window).open()

    Presenter(window)
    window.add_command("shortcuts", "Help", "Shortcuts", shortcuts, "?; F1")
    window.add_command("about", "Help", "About svmviz", about)
