import math
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from svmviz.scene import edits, structured
from svmviz.scene.generators import opening
from svmviz.scene.scene import Scene
from svmviz.ui.features.watch.overlay import HIGHLIGHT, gradient_arrow
from tests.ui.driver import LEFT, PLAIN, wait_until

VIEWS = ["race"]


def rest(app):
    """A view may start its work only once the canvas is at rest."""
    for _ in range(3):
        app.settle()


def opened(app, name):
    view = app.window.open_dock(name)
    rest(app)
    return view


def press(app, name, times=1):
    for _ in range(times):
        QTest.mouseClick(app.widget(f"watch_{name}_button"), LEFT)
    rest(app)


def highlighted(app, row):
    x, y = app.pixel(app.document.outcome.places[row]).toTuple()
    around = app.screen()[y - 20 : y + 21, x - 20 : x + 21]
    return (abs(around - QColor(HIGHLIGHT).getRgb()[:3]).max(axis=2) < 12).sum() > 60


def test_a_step_is_one_real_pair_update_and_stepping_back_restores_the_picture(app):
    panel = opened(app, "watch")
    assert not app.document.outcome.alpha.any() and "Every α is 0" in panel.caption.text()
    press(app, "step", 2)
    before, picture = app.document.outcome.alpha, app.screen()
    press(app, "step")
    after, (first, second) = app.document.outcome.alpha, panel.player.frame.working_set[:, 0]
    assert set(np.flatnonzero(after != before)) == {first, second}
    assert panel.headline.text() == f"Pair step on points #{first + 1} and #{second + 1}"
    assert highlighted(app, first) and highlighted(app, second)

    # The optimum along the line, from Platt's paper.
    x, y = app.scene.points.items, app.scene.points.signs
    errors = x @ ((before * y) @ x) - y
    move = (errors[second] - errors[first]) / ((x[first] - x[second]) ** 2).sum()
    box, pair = panel.inset.currentWidget(), [first, second]
    assert box.unclipped == pytest.approx(before[pair] + move * y[pair] * (1, -1))
    assert (box.before.tolist(), box.after.tolist()) == (before[pair].tolist(), after[pair].tolist())
    margins = y * app.document.outcome.decision
    broken = ((margins < 1 - 1e-6) & (after < 1)) | ((margins > 1 + 1e-6) & (after > 0))
    assert panel.player.frame.violators[:, 0].tolist() == np.flatnonzero(broken).tolist()

    press(app, "end")
    assert "this is the optimum" in panel.caption.text()
    app.type("watch_position", "3")
    press(app, "back")
    assert np.array_equal(app.document.outcome.alpha, before) and np.array_equal(app.screen(), picture)


def test_play_runs_to_the_end_an_edit_restarts_and_closing_returns_to_the_solution(app):
    solution = app.document.outcome.fit
    app.command("watch_step")
    rest(app)
    panel = app.window.docks["watch"].widget()
    assert app.document.outcome.fit.iterations == 1
    app.widget("watch_speed").setValue(80)
    app.command("watch_play")
    wait_until(lambda: not panel.player.playing)
    rest(app)
    assert app.document.outcome.fit.primal == pytest.approx(solution.primal, rel=1e-6)
    assert app.widget("watch_length").text() == f"of {app.widget('watch_position').text()}"
    app.widget("watch_timeline").setValue(4)
    rest(app)
    assert app.document.outcome.fit.iterations == 4
    app.type("watch_position", "2.5")
    assert "whole number" in app.window.banner.label.text()

    place = app.scene.points.items[3]
    app.drag(place, place + 0.3)
    rest(app)
    assert app.document.watching and app.document.outcome.fit.iterations == 0
    app.window.close_dock("watch")
    rest(app)
    assert not app.document.watching and app.document.outcome.fit.status == "optimal"
    assert panel.player.timeline is None


