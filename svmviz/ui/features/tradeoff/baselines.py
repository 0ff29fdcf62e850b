"""The commands that compare the SVM with another classifier."""

from functools import partial

from PySide6.QtCore import QObject

from svmviz.engine.problems.model_type import BASELINES
from svmviz.scene.comparisons import compare_with, compared, stop_comparing
from svmviz.ui.host import Host


class BaselineCommands(QObject):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host, self._document = host, host.document
        menu = host.add_menu("Explore", "Compare with")
        for name, baseline in BASELINES.items():
            toggle = partial(self._toggle, name)
            host.add_command(
                f"compare_{name}", menu, baseline.title, toggle, checkable=True, tip=baseline.summary
            )
        self._document.scene_changed.connect(self._refresh)
        self._refresh()

    def _toggle(self, name: str) -> None:
        document = self._document
        if name in compared(document.scene):
            document.attempt(partial(stop_comparing, name=name), "end of a comparison")
        elif document.attempt(partial(compare_with, name=name), "comparison") and document.outcome.flat:
            self._host.banner.notify("Its errors are beside the SVM's. Its boundary needs two features.")
        self._refresh()

    def _refresh(self) -> None:
        present = compared(self._document.scene)
        for name in BASELINES:
            self._host.commands[f"compare_{name}"].setChecked(name in present)
