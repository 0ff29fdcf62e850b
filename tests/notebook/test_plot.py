"""What `plot` draws is read back from matplotlib's artists, and judged by scikit-learn's models."""

import pickle
import sys

import numpy as np
import pandas
import pytest
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.path import Path
from sklearn import datasets, svm
from sklearn.decomposition import PCA
from sklearn.ensemble import BaggingClassifier
from sklearn.feature_selection import RFE
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, SGDRegressor
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, PowerTransformer, StandardScaler

import svmviz
from svmviz import estimators
from svmviz.draw.style import LIGHT, Style, mixed
from svmviz.figure.layers.regions import TINT

X, y = datasets.make_moons(40, noise=0.25, random_state=0)
FAR = X * (1000, 3) + (5e4, 0)
IRIS, SPECIES = datasets.load_iris(return_X_y=True)


def plot(*arguments, **options):
    return svmviz.plot(*arguments, ax=Figure((4, 3)).subplots(), **options)


def lines(ax, colour, dashed=False):
    return [
        line
        for each in ax.collections
        if isinstance(each, LineCollection) and to_hex(each.get_color()[0]) == colour
        if (each.get_linestyle()[0][1] is not None) == dashed
        for line in each.get_segments()
    ]


def marks(ax, wanted):
    found = [
        each.get_offsets() for each in ax.collections if isinstance(each, PathCollection) and wanted(each)
    ]
    return np.vstack([np.empty((0, 2)), *found])


def rings(ax):
    return marks(ax, lambda each: not each.get_facecolor()[:, 3].any() and len(each.get_paths()[0]) > 4)


def assert_same_points(found, expected):
    in_order = (each[np.lexsort(each.round(6).T)] for each in (np.asarray(found), expected))
    np.testing.assert_allclose(*in_order, atol=1e-6)


def outlines(path):
    return np.split(path.vertices, np.flatnonzero(path.codes == Path.MOVETO)[1:])


def agreement(ax, model, count):
    """The share of the view that has the colour of the predicted class."""
    probes = np.random.default_rng(0).uniform(*np.transpose([ax.get_xlim(), ax.get_ylim()]), (2000, 2))
    regions = {to_hex(patch.get_facecolor()): patch.get_path() for patch in ax.patches}
    tints = [mixed(LIGHT.background, Style().class_colour(label), TINT) for label in range(count)]
    rings = [map(Path, outlines(regions[tint])) for tint in tints]
    drawn = np.argmax([sum(ring.contains_points(probes) for ring in each) % 2 for each in rings], axis=0)
    return np.mean(drawn == model.predict(probes))


def assert_draws(ax, f):
    np.testing.assert_allclose(f(np.vstack(lines(ax, LIGHT.foreground))), 0, atol=0.02)
    for level, colour in zip((-1, 1), LIGHT.classes, strict=True):
        np.testing.assert_allclose(f(np.vstack(lines(ax, colour, dashed=True))), level, atol=0.02)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("own", [True, False])
def test_a_scaled_model_is_drawn_in_the_units_of_the_data(kernel, own):
    peer = make_pipeline(StandardScaler(), svm.SVC(kernel=kernel, C=3, tol=1e-8)).fit(FAR, y)
    before = pickle.dumps(peer)
    ax = plot(svmviz.fit(FAR, y, kernel=kernel, C=3, scale="standard")) if own else plot(peer, FAR, y)
    assert pickle.dumps(peer) == before
    assert_draws(ax, peer.decision_function)
    assert_same_points(rings(ax), FAR[peer[-1].support_])
    assert ax.get_aspect() == pytest.approx(FAR[:, 0].std() / FAR[:, 1].std())
    slack = 1 - (2 * y - 1) * peer.decision_function(FAR)
    for label, colour in enumerate(LIGHT.classes if kernel == "linear" else ()):
        starts, ends = np.swapaxes(lines(ax, colour), 0, 1)
        assert_same_points(starts, FAR[(slack > 1e-3) & (y == label)])
        np.testing.assert_allclose(peer.decision_function(ends), 2 * label - 1, atol=1e-3)


def test_rings_are_found_among_other_rows_than_those_trained_on():
    model = svm.SVC().fit(X[:30], y[:30])
    assert_same_points(rings(plot(model, X[:9:-1], y[:9:-1])), X[model.support_[model.support_ >= 10]])
    assert not len(rings(plot(model, X[30:], y[30:])))


