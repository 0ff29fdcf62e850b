"""A solver's steps and the race, judged by the textbook's formulas."""

import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics.pairwise import pairwise_kernels

from svmviz.engine.results.multiclass import Classes
from svmviz.engine.solvers.steps import PairStep
from svmviz.errors import InputError
from svmviz.scene import edits, structured
from svmviz.scene.generators import generated, opening
from svmviz.scene.points import Points
from svmviz.scene.scene import Recipe, Scene
from svmviz.views.solver.marks import gradient_arrow


def press(app, name, times=1):
    for _ in range(times):
        app.control(f"watch_{name}").run()
    app.settle()


def test_a_step_is_one_real_pair_update_and_stepping_back_restores_it(app):
    player = app.open("watch").player
    assert not app.document.outcome.alpha.any() and "Every α is 0" in app.text()
    press(app, "step", 2)
    before, text = app.document.outcome.alpha, app.text()
    press(app, "step")
    after, (first, second) = app.document.outcome.alpha, player.frame.working_set[:, 0]
    assert set(np.flatnonzero(after != before)) == {first, second}
    for words in (f"Pair step on points #{first + 1} and #{second + 1}", f"α of #{first + 1} (first)"):
        assert words in app.text()
    assert "this step's pair" in app.text() and "ξ=" not in app.text()  # the slide has the plane

    # The optimum along the line, from Platt's paper.
    x, y = app.scene.points.items, app.scene.points.signs
    errors = x @ ((before * y) @ x) - y
    move = (errors[second] - errors[first]) / ((x[first] - x[second]) ** 2).sum()
    box, pair = app.part("watch_box"), [first, second]
    assert box.unclipped == pytest.approx(before[pair] + move * y[pair] * (1, -1))
    assert (box.before.tolist(), box.after.tolist()) == (before[pair].tolist(), after[pair].tolist())
    margins = y * app.document.outcome.decision
    broken = ((margins < 1 - 1e-6) & (after < 1)) | ((margins > 1 + 1e-6) & (after > 0))
    assert player.frame.violators[:, 0].tolist() == np.flatnonzero(broken).tolist()

    press(app, "end")
    assert "this is the optimum" in app.text()
    app.control("watch_position").enter("3")
    press(app, "back")
    assert np.array_equal(app.document.outcome.alpha, before) and app.text() == text


@pytest.mark.parametrize(
    ("task", "settings"),
    [
        ("classify", {}),
        ("classify", {"solver": "platt", "kernel": "rbf", "C": math.inf}),
        ("classify", {"loss": "squared_hinge", "C": 0.7}),
        ("classify", {"nu": 0.5, "kernel": "rbf"}),
        ("regress", {"kernel": "rbf"}),
        ("regress", {"nu": 0.5}),
        ("one_class", {"kernel": "rbf"}),
    ],
)
def test_the_contours_are_those_of_the_textbook_dual(open_scene, task, settings):
    scene = edits.configure(opening(task), **settings)
    scene = replace(scene, points=scene.points.changed(slice(None), items=scene.points.items + 1.5))
    app, y, chosen = open_scene(scene), scene.targets, scene.settings
    x = scene.points.items[:, :1] if task == "regress" else scene.points.items
    K = pairwise_kernels(x, metric=chosen.kernel, filter_params=True, gamma=chosen.gamma)

    def dual(up, down):
        """Of the α that raise f, and of those that lower it."""
        linear = (up + down).sum() * (task == "classify" and not chosen.nu)
        if task == "regress":
            linear = y @ (up - down) - chosen.epsilon * (up + down).sum() * (not chosen.nu)
        ridge = ((up + down) ** 2).sum() / (4 * chosen.C) * (chosen.loss == "squared_hinge")
        return linear - ridge - (up - down) @ K @ (up - down) / 2

    player = app.open("watch").player
    for position in (1, 4):
        player.go(position)
        app.settle()
        fit, step = player.frame.state.fit, player.frame.state.step
        assert isinstance(step, PairStep)
        beta = fit.coefficients * (
            chosen.nu * len(y) / fit.alpha.sum() if chosen.nu and task == "classify" else 1
        )

        def dual_at(pair):
            sides = {1: np.maximum(beta, 0), -1: np.maximum(-beta, 0)}  # noqa: B023
            for example, sign, end, value in zip(step.examples, step.signs, step.after, pair, strict=True):  # noqa: B023
                sides[sign][example] += value - end
            return dual(sides[1], sides[-1])

        for pair in (step.before, (0.0, 0.0), (0.9, 0.2), (0.1, 2.0), (3.0, 3.0), (1.0, 0.0)):
            expected = dual_at(pair) - dual_at(step.after)
            assert player.frame.dual(np.array(pair)) == pytest.approx(expected, rel=1e-7, abs=1e-9)
        gain = dual_at(step.after) - dual_at(step.before)
        assert "contours of the dual" in app.text() and f"The dual rises by {gain:.3g}." in app.text()


