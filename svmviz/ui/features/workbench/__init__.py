"""The kernel workbench: compose kernels, inspect them, see feature space, and compare items."""

from svmviz.ui.features import late
from svmviz.ui.host import Host
from svmviz.ui.shell import LEFT

ORDER = 40


def install(window: Host) -> None:
    window.menus["Explore"].addSeparator()
    window.add_dock(
        "feature_space",
        "Explore",
        "Feature space",
        late(__name__, "space.SpaceView", window),
        LEFT,
        0.36,
        "Ctrl+F",
        tip="The space in which the boundary is flat",
    )
    window.add_dock(
        "gram",
        "Explore",
        "Gram matrix",
        late(__name__, "gram.GramView", window),
        keys="Ctrl+K",
        tip="K for every two points, and whether the kernel is valid",
    )
    window.add_dock(
        "compose",
        "Explore",
        "Compose kernels",
        late(__name__, "compose.ComposeView", window),
        tip="The rules that make new kernels, and the Gaussian step by step",
    )
    window.add_dock(
        "strings",
        "Explore",
        "Strings, graphs and images",
        late(__name__, "items.ItemsView", window),
        tip="What two items share, and where a new string lands",
    )
    for name in ("compose", "strings"):
        window.docks[name].keeps_content = True