def test_a_model_with_no_margin_has_only_a_boundary():
    model = BaggingClassifier(svm.SVC(), 3, random_state=0).fit(X, y)
    ax = plot(model, X, y)
    assert lines(ax, LIGHT.foreground) and not lines(ax, LIGHT.classes[0], dashed=True) and not ax.texts


def test_a_model_that_is_undefined_in_the_view_needs_limits():
    model = make_pipeline(PowerTransformer("box-cox"), svm.SVC()).fit(np.exp(X), y)
    with pytest.raises(svmviz.InputError, match="no value in a part of the view"):
        plot(model, np.exp(X), y)
    ax = Figure((4, 3)).subplots(subplot_kw={"xlim": (0.2, 9), "ylim": (0.2, 5)})
    assert lines(svmviz.plot(model, np.exp(X), y, ax), LIGHT.foreground)


def test_a_pipeline_that_bends_the_plane_is_drawn_without_a_false_note():
    model = make_pipeline(PolynomialFeatures(3), svm.LinearSVC()).fit(X, y)
    ax = plot(model, X, y, slack_values=False)
    assert_draws(ax, model.decision_function)
    assert {text.get_text() for text in ax.texts} <= {"−1", "+1"}


@pytest.mark.parametrize(
    "model",
    [svm.SVC(), OneVsRestClassifier(svm.SVC()), LogisticRegression(), GaussianNB(), None],
    ids=lambda model: type(model).__name__,
)
def test_each_region_has_the_colour_of_the_predicted_class(model):
    table = IRIS[:, :2]
    ax = (
        plot(model.fit(table, SPECIES), table, SPECIES)
        if model
        else plot(model := svmviz.fit(table, SPECIES))
    )
    assert agreement(ax, model, 3) > 0.98


@pytest.mark.parametrize("count", [3, 4])
@pytest.mark.parametrize(
    "wrapped",
    [
        lambda model, *data: FrozenEstimator(model.fit(*data)),
        lambda model, *data: FrozenEstimator(make_pipeline(StandardScaler(), model).fit(*data)),
        lambda model, *data: GridSearchCV(make_pipeline(FrozenEstimator(model.fit(*data))), {}, cv=2).fit(
            *data
        ),
        lambda model, *data: RFE(model, n_features_to_select=2).fit(*data),
        lambda model, *data: RFE(model.set_params(decision_function_shape="ovo"), n_features_to_select=2).fit(
            *data
        ),
    ],
    ids=["frozen", "frozen pipeline", "search", "wrapper", "wrapper with f by pair"],
)
def test_the_regions_of_a_wrapped_model_are_those_of_its_predict(wrapped, count):
    table, labels = datasets.make_blobs(60, centers=count, cluster_std=2.5, random_state=3)
    model = wrapped(svm.SVC(), table, labels)
    assert agreement(plot(model, table, labels), model, count) > 0.99


class Cautious(svm.SVC):
    def predict(self, X):
        return (self.decision_function(X) > 0.5).astype(int)


@pytest.mark.parametrize(
    "model", [Cautious(kernel="linear"), FixedThresholdClassifier(svm.SVC(kernel="linear"), threshold=0.5)]
)
def test_the_boundary_is_at_the_threshold_even_with_no_point_near_it(model):
    table, labels = np.array([[0, 0], [0, 2], [2, 0], [2, 2.0]]), [0, 0, 1, 1]
    boundary = np.vstack(lines(plot(model.fit(table, labels), table, labels), LIGHT.foreground))
    np.testing.assert_allclose(boundary[:, 0], 1.5, atol=0.04)


def test_a_model_that_was_fitted_on_polars_needs_no_pandas(monkeypatch):
    polars = pytest.importorskip("polars")
    monkeypatch.delitem(sys.modules, "pandas")
    frame = polars.DataFrame({"a": X[:, 0], "b": X[:, 1]})
    model = make_pipeline(StandardScaler(), svm.SVC()).fit(frame, y)
    ax = plot(model, frame[["b", "a"]], polars.Series(y))
    assert_draws(
        ax, lambda places: model.decision_function(polars.DataFrame(places, ["a", "b"], orient="row"))
    )
    assert ax.get_xlabel() == "a" and "pandas" not in sys.modules