def test_play_runs_to_the_end_an_edit_restarts_and_closing_returns_to_the_solution(app):
    solution, player = app.document.outcome.fit, app.open("watch").player
    app.control("watch_speed").enter("10000")
    app.control("watch_play").run()
    app.wait_until(lambda: not player.playing)
    app.settle()
    assert app.document.outcome.fit.primal == pytest.approx(solution.primal, rel=1e-6)
    assert app.control("watch_length").title == f"of {app.control('watch_position').text}"
    app.control("watch_timeline").slide(4)
    app.settle()
    assert app.document.outcome.fit.iterations == 4
    with pytest.raises(InputError, match="whole number"):
        app.control("watch_position").enter("2.5")

    place = app.scene.points.items[3]
    app.drag_on_plane(place, place + 0.3)
    app.settle()
    assert app.document.watching and app.document.outcome.fit.iterations == 0
    app.workspace.close("watch")
    app.settle()
    assert not app.document.watching and app.document.outcome.fit.status == "optimal"
    assert player.timeline is None


def test_sgd_shows_its_rule_its_gradient_and_why_it_diverges(open_scene):
    app = open_scene(edits.configure(opening(), solver="sgd", loss="square", epochs=3))
    player = app.open("watch").player
    press(app, "step")
    row, w = player.frame.working_set[0, 0], app.document.outcome.fit.w
    for words in (f"sampled point #{row + 1}", "the sampled point", "w ← w − η", f"{abs(w[0]):.4g}"):
        assert words in app.text()
    ctx = SimpleNamespace(outcome=app.document.outcome, viewport=app.plane.viewport)
    ctx.pixels = ctx.viewport.to_pixels(ctx.outcome.places)
    assert gradient_arrow(ctx, player.frame)[1] == pytest.approx(w * (1, -1) / np.hypot(*w))  # w began at 0

    app.control("watch_optimum").set(True)
    app.settle()
    assert len(app.plane.figure.ghosts) == 1 and app.document.outcome.fit.iterations == 1

    app.document.configure(step_size=50.0)
    assert "diverged" in app.text()
    press(app, "end")
    assert "too large" in app.text() and np.isfinite(app.document.outcome.decision).all()
    app.open("race")
    assert "The step size 50 is too large" in app.text()


@pytest.mark.parametrize(
    ("scene", "settings", "words"),
    [
        (opening, {"solver": "interior-point"}, "Newton step"),
        (opening, {"solver": "platt", "kernel": "rbf", "C": math.inf}, "Pair step"),
        (
            lambda: edits.change(opening(), [1, 2, 3], weights=np.array([0, 3, 1]), held_out=[0, 0, 1]),
            {},
            "Pair step",
        ),
        (lambda: opening("regress"), {"loss": "square", "penalty": "l1", "kernel": "poly"}, "lasso"),
        (lambda: opening("regress"), {"solver": "sgd"}, "sampled point"),
        (lambda: structured.example("strings"), {}, "Pair step"),
        (lambda: opening("rank"), {}, " over item "),
        (Scene, {}, "no points yet"),
    ],
)
def test_every_kind_of_problem_is_shown_or_explained(open_scene, scene, settings, words):
    app = open_scene(edits.configure(scene(), epochs=2, **settings))
    app.open("watch")
    press(app, "step")
    assert words in app.text()
    app.open("race")
    assert ("optimal" if len(app.scene.points) else words) in app.text()


def test_the_lasso_speaks_of_columns_by_name(open_scene):
    x = np.random.default_rng(0).normal(size=(20, 2))
    scene = replace(Scene(Points.of(np.c_[x, 3 * x[:, 1]])), feature_names=("age", "{height}", "y"))
    app = open_scene(edits.configure(scene, task="regress", loss="square", penalty="l1"))
    app.open("watch")
    press(app, "step")
    assert "{height} gets a weight" in app.text()


@pytest.mark.parametrize("scale", [None, "standard"])
def test_watching_a_machine_ends_at_that_machine(open_scene, scale):
    scene = generated(Scene(), Recipe("3 blobs", 18, 0.3, 1))
    app = open_scene(edits.configure(scene, kernel="rbf", gamma="scale", scale=scale))
    app.document.choose_machine(Classes(1, 2))
    app.settle()
    solved, player = app.document.machine_outcome, app.open("watch").player
    assert not app.document.machine_outcome.alpha.any()
    press(app, "end")
    watched = app.document.machine_outcome
    assert player.frame_of(watched.fit) and watched.decision == pytest.approx(solved.decision, abs=1e-4)


def test_the_race_follows_its_entrants_and_a_click_goes_to_that_step(open_scene):
    app = open_scene(edits.configure(opening(), epochs=2))
    race = app.open("race")
    assert set(race.traces) == {"smo", "interior-point", "platt", "sgd"} and not app.document.watching
    app.control("race_sgd").set(False)
    app.control("race_smo").set(False)
    assert "sgd" not in app.text() and set(race.traces) == {"smo", "interior-point", "platt"}
    app.click("race_objectives", (math.log10(5 + 1), 1))
    assert "step 5" in app.text() and race.traces["smo"].primal[5] == app.document.outcome.fit.primal
    app.control("race_axis").set("time")
    assert race.gaps.xs(race.traces["smo"]) == pytest.approx(np.log10(1e3 * race.traces["smo"].seconds))
    app.open("watch")
    assert app.document.outcome.fit.iterations == 5 and "Pair step" in app.text()


@pytest.mark.parametrize(("name", "chart"), [("loss_plot", "loss_chart"), ("dual", "dual_stems")])
def test_dots_follow_the_watched_state(app, name, chart):
    app.open("watch")
    press(app, "step")
    app.open(name)
    outcome = app.document.outcome
    expected = outcome.alpha * app.scene.points.signs if name == "dual" else outcome.slack
    assert outcome.fit.iterations == 1
    assert app.part(chart).dots.places[:, 1] == pytest.approx(expected, abs=1e-9)
