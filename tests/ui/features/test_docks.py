"""What holds for several docks at once."""

import gc
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication
from sklearn.linear_model import Ridge

from svmviz.draw.text import Text
from svmviz.engine.results.fit import Fit
from svmviz.errors import InputError
from svmviz.live import recomputation
from svmviz.scene import edits
from svmviz.scene.generators import opening
from svmviz.views import registry
from svmviz.views.view import HIDDEN, View
from tests.ui.driver import wait_until


class SupportCount(View):
    name, group, title, summary = "support_count", "optimum", "Count", "How many support vectors there are"
    jobs = 0

    def job(self):
        self.jobs += 1
        return self.count(self.outcome)

    def count(self, outcome):
        yield
        if outcome.machine is None:
            raise InputError("No model.")
        return np.count_nonzero(outcome.alpha)

    def content(self, count):
        return Text(f"{count} support vectors")


@pytest.fixture
def support_count(monkeypatch):
    registry.all_views()
    monkeypatch.setitem(registry._VIEWS, SupportCount.name, SupportCount)


def test_a_new_view_gets_its_tab_job_reason_and_rest(app, support_count):
    overlays = len(app.plane.overlays)
    app.open_view("dual")
    app.widget("optimum_views_support_count").click()
    view = app.window.workspace.find("support_count")
    assert app.text(view) == f"{np.count_nonzero(app.document.outcome.alpha)} support vectors"
    assert len(app.plane.overlays) == overlays + 1
    app.command("clear")
    assert app.text(view) == "No model."
    app.open_view("points")
    jobs = view.jobs
    app.command("undo")
    app.settle()
    assert view.jobs == jobs and len(app.plane.overlays) == overlays + 1  # that of the table
    app.command("optimum")
    assert "support vectors" in app.text(view) and view.jobs > jobs


def test_no_dock_tells_concealed_numbers(open_app):
    app = open_app(edits.configure(opening(), kernel="rbf"))
    for name in ("dual", "loss_plot", "weights"):
        view = app.open_view(name)
        for concealed in (frozenset({"numbers"}), frozenset()):
            app.document.concealed = concealed
            assert (app.text(view) == HIDDEN) == bool(concealed)


@pytest.mark.parametrize("task", ["classify", "rank"])
def test_a_closed_dock_frees_its_data(open_app, task):
    def fits():
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        return [thing for thing in gc.get_objects() if type(thing) is Fit and thing.settings.C == 1.234]

    app, contents = open_app(edits.configure(opening(task), C=1.234)), {}
    assert fits()
    for index, name in enumerate(registry.all_views()):
        dock = app.window.docks[app.open_view(name).group]
        contents[name] = weakref.ref(dock.widget())
        contents[f"{name}'s view"] = weakref.ref(app.window.workspace.find(name))
        dock.close_button.click() if index % 2 else app.window.workspace.close(name)
    app.document.configure(C=2.0)
    app.settle()
    assert not fits()
    assert not [name for name, content in contents.items() if content()]
    app.document.restyle(scale=1.5)  # no slot of a destroyed widget is left to run
    app.document.select([1])
    app.screen()
    assert app.window.workspace.open("dual").busy


def test_a_live_view_rests_during_a_drag_and_catches_up_at_its_end(app, monkeypatch, support_count):
    monkeypatch.setattr(recomputation, "SHORTEST_REST", 1000)
    monkeypatch.setattr(recomputation, "LONGEST_REST", 1000)
    document, seen = app.document, []
    work = app.open_view("support_count").work
    work.delivered.connect(lambda: seen.append(document.outcome.scene.settings.C))
    document.configure(gesture=True, C=2)
    wait_until(lambda: seen[-1:] == [2])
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
