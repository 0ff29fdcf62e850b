"""The views of the Rank task: the live order, and the differences."""

from PySide6.QtWidgets import QWidget

from svmviz.ui.host import Host
from svmviz.ui.shell import LEFT


def install(host: Host) -> None:
    document = host.document
    was_ranking = False

    def follow_task() -> None:
        nonlocal was_ranking
        ranking = document.scene.model_type.has_pairs
        for name in ("ranking", "differences"):
            host.commands[name].setEnabled(ranking)
            if was_ranking and not ranking:
                host.close_dock(name)
        if ranking and not was_ranking and not host.restriction and host.docks["watch"].isHidden():
            host.open_dock("ranking")
        was_ranking = ranking

    host.menus["Explore"].addSeparator()

    @host.dock("ranking", "Explore", "Ranked list", "The order that f gives, in the Rank task", LEFT, 0.24)
    def ranking() -> QWidget:
        from svmviz.ui.features.ranking.order import Order

        return Order(host)

    @host.dock(
        "differences", "Explore", "Differences", "Ranking as the classification of differences", LEFT, 0.36
    )
    def differences() -> QWidget:
        from svmviz.ui.features.ranking.differences import Differences

        return Differences(document)

    document.scene_changed.connect(follow_task)
    follow_task()
