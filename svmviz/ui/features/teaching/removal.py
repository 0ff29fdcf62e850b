"""The commands that remove the support vectors or all other points."""

from functools import partial

from PySide6.QtCore import QObject

from svmviz.engine.problems.model_type import model_type_of
from svmviz.figure.outcome import Outcome, has_support
from svmviz.figure.removal import removal_summary, without
from svmviz.live.incremental_solver import same_problem
from svmviz.scene.classes import first_two_classes
from svmviz.ui.host import Host


class _SummaryWhenSolved(QObject):
    """Shows a summary of the removal once the new solution is there, unless the scene changes first."""

    def __init__(self, host: Host, before: Outcome, support: bool) -> None:
        super().__init__(host)
        self._host, self._before, self._support = host, before, support
        self._scene = host.document.scene
        host.document.figure_changed.connect(self._figure_changed)

    def _figure_changed(self) -> None:
        document = self._host.document
        if same_problem(document.scene, self._scene):
            if not (document.solved or document.at_rest):
                return
            self._host.banner.notify(removal_summary(self._before, document.outcome, self._support))
        document.figure_changed.disconnect(self._figure_changed)
        self.deleteLater()


def remove(host: Host, support: bool) -> None:
    document, banner = host.document, host.banner
    solved, settings = document.solved, document.scene.settings
    if document.scene.is_multiclass:
        keep = partial(document.attempt, first_two_classes, "change for a teaching tool", wholesale=True)
        banner.notify("This is for two classes.", ("Keep the first two classes", keep))
    elif not has_support(document.scene) or (solved and solved.machine and not solved.machine.has_support):
        loss = model_type_of(settings).losses[0]
        fix = ("Solve it with smo", lambda: document.configure(solver="smo", loss=loss, penalty="l2"))
        banner.notify("Only the exact SVM has support vectors.", fix)
    elif "support" in document.concealed:
        banner.notify("The support vectors are hidden for now. Reveal them first.")
    elif solved is None:
        banner.notify(document.outcome.hint or "The solver has not finished yet.")
    elif solved.model is None:
        fix = ("Use a soft margin", lambda: document.configure(C=document.last_finite_c))
        banner.notify("The hard margin has no solution here, so there are no support vectors.", fix)
    else:
        label = f"removal of the {'support vectors' if support else 'other points'}"
        if document.attempt(lambda scene: without(scene, solved, support), label):
            _SummaryWhenSolved(host, solved, support)
