"""The views of the Rank task: the live order, and the differences."""

from svmviz.ui.features import late
from svmviz.ui.host import Host
from svmviz.ui.shell import LEFT

ORDER = 45


def install(window: Host) -> None:
    document = window.document
    was_ranking = False

    def follow_task() -> None:
        nonlocal was_ranking
        ranking = document.scene.model_type.has_pairs
        for name in ("ranking", "differences"):
            window.commands[name].setEnabled(ranking)
            if was_ranking and not ranking:
                window.close_dock(name)
        if ranking and not was_ranking and not window.restriction and window.docks["watch"].isHidden():
            window.open_dock("ranking")
        was_ranking = ranking

    window.menus["Explore"].addSeparator()
    window.add_dock(
        "ranking",
        "Explore",
        "Ranked list",
        late(__name__, "order.Order", window),
        LEFT,
        0.24,
        tip="The order that f gives, in the Rank task",
    )
    window.add_dock(
        "differences",
        "Explore",
        "Differences",
        late(__name__, "differences.Differences", document),
        LEFT,
        0.36,
        tip="Ranking as the classification of differences",
    )
    document.scene_changed.connect(follow_task)
    follow_task()
