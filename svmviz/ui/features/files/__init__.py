"""Opening and saving: data files, pasted cells, examples, scenes, and recovery after a crash."""

from svmviz.ui.features.files.menu import FileMenu
from svmviz.ui.host import Host

ORDER = 10


def install(window: Host) -> None:
    FileMenu(window)
