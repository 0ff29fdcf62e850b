"""The effect of C: its path, the C × γ heat map, comparisons and class weights."""

from PySide6.QtWidgets import QWidget

from svmviz.ui.features.tradeoff.baselines import BaselineCommands
from svmviz.ui.features.tradeoff.ghosts import Ghosts
from svmviz.ui.host import Host
from svmviz.ui.shell import LEFT


def install(host: Host) -> None:
    tip = "Errors, margin and objective for every C"

    @host.dock(
        "c_path", "Explore", "C path", tip, share=0.44, keys="Ctrl+P", icon="chart-bell-curve-cumulative"
    )
    def c_path() -> QWidget:
        from svmviz.ui.features.tradeoff.path_view import PathView

        return PathView(host)

    @host.dock("heat_map", "Explore", "C × γ heat map", "A grid search over C and γ or σ", share=0.48)
    def heat_map() -> QWidget:
        from svmviz.ui.features.tradeoff.heat_map import HeatMap

        return HeatMap(host)

    tip = "A small, a medium and a large C on the same points"

    @host.dock("compare", "Explore", "Compare three values of C", tip, share=0.5)
    def compare() -> QWidget:
        from svmviz.ui.features.tradeoff.compare import Compare

        return Compare(host)

    @host.dock("class_weights", "Data", "Class weights", "Give each class a C of its own", LEFT, 0.28)
    def class_weights() -> QWidget:
        from svmviz.ui.features.tradeoff.class_weights import ClassWeights

        return ClassWeights(host)

    host.docks["heat_map"].keeps_content = True
    host.toolbar.add_with_text(host.commands["c_path"])
    BaselineCommands(host)
    Ghosts(host)
    host.menus["Explore"].addSeparator()
