"""Feature space and the lift."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import KernelPCA
from sklearn.svm import SVC

from svmviz.cli import main
from svmviz.files import scene_format
from svmviz.scene import edits, structured
from svmviz.scene.generators import generated, opening
from svmviz.scene.points import Points
from svmviz.scene.scene import Recipe, Scene
from svmviz.views.space import lift
from svmviz.views.space.figure_3d import HALF
from svmviz.views.space.painter_3d import section


def rings(**settings):
    scene = generated(Scene(), Recipe("circles", 60, 0.2, 1))
    return edits.configure(scene, **{"kernel": "poly", "degree": 2, "C": 10.0, **settings})


def wide():
    items = np.random.default_rng(0).normal(size=(40, 6))
    scene = Scene(Points.of(items, items[:, 0] * items[:, 1] > 0), feature_names=tuple("abcdef"))
    return edits.configure(scene, kernel="rbf", gamma=0.2)


def line(kernel):
    xs = np.linspace(-4, 4, 9)[:, None]
    scene = Scene(Points.of(xs, np.abs(xs[:, 0]) < 2.5), feature_names=("x",))
    return edits.configure(scene, kernel=kernel, C=100.0)


SCENES = {"plane": rings, "wide": wide, **{k: lambda k=k: structured.example(k) for k in structured.EXAMPLES}}


def f_in(pose, places):
    return (places @ pose.normal - pose.levels[1]) / (pose.levels[2] - pose.levels[1])


def read_off(pose, places):
    """The values that the ticks of the three axes give to places in the box."""
    low, high = np.array([(axis.low, axis.high) for axis in pose.axes]).T
    return low + (places / HALF + 1) / 2 * (high - low)


def judge(scene, features):
    return SVC(kernel="linear", C=scene.settings.C, tol=1e-9).fit(features, scene.points.signs)


@pytest.mark.parametrize("kind", SCENES)
def test_each_item_is_drawn_at_f_over_the_norm_of_w(open_scene, kind):
    app = open_scene(edits.configure(SCENES[kind](), C=1.0))
    view = app.open("feature_space", picture="2d")
    fit, items = app.document.outcome.fit, app.scene.points.items
    gram = fit.kernel.matrix(items, items)
    norm = np.sqrt(fit.coefficients @ gram @ fit.coefficients)
    expected = (gram @ fit.coefficients + fit.b) / norm
    for figure in [view.flat.figure] + [app.plane.figure] * (kind != "plane"):
        np.testing.assert_allclose(figure.outcome.places[:, 0], expected, atol=1e-8)
        for lines, at in zip((figure.boundary, *figure.margins), (0, -1 / norm, 1 / norm), strict=True):
            np.testing.assert_allclose(np.vstack(lines)[:, 0], at, atol=1e-8)
    row = int(expected.argmax())
    app.click("flat_picture", view.flat.figure.outcome.places[row])
    (found,) = app.scene.points.rows(app.document.selection)
    assert abs(expected[found] - expected[row]) * view.flat.viewport.scale[0] < 2
    app.control("space_picture").set("3d")
    assert all(words in app.text() for words in ("along w", "across w", "f = 0", "margins"))
    pose = view.orbit.pose
    np.testing.assert_allclose(f_in(pose, pose.points), expected * norm, atol=1e-7)
    np.testing.assert_allclose(read_off(pose, pose.points)[:, 2], expected, atol=1e-7)


def test_the_caption_says_that_the_scales_are_equal_only_when_they_are(open_scene):
    said = set()
    for scene in (opening(), rings(), line("features(x1, x1^4)"), rings(kernel="rbf", gamma=0.5)):
        app = open_scene(scene)
        across, up = np.abs(app.open("feature_space").flat.viewport.scale)
        said.add(is_same := "Both axes have the same scale." in app.text())
        assert is_same == (across == pytest.approx(up))
        assert (
            np.ptp(app.view.flat.viewport.to_pixels(app.view.flat.figure.outcome.places), axis=0).min() > 100
        )
    assert said == {True, False}


@pytest.mark.parametrize("picture", ["2d", "3d"])
def test_the_picture_follows_a_drag_without_a_jump(open_scene, picture):
    app = open_scene(rings(kernel="rbf", gamma=0.5, C=1.0))
    view, frames = app.open("feature_space", picture=picture), []
    for _ in range(6):
        app.document.edit(edits.shift(app.scene, [0], np.array([0.09, 0.06])), "move", gesture=True)
        app.wait_until(lambda: view.work.result.source.scene.points is app.scene.points)
        figure = view.work.result.figure
        places = figure.places if picture == "2d" else figure.poses["w"].points
        frames.append(places[1:] / np.ptp(places, axis=0).max())
    moves = np.abs(np.diff(frames, axis=0)).max(axis=(1, 2))
    assert moves.min() > 0 and moves.max() < 0.15


def test_the_rings_rise_into_a_bowl_that_the_plane_cuts(open_scene, monkeypatch):
    monkeypatch.setattr(lift, "LIFT_SECONDS", 0.1)
    monkeypatch.setattr(lift, "SLIDE_SECONDS", 0.1)
    app = open_scene(rings())
    view = app.workspace.open("lift")
    assert view.playing and view.share == 0
    app.wait_until(lambda: not view.playing)
    assert app.open("lift").share == 1
    lifted, radii = view.orbit.pose, np.hypot(*app.scene.points.items.T)
    np.testing.assert_array_equal(lifted.points[:, 2] > lifted.levels[1], radii > np.median(radii))
    np.testing.assert_allclose(lifted.cut[..., 2], lifted.levels[1])
    expected = np.column_stack([app.scene.points.items, app.document.outcome.decision])
    np.testing.assert_allclose(read_off(lifted, lifted.points), expected, atol=1e-9)
    app.control("lift").slide(0.0)
    app.settle()
    assert np.ptp(view.orbit.pose.points[:, 2]) == 0
    app.control("lift").slide(1.0)
    app.control("space_to").set("w")
    app.settle()
    app.wait_until(lambda: not view.playing)
    assert "f(x)/‖w‖, along w" in app.text()


@pytest.mark.parametrize("name", ["feature_space", "lift"])
def test_three_features_of_the_user_are_the_axes(open_scene, name):
    app = open_scene(rings(kernel="features(x1, x2, x1^2 + x2^2)", C=0.1))
    app.open(name).pose()
    assert "x₁² + x₂²" in app.text()
    x, pose = app.scene.points.items, app.view.orbit.pose
    features = np.column_stack([x, (x**2).sum(axis=1)])
    svc = judge(app.scene, features)
    np.testing.assert_allclose(read_off(pose, pose.points), features, atol=1e-9)
    for f, level in zip((-1, 0, 1), pose.levels, strict=True):
        np.testing.assert_allclose(
            svc.decision_function(read_off(pose, section(pose.normal, level))), f, atol=1e-4
        )
    whisker = np.diff(read_off(pose, np.array([np.zeros(3), pose.along_w])), axis=0)[0]
    np.testing.assert_allclose(np.cross(whisker / np.linalg.norm(whisker), svc.coef_[0]), 0, atol=1e-4)


def test_the_degree_two_kernel_has_its_three_features_as_axes_and_others_say_why_not(open_scene):
    app = open_scene(rings(gamma=1.0, coef0=0.0))
    view = app.open("feature_space", picture="features")
    assert "√2·x₁x₂" in app.text()
    np.testing.assert_allclose(
        f_in(view.orbit.pose, view.orbit.pose.points), view.outcome.decision, atol=1e-8
    )
    for settings, reason in (({"coef0": 1.0}, "this kernel has 5"), ({"kernel": "rbf"}, "does not list")):
        app.document.configure(**settings)
        assert "along w" in app.text() and reason in app.control("space_picture").options["features"].refusal


def test_a_number_line_lifts_to_a_parabola_or_to_two_bumps(open_scene):
    app = open_scene(line("linear"))
    view, x = app.open("lift"), app.scene.points.items

    def check(features):
        app.settle()
        view.pose()
        app.settle()
        np.testing.assert_allclose(view.flat.figure.outcome.places, features, atol=1e-12)
        np.testing.assert_allclose(
            judge(app.scene, features).decision_function(*view.flat.figure.boundary), 0, atol=2e-3
        )

    app.control("lift_parabola").run()
    check(np.hstack([x, x**2]))
    app.control("lift").slide(0.0)
    np.testing.assert_allclose(view.flat.figure.outcome.places, np.hstack([x, 0 * x]), atol=1e-12)
    app.control("lift_bumps").run()
    for name, value in (("landmark_1", -2.0), ("landmark_2", 1.0), ("landmark_gamma", 0.3)):
        app.control(name).set(value)
    check(np.exp(-0.3 * (x - (-2, 1)) ** 2))
    again = open_scene(scene_format.loads(scene_format.dumps(app.workspace.scene_to_save())))
    again.open("lift")
    assert [again.control(f"landmark_{name}").value for name in (1, 2, "gamma")] == [-2, 1, 0.3]


def test_a_regression_curve_becomes_a_straight_line(open_scene):
    app = open_scene(edits.configure(generated(Scene(), Recipe("wave", 30, 0.2, 1)), kernel="rbf"))
    figure = app.open("feature_space").flat.figure
    (line,) = figure.boundary
    np.testing.assert_allclose(line[:, 0], line[:, 1])
    np.testing.assert_allclose(figure.outcome.places[:, 0], app.document.outcome.decision)
    assert "no separating" in app.control("space_picture").options["3d"].refusal


def test_scenes_with_no_boundary_say_so(app):
    one_class = replace(rings(), points=rings().points.changed(slice(None), labels=0))
    for scene, words in (
        (Scene(), "no points"),
        (one_class, "no direction w"),
        (rings(kernel="linear", C=np.inf), "no direction w"),
        (rings(kernel="sigmoid", C=0.01), "may have no feature space"),
        (opening("rank"), "score"),
    ):
        app.document.edit(scene, "test", replaces_data=True)
        for name, options in (
            ("lift", {"to": "w"}),
            *(("feature_space", {"picture": k}) for k in ("3d", "2d")),
        ):
            app.open(name, **options)
            assert words in app.text()


@pytest.mark.parametrize("make", [rings, wide, lambda: line("rbf")])
def test_the_kernel_principal_components_are_those_of_scikit_learn(open_scene, make):
    app = open_scene(edits.configure(make(), kernel="rbf", gamma=0.4))
    x, result = app.scene.points.items, app.open("kernel_pca").work.result
    pca = KernelPCA(4, kernel="rbf", gamma=0.4).fit(x)
    assert result.found.eigenvalues == pytest.approx(pca.eigenvalues_)
    assert len(result.panels) == (2 if x.shape[1] > 2 else 4) and "PC4" in app.text()
    signs = np.sign((result.found(x) * pca.transform(x)).sum(axis=0))  # a symmetric set leaves them open
    for index, panel in enumerate(result.panels):
        if x.shape[1] == 2:
            assert sum(bool(lines) for _, lines in panel.levels) >= 4
            for level, lines in panel.levels:
                for contour in lines:
                    np.testing.assert_allclose(
                        signs[index] * pca.transform(contour)[:, index], level, atol=2e-3
                    )
        elif x.shape[1] == 1:
            expected = signs[index] * pca.transform(panel.curve[:, :1])[:, index]
            np.testing.assert_allclose(panel.curve[:, 1], expected, atol=1e-8)
        else:
            expected = (signs * pca.transform(x))[:, 2 * index : 2 * index + 2]
            np.testing.assert_allclose(panel.dots.places, expected, atol=1e-8)
    app.click("component_1", result.panels[0].dots.places[3])
    assert app.document.selection.tolist() == [app.scene.points.ids[3]]


def test_kernel_pca_says_when_there_are_fewer_components_and_saves_its_choice(app):
    app.open("kernel_pca")
    app.control("components").set("6")
    assert "only 2 components" in app.text()
    assert app.workspace.scene_to_save().view_options == {"kernel_pca": {"components": 6}}


def test_render_takes_the_options_of_a_view(tmp_path, capsys):
    scene_format.save(rings(kernel="rbf"), scene := tmp_path / "rings.svmviz")
    command = ["render", str(scene), "-o", str(out := tmp_path / "view.svg"), "--view"]
    for view, option, words in (
        ("kernel_pca", "components=6", "PC6"),
        ("feature_space", "picture=3d", "bent"),
    ):
        assert main([*command, view, "--option", option]) == 0 and words in out.read_text(encoding="utf-8")
    for option, cause in (("components=60", "<= 9"), ("name=x", "no option “name”"), ("six", "NAME=VALUE")):
        assert main([*command, "kernel_pca", "--option", option]) == 2 and cause in capsys.readouterr().err
