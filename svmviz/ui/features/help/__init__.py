"""The Help menu."""

from svmviz.ui.host import Host


def install(host: Host) -> None:
    def guide() -> None:
        from svmviz.ui.features.help.guide import Guide

        window = host.findChild(Guide) or Guide(host)
        window.show()
        window.activateWindow()

    def shortcuts() -> None:
        from svmviz.ui.features.help.dialogs import Shortcuts

        Shortcuts(host).open()

    def about() -> None:
        from svmviz.ui.features.help.dialogs import about

        about(host).open()

    host.add_command("guide", "Help", "User guide", guide, "F1")
    host.add_command("shortcuts", "Help", "Shortcuts", shortcuts, "?")
    host.add_command("about", "Help", "About svmviz", about)
