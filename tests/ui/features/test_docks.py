"""What holds for several docks at once."""

import gc
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication
from sklearn.linear_model import Ridge

from svmviz.engine.results.fit import Fit
from svmviz.errors import InputError
from svmviz.live import recomputation
from svmviz.scene import edits
from svmviz.scene.generators import opening
from svmviz.ui.computation import HIDDEN, Following
from svmviz.ui.dock_view import DockView, one_step
from svmviz.ui.widgets import Label
from tests.ui.driver import wait_until


class SupportCount(DockView):
    reveals_answer = True

    def __init__(self, window):
        super().__init__(window.document, "support_count", window.canvas)
        self.content, self.refreshes = Label(), 0
        self.follow(one_step(self.count))
        self.arrange_plots(self.content)

    def count(self, outcome):
        if outcome.machine is None:
            raise InputError("No model.")
        return np.count_nonzero(outcome.alpha)

    def display(self, count):
        self.caption.setText(f"{count} support vectors")

    def refresh(self):
        self.refreshes += 1


def test_the_base_gives_a_new_dock_its_job_reason_overlay_and_rest(app):
    view = SupportCount(app.window)
    app.window.statusBar().addWidget(view)
    wait_until(view.content.isVisible, 30)
    assert view.caption.text() == f"{np.count_nonzero(app.document.outcome.alpha)} support vectors"
    assert view.overlay in app.canvas.plane.overlays
    app.command("clear")
    wait_until(view.reason.isVisible, 30)
    assert (view.reason.text(), view.caption.text(), view.content.isVisible()) == ("No model.", "", False)
    view.hide()
    refreshes = view.refreshes
    app.command("undo")
    app.settle()
    assert view.refreshes == refreshes and view.overlay not in app.canvas.plane.overlays
    view.show()
    wait_until(view.content.isVisible, 30)
    assert view.refreshes > refreshes and not view.reason.isVisible()


def test_no_dock_tells_concealed_numbers(open_app):
    app = open_app(edits.configure(opening(), kernel="rbf"))
    for name in ("dual", "loss_plot", "weights"):
        view = app.window.open_dock(name)
        label = view.reason
        for concealed in (frozenset({"numbers"}), frozenset()):
            app.document.concealed = concealed
            wait_until(lambda: (label.text() == HIDDEN) == bool(concealed), 30)  # noqa: B023
        app.window.close_dock(name)


@pytest.mark.parametrize("task", ["classify", "rank"])
def test_a_closed_dock_frees_its_data(open_app, task):
    def fits():
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        return [thing for thing in gc.get_objects() if type(thing) is Fit and thing.settings.C == 1.234]

    app, contents = open_app(edits.configure(opening(task), C=1.234)), {}
    assert fits()
    for index, (name, dock) in enumerate(app.window.docks.items()):
        if name != "lesson":
            contents[name] = weakref.ref(app.window.open_dock(name))
            app.settle()
            dock.close_button.click() if index % 2 else app.window.close_dock(name)
    app.document.configure(C=2.0)
    app.settle()
    assert not fits()
    assert not [name for name, content in contents.items() if content()]
    app.document.restyle(scale=1.5)  # no slot of a destroyed widget is left to run
    app.document.select([1])
    app.screen()
    assert app.window.open_dock("dual").work.busy


def test_a_live_view_rests_during_a_drag_and_catches_up_at_its_end(app, monkeypatch):
    monkeypatch.setattr(recomputation, "SHORTEST_REST", 1000)
    monkeypatch.setattr(recomputation, "LONGEST_REST", 1000)
    document, seen = app.document, []
    work = Following(document, one_step(lambda outcome: outcome.scene.settings.C))
    work.result.connect(seen.append)
    app.window.statusBar().addWidget(work)
    wait_until(lambda: seen)
    document.configure(gesture=True, C=2)
    wait_until(lambda: seen[-1] == 2)
    for C in (3, 4):
        document.configure(gesture=True, C=C)
        wait_until(lambda: document.solved)
    assert work.busy and seen[-1] == 2
    document.end_gesture()
    wait_until(lambda: not work.busy, 30)
    assert seen[-1] == 4 and 3 not in seen


def test_pinned_settings_follow_an_outlier_and_a_pinned_model_does_not(open_app):
    app = open_app(edits.configure(opening("regress"), kernel="linear", loss="square"))
    before = app.scene.points.items
    app.command("pin")
    app.command("pin_following")
    app.document.configure(loss="epsilon")
    app.settle()
    app.drag(before[0], before[0] + (0, 1.5))
    ghosts, after = app.settle().ghosts, app.scene.points.items
    assert after[0, 1] > before[0, 1] + 1
    for (_, (line,)), items in zip(ghosts, (before, after), strict=True):
        ridge = Ridge(alpha=1 / app.scene.settings.C).fit(items[:, :1], items[:, 1])
        assert line[:, 1] == pytest.approx(ridge.predict(line[:, :1]), abs=1e-6)


def test_a_diverging_sgd_is_explained_on_the_path(open_app):
    app = open_app(edits.configure(opening(), solver="sgd", loss="square", step_size=50.0))
    assert "At 46 values the solver stopped" in app.text(app.open_view("c_path"))