def test_sgd_shows_its_rule_its_gradient_and_why_it_diverges(open_app):
    app = open_app(edits.configure(opening(), solver="sgd", loss="square", epochs=3))
    panel = opened(app, "watch")
    press(app, "step")
    frame = panel.player.frame
    row, w = frame.working_set[0, 0], app.document.outcome.fit.w
    assert highlighted(app, row) and f"sampled point #{row + 1}" in panel.headline.text()
    assert panel.rule.text().startswith("w ← w − η") and f"{abs(w[0]):.4g}" in panel.rule_with_values.text()
    ctx = SimpleNamespace(outcome=app.document.outcome, viewport=app.canvas.plane.viewport)
    ctx.pixels = ctx.viewport.to_pixels(ctx.outcome.places)
    assert gradient_arrow(ctx, frame)[1] == pytest.approx(
        w * (1, -1) / np.hypot(*w)
    )  # from 0, w is the first step

    QTest.mouseClick(panel.optimum, LEFT, PLAIN, QPoint(8, panel.optimum.height() // 2))
    rest(app)
    assert len(app.canvas.plane.figure.ghosts) == 1 and app.document.outcome.fit.iterations == 1

    app.document.configure(step_size=50.0)
    rest(app)
    assert "diverged" in panel.warning.text() and panel.warning.isVisible()
    press(app, "end")
    assert "too large" in panel.caption.text() and np.isfinite(app.document.outcome.decision).all()


def test_every_kind_of_problem_is_shown_or_explained_in_every_view(app):
    no_weights = {"weights": "no explicit weights"}
    cases = [
        (opening(), {"solver": "interior-point"}, "Newton step", {}),
        (opening(), {"solver": "platt", "kernel": "rbf", "C": math.inf}, "Pair step", no_weights),
        (
            edits.change(opening(), [1, 2, 3], weights=np.array([0, 3, 1]), held_out=[0, 0, 1]),
            {},
            "Pair step",
            {},
        ),
        (
            opening("regress"),
            {"loss": "square", "penalty": "l1", "kernel": "poly"},
            "lasso",
            {"dual": "no support vectors"},
        ),
        (opening("regress"), {"solver": "sgd", "epochs": 2}, "sampled point", {"dual": "has no α"}),
        (structured.example("strings"), {"epochs": 2}, "Pair step", no_weights),
        (opening("rank"), {"epochs": 2}, " over item ", {}),
        (Scene(), {}, "Nothing to watch", dict.fromkeys(VIEWS, "no points yet")),
    ]
    panel, size = opened(app, "watch"), app.window.size()
    views = {name: opened(app, name) for name in VIEWS}
    for scene, settings, headline, reasons in cases:
        app.document.edit(edits.configure(scene, **settings), "a new scene", wholesale=True)
        panel.player.go(1)
        rest(app)
        assert headline in panel.headline.text() and panel.caption.text()
        panel.grab()
        said = {"race": "optimal", "loss_plot": "sum over", "dual": "α > 0 for", "weights": "exactly 0"}
        for name, view in views.items():
            opened(app, name).grab()
            if name in reasons:
                assert reasons[name] in view.reason.text()
            else:
                assert said[name] in view.caption.text()
        assert app.window.size() == size


def test_the_race_follows_its_entrants_and_a_click_goes_to_that_step(app):
    race = opened(app, "race")
    assert set(race.gaps.traces) == {"smo", "interior-point", "platt", "sgd"}
    assert race.gaps.cursor_step is None
    app.widget("race_sgd").click()
    app.widget("race_smo").click()
    rest(app)
    assert set(race.gaps.traces) == {"smo", "interior-point", "platt"} and "sgd" not in race.caption.text()
    chart = race.objectives
    QTest.mouseClick(chart.viewport(), LEFT, PLAIN, app.pixel((math.log10(5 + 1), 1), chart))
    rest(app)
    assert chart.cursor_step == 5 and chart.traces["smo"].primal[5] == app.document.outcome.fit.primal
    app.choose("race_axis", "by time")
    assert chart.xs(race.traces["smo"]) == pytest.approx(np.log10(1e3 * race.traces["smo"].seconds))


@pytest.mark.parametrize("name", ["loss_plot", "dual"])
def test_dots_follow_the_watched_state(app, name):
    opened(app, "watch")
    press(app, "step")
    view = app.open_view(name)
    outcome, chart = app.document.outcome, app.surface(view).surface.placed[0].part
    expected = outcome.alpha * app.scene.points.signs if name == "dual" else outcome.slack
    assert outcome.fit.iterations == 1 and chart.dots.places[:, 1] == pytest.approx(expected, abs=1e-9)


def test_watching_goes_on_behind_another_tab(open_app):
    app = open_app(opening("rank"))
    opened(app, "watch")
    opened(app, "ranking")
    assert app.document.watching
    app.command("watch_step")
    rest(app)
    assert app.document.watching and app.document.outcome.fit.iterations == 1
