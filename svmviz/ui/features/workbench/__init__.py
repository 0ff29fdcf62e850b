"""The kernel workbench: compose kernels, inspect them, see feature space, and compare items."""

from PySide6.QtWidgets import QWidget

from svmviz.ui.host import Host
from svmviz.ui.shell import LEFT


def install(host: Host) -> None:
    host.menus["Explore"].addSeparator()

    @host.dock(
        "feature_space",
        "Explore",
        "Feature space",
        "The space in which the boundary is flat",
        LEFT,
        0.36,
        "Ctrl+F",
    )
    def feature_space() -> QWidget:
        from svmviz.ui.features.workbench.space import SpaceView

        return SpaceView(host)

    @host.dock(
        "gram",
        "Explore",
        "Gram matrix",
        "K for every two points, and whether the kernel is valid",
        keys="Ctrl+K",
    )
    def gram() -> QWidget:
        from svmviz.ui.features.workbench.gram import GramView

        return GramView(host)

    @host.dock(
        "compose",
        "Explore",
        "Compose kernels",
        "The rules that make new kernels, and the Gaussian step by step",
    )
    def compose() -> QWidget:
        from svmviz.ui.features.workbench.compose import ComposeView

        return ComposeView(host)

    @host.dock(
        "strings",
        "Explore",
        "Strings, graphs and images",
        "What two items share, and the prediction for a new string",
    )
    def strings() -> QWidget:
        from svmviz.ui.features.workbench.items import ItemsView

        return ItemsView(host)

    host.docks["compose"].keeps_content = host.docks["strings"].keeps_content = True
