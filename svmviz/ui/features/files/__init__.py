"""Opening and saving: data files, pasted cells, examples, scenes, and recovery after a crash."""

from svmviz.ui.features.files.menu import FileMenu
from svmviz.ui.features.files.save_controller import SaveController
from svmviz.ui.host import Host


def install(host: Host) -> None:
    FileMenu(host)
    host.suggest_path = lambda ending: SaveController.of(host).origin.suggestion(ending)
    host.input_paths = lambda: SaveController.of(host).origin.inputs


def install_quit(host: Host) -> None:
    """Separate from `install`, so that Quit comes after the exports in the File menu."""
    host.menus["File"].addSeparator()
    host.add_command("quit", "File", "Quit", SaveController.of(host).quit, "Ctrl+Q; Ctrl+W")
