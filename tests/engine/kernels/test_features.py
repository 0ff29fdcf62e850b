"""A feature map that the user types, and kernels as lecture notes spell them."""

import numpy as np
import pytest
from sklearn.svm import SVC

import svmviz
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.kernels.formula import Formula
from svmviz.engine.results.functions import Expansion
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve
from svmviz.figure.contours import traced
from svmviz.figure.field import Field
from svmviz.files.exports.script import sklearn_script
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.scene.training import training_split

X = np.random.default_rng(0).uniform(0.2, 2, (60, 2))
Y = (X[:, 0] - 1) ** 2 + 0.3 * X[:, 1] > 0.6
TEXT = "features(x1, x1^2, sqrt(x2)*ln(x1), -x2/2 + 1, 3)"


def phi(A):
    x1, x2 = A.T
    return np.column_stack([x1, x1**2, np.sqrt(x2) * np.log(x1), 1 - x2 / 2, np.full(len(A), 3)])


def kernel_of(text, items=X):
    return make_kernel(Settings(kernel=text, gamma=0.3), items)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (TEXT, phi(X) @ phi(X).T),
        (f"(1 + {TEXT})^2 + linear", (1 + phi(X) @ phi(X).T) ** 2 + X @ X.T),
        ("features(x₁², sqrt(2))", np.outer(X[:, 0] ** 2, X[:, 0] ** 2) + 2),
    ],
)
def test_values_text_and_code(text, expected):
    kernel = kernel_of(text)
    np.testing.assert_allclose(svmviz.gram(text, X), expected)
    np.testing.assert_allclose(kernel.diagonal(X), expected.diagonal())
    np.testing.assert_allclose(eval(kernel.code(), {"np": np, "A": X, "B": X}), expected)
    assert kernel_of(kernel.text).text == kernel.text and kernel.is_psd


def test_it_is_the_linear_machine_on_those_features():
    solution, peer = svmviz.fit(X, Y, kernel=TEXT, C=10), SVC(kernel="linear", C=10, tol=1e-10).fit(phi(X), Y)
    assert solution.status == "optimal"
    np.testing.assert_allclose(solution.decision_function(X), peer.decision_function(phi(X)), atol=1e-3)
    np.testing.assert_allclose([*solution.w, solution.b], [*peer.coef_[0], *peer.intercept_], atol=1e-3)
    assert solution.feature_names == ["x1", "x1^2", "sqrt(x2)*ln(x1)", "-x2/2 + 1", "3"]


@pytest.mark.parametrize(
    "settings",
    [
        {"scale": "standard"},
        {"C": np.inf},
        {"nu": 0.3},
        {"solver": "interior-point"},
        {"solver": "sgd", "loss": "logistic", "penalty": "l1", "epochs": 50},
    ],
)
def test_w_gives_f_whatever_solves_it(settings):
    solution = svmviz.fit(X, Y, kernel="features(x1, x1^2, x2)", **settings)
    x1, x2 = ((X - X.mean(axis=0)) / X.std(axis=0) if "scale" in settings else X).T
    f = np.column_stack([x1, x1**2, x2]) @ solution.w + solution.b
    np.testing.assert_allclose(solution.decision_function(X), f, atol=1e-8)


@pytest.mark.parametrize("text", [TEXT, f"{TEXT} + rbf"])
@pytest.mark.parametrize("settings", [{}, {"C": 0.1}])
def test_the_exported_script_gives_the_same_f(text, settings):
    scene = Scene(Points.of(X, Y.astype(int)), Settings(kernel=text, **settings))
    fit, script = solve(training_split(scene).examples, scene.settings), {"__name__": "exported"}
    exec(sklearn_script(scene, fit), script)
    np.testing.assert_allclose(script["decision_function"](X), fit.decision, atol=2e-3)


def test_on_a_line_x_is_the_one_column():
    assert kernel_of("features(x, x**2, |x|)", X[:, :1]).text == "features(x1, x1^2, norm(x))"


def test_the_plane_is_blank_where_a_feature_has_no_value():
    field = kernel_of("features(log(x1), x2)").grid(X[:1], np.ones(1), np.array([-1.0, 1]), np.array([2.0]))
    np.testing.assert_allclose(field, [[np.nan, 2 * X[0, 1]]])


def test_no_boundary_is_drawn_where_a_feature_ends():
    function = Expansion(kernel_of("features(sqrt(x1))"), X[:1], np.ones(1), 1.0)  # positive where it exists
    xs = np.linspace(-1, 1, 10)
    values = function.grid(xs, xs)
    assert traced(Field(xs, xs, np.nan_to_num(values), np.isnan(values)), [0.5]) == [[]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("features", r"List the features, as in features\(x1, x1\^2\)"),
        ("features()", "List the features"),
        ("features(x3)", "There is no x3: the last coordinate here is x2"),
        ("features(x)", "Use a coordinate"),
        ("features(age)", "cannot use 'age': the columns are x1, x2"),
        ("features(x1x2)", r"as in x1\*x2"),
        ("features(z1)", "function of one point"),
        ("features(sine(x1))", "did you mean sin"),
        ("features(sin)", "sin takes one value"),
        ("features(abs())", "abs takes one value"),
        ("features(a=x1)", "formulas with no names"),
        ("features(x1,", "ends here"),
        ("features(__import__('os'))", "has no meaning"),
        ("features(log(x1 - 1))", r"log\(x1 - 1\) has no finite value at x = "),
        ("features(9^9^9^9)", "no finite value"),
    ],
)
def test_a_bad_expression_gets_a_sentence(text, message):
    with pytest.raises(svmviz.InputError, match=message):
        svmviz.fit(X, Y, kernel=text)


def test_a_formula_by_itself():
    np.testing.assert_allclose(Formula.parse("sin(2*pi*x)", 1)(X[:, :1]), np.sin(2 * np.pi * X[:, 0]))
    with pytest.raises(svmviz.InputError, match="The formula needs"):
        Formula.parse("sin(x1) +")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("(1 + x^T x')^2", "poly(2, 1, 1)"),
        ("K(x, x') = (1 + xᵀx′)²", "poly(2, 1, 1)"),
        ("(x_i^T x_j + 1)^3", "poly(3, 1, 1)"),
        ("(γ x·x' + 1)^2", "poly(2, 0.3, 1)"),
        ("(1 + 2 <x, x'>)^2", "poly(2, 2, 1)"),
        ("x'^T x", "linear"),
        ("x' * z", "linear"),
        ("exp(-||x - x'||^2 / 2)", "rbf(0.5)"),
        ("exp(-γ‖x - x'‖²)", "rbf(0.3)"),
        ("exp(-‖xᵢ - xⱼ‖² / (2σ²))", "rbf(0.3)"),
        ("exp(-‖x - z‖^2 / 2σ^2)", "rbf(0.3)"),
        ("g(x) * rbf * g(x') where g(x) = x1", "x1*rbf*z1"),
    ],
)
def test_the_spellings_of_lecture_notes(written, meant):
    np.testing.assert_allclose(kernel_of(written).matrix(X, X), kernel_of(meant).matrix(X, X), rtol=1e-11)
