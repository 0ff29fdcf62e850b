"""The trade-off that C makes: its path, its heat map with γ, comparisons, test points and class weights."""

from svmviz.ui.features import late
from svmviz.ui.features.tradeoff.ghosts import Ghosts
from svmviz.ui.host import Host
from svmviz.ui.shell import LEFT

ORDER = 20


def install(window: Host) -> None:
    window.add_dock(
        "c_path",
        "Explore",
        "C path",
        late(__name__, "path_view.PathView", window),
        share=0.44,
        keys="Ctrl+P",
        icon="chart-bell-curve-cumulative",
        tip="Errors, margin and objective for every C",
    )
    window.toolbar.add_with_text(window.commands["c_path"])
    window.add_dock(
        "heat_map",
        "Explore",
        "C × γ heat map",
        late(__name__, "heat_map.HeatMap", window),
        share=0.44,
        tip="The cross-validated error for each C and γ",
    )
    window.add_dock(
        "compare",
        "Explore",
        "Compare three values of C",
        late(__name__, "compare.Compare", window),
        share=0.5,
        tip="A small, a medium and a large C on the same points",
    )
    Ghosts(window)
    window.menus["Explore"].addSeparator()
    window.add_dock(
        "test_points",
        "Data",
        "Test points",
        late(__name__, "held_out.HeldOut", window),
        LEFT,
        0.28,
        tip="Hold points out, and see the confusion matrix",
    )
    window.add_dock(
        "class_weights",
        "Data",
        "Class weights",
        late(__name__, "class_weights.ClassWeights", window),
        LEFT,
        0.28,
        tip="Give each class a C of its own",
    )