def test_a_local_outlier_factor_has_its_outline():
    model = LocalOutlierFactor(10, novelty=True).fit(X)
    outline = np.vstack(lines(plot(model, X), LIGHT.foreground))
    assert np.median(np.abs(model.decision_function(outline))) < 0.005


@pytest.mark.parametrize(
    "model", [svm.LinearSVR(epsilon=0.3), SGDRegressor(loss="squared_epsilon_insensitive", epsilon=0.3)]
)
def test_a_linear_svr_has_its_tube(model):
    ax = plot(model.fit(X[:, :1], X[:, 1]), X[:, :1], X[:, 1])
    tube = np.vstack(lines(ax, LIGHT.classes[1], True))
    np.testing.assert_allclose(np.abs(tube[:, 1] - model.predict(tube[:, :1])), 0.3, atol=1e-6)


def test_a_named_target_titles_its_axis():
    x, price = X[:, :1], pandas.Series(X[:, 1], name="price")
    assert plot(svmviz.regress(x, price)).get_ylabel() == "price"
    assert plot(svm.SVR().fit(x, price), x, price).get_ylabel() == "price"
    assert plot(svmviz.regress(x, price.rename(None))).get_ylabel() == "y"


@pytest.mark.parametrize("own", [True, False])
def test_regression_and_one_class(own):
    x, t = X[:, :1], X[:, 1]
    peer = svm.NuSVR(tol=1e-8).fit(x, t)
    ax = plot(svmviz.regress(x, t, nu=0.5)) if own else plot(peer, x, t)
    curve, tube = np.vstack(lines(ax, LIGHT.foreground)), np.vstack(lines(ax, LIGHT.classes[1], True))
    np.testing.assert_allclose(curve[:, 1], peer.predict(curve[:, :1]), atol=1e-3)
    epsilon = np.abs(peer.predict(x) - t)[peer.support_].min()
    np.testing.assert_allclose(np.abs(tube[:, 1] - peer.predict(tube[:, :1])), epsilon, atol=1e-3)
    peer = svm.OneClassSVM(nu=0.2, tol=1e-8).fit(X)
    ax = plot(svmviz.one_class(X, nu=0.2)) if own else plot(peer, X)
    np.testing.assert_allclose(peer.decision_function(np.vstack(lines(ax, LIGHT.foreground))), 0, atol=0.01)
    assert_same_points(rings(ax), X[peer.support_])


def test_ranking_draws_an_arrow_for_each_pair():
    ax = plot(svmviz.rank(X[:4], [(0, 1), (2, 3)], kernel="linear"), direction=False, boundary=False)
    shafts = [
        line for each in ax.collections if isinstance(each, LineCollection) for line in each.get_segments()
    ]
    assert all(any(np.abs(line - X[[row, row + 1]]).max() < 0.2 for line in shafts) for row in (0, 2))


@pytest.mark.parametrize("own", [True, False])
def test_wide_data_lie_at_their_distance_from_the_boundary(own):
    table, labels = IRIS[50:], SPECIES[50:]
    peer = make_pipeline(StandardScaler(), svm.SVC(tol=1e-8)).fit(table, labels)
    solution = svmviz.fit(table, labels, scale="standard")
    ax = plot(solution) if own else plot(peer, table, labels)
    points = marks(ax, lambda each: each.get_facecolor()[:, 3].any())
    expected = np.sort(peer.decision_function(table)) * solution.margin
    np.testing.assert_allclose(np.sort(points[:, 0]), expected, atol=1e-4)
    assert "feature space" in ax.get_xlabel()


def test_a_pipeline_that_leaves_two_features_is_drawn_on_them():
    model = make_pipeline(PCA(2), svm.SVC()).fit(IRIS[50:], SPECIES[50:])
    assert_draws(plot(model, IRIS[50:], SPECIES[50:]), model[-1].decision_function)


def test_names_are_plain_text_and_columns_match_by_name():
    frame, names = pandas.DataFrame(X, columns=["$\\a{$", "b"]), np.array(["$\\x{$", "_y"])[y]
    for ax in (
        plot(svmviz.fit(frame, names)),
        plot(svm.SVC().fit(frame, names), frame[["b", "$\\a{$"]], names),
    ):
        ax.figure.draw_without_rendering()
        assert [text.get_text() for text in ax.get_legend().get_texts()] == ["$\\x{$", "_y"]
        assert ax.get_xlabel() == "$\\a{$"


def test_other_points_given_with_a_solution_are_hollow():
    ax = plot(svmviz.fit(X[:30], y[:30]), X[30:], y[30:], support=False, mistakes=False)
    assert_same_points(marks(ax, lambda each: to_hex(each.get_facecolor()[0]) == LIGHT.background), X[30:])


def test_set_limits_stay_and_shared_axes_hold_the_points_of_both():
    ax = Figure().subplots()
    ax.set(xlim=(-5, 9), ylim=(-2, 3))
    assert svmviz.plot(svmviz.fit(X, y), ax=ax) is ax
    assert (ax.get_xlim(), ax.get_ylim()) == ((-5, 9), (-2, 3))
    assert ax.images[0].get_extent() == pytest.approx([-5, 9, -2, 3], abs=0.1)
    first, second = Figure().subplots(1, 2, sharex=True, sharey=True)
    svmviz.plot(svmviz.fit(X, y), ax=first)
    svmviz.plot(svmviz.fit(X + 5, y), ax=second)
    first.figure.draw_without_rendering()
    assert first.get_xlim()[0] < X[:, 0].min() and X[:, 0].max() + 5 < first.get_xlim()[1]


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ((X, y), {}, "a Solution or a fitted scikit-learn model, not ndarray"),
        ((svm.SVC(), X, y), {}, "not fitted"),
        ((LocalOutlierFactor().fit(X), X), {}, "fit it with novelty=True"),
        ((KNeighborsClassifier().fit(X, np.c_[y, y]), X, y), {}, "several labels"),
        ((PCA(), X, y), {}, "no classifier"),
        ((svm.SVC().fit(X, y),), {}, "needs X and y"),
        ((svm.SVC().fit(X, y), X, y + 1), {}, "class 2, which the model was not trained on"),
        ((svm.SVC().fit(X, y), IRIS, SPECIES), {}, "trained on 2 columns"),
        ((make_pipeline(StandardScaler(), svm.SVC()).fit(X, y), IRIS, SPECIES), {}, "trained on 2 columns"),
        ((svm.SVC(kernel="precomputed").fit(X @ X.T, y), X @ X.T, y), {}, "precomputed"),
        ((svm.SVC().fit(X, y), X, y), {"colour": True}, "no setting named 'colour'"),
        ((svm.SVC().fit(X, y), X, y), {"legend": "no"}, "True or False"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, options, cause):
    with pytest.raises(svmviz.InputError, match=cause):
        plot(*arguments, **options)


def test_a_solution_of_a_gram_matrix_is_drawn_in_feature_space_but_not_edited():
    solution = svmviz.fit(X @ X.T, y, kernel="precomputed")
    peer = svm.SVC(kernel="linear", tol=1e-8).fit(X, y)
    points = marks(plot(solution), lambda each: each.get_facecolor()[:, 3].any())
    distances = peer.decision_function(X) / np.linalg.norm(peer.coef_)
    np.testing.assert_allclose(np.sort(points[:, 0]), np.sort(distances), atol=1e-4)
    assert len(rings(plot(svmviz.fit(IRIS @ IRIS.T, SPECIES, kernel="precomputed"))))
    with pytest.raises(svmviz.InputError, match="Gram matrix"):
        svmviz.widget(solution)
    assert "Objective" in svmviz.regress(X @ X.T, y, kernel="precomputed")._repr_mimebundle_()["text/html"]


def test_a_view_shows_the_solution_s_own_model_and_trains_nothing(monkeypatch):
    X, y = [[0, 0], [0, 2], [3, 0], [3, 2]], [0, 0, 1, 1]
    solution = svmviz.fit(X, y, kernel="linear", C=100)
    monkeypatch.setattr("svmviz.live.incremental_solver.start", lambda *_: pytest.fail("trained again"))
    ax = svmviz.plot(solution, view="weights")
    assert "0.6667" in " ".join(text.get_text() for text in ax.texts)


def test_an_estimator_s_regression_is_titled_by_its_series():
    sizes, prices = pandas.DataFrame({"size": [1.0, 2, 3]}), pandas.Series([2.0, 4, 5], name="price")
    ax = plot(estimators.SVR().fit(sizes, prices))
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("size", "price")


def test_the_terms_over_a_number_line_can_be_switched_off():
    solution = svmviz.fit([[0], [1], [2], [3]], [0, 1, 1, 0])
    assert len(plot(solution, terms=False).get_children()) < len(plot(solution).get_children())
