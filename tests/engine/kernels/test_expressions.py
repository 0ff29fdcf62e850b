import contextlib
import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics.pairwise import laplacian_kernel, polynomial_kernel, rbf_kernel
from sklearn.svm import SVC

from svmviz.engine.data.items import objects
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.build import check_kernel, choices, make_kernel, parameters, resolve_gamma
from svmviz.engine.kernels.standard import Linear, Poly, Rbf
from svmviz.engine.kernels.syntax import MAX_LENGTH, MAX_NESTING, ExpressionError
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve

X = np.random.default_rng(0).normal(size=(12, 2))
L = X @ X.T
R = rbf_kernel(X, gamma=0.5)
COSINE = L / np.sqrt(np.outer(L.diagonal(), L.diagonal()))


def build(text, items=X):
    return make_kernel(Settings(kernel=text, gamma=0.5, degree=2, coef0=1.0), items)


@pytest.mark.parametrize(
    ("text", "expected", "valid"),
    [
        ("2*rbf(gamma=0.5) + poly(degree=2, gamma=1, coef0=1)", 2 * R + (L + 1) ** 2, True),
        ("1 + linear + linear^2/2", 1 + L + L**2 / 2, True),
        ("series(linear, 3)", 1 + L + L**2 / 2 + L**3 / 6, True),
        ("(1 + linear)**5 * laplacian", (1 + L) ** 5 * laplacian_kernel(X, gamma=0.5), True),
        ("poly(3)", polynomial_kernel(X, degree=3, gamma=0.5, coef0=1), True),
        ("rbf(gamma=1/(2*1^2)) / (1/4)", 4 * R, True),
        ("normalize(linear)", COSINE, True),
        ("linear / (norm(x)*norm(z))", COSINE, True),
        ("normalize(exp(linear))", R, True),
        ("exp(-norm(x)^2/2) * exp(linear) * exp(-‖z‖^2/2)", R, True),
        ("g(x)·exp(linear)·g(z) where g(x) = exp(−||x||^2/2)", R, True),
        ("x1*z1 + z2*x2", L, True),
        ("sin(x1)*rbf*sin(z1)", np.outer(np.sin(X[:, 0]), np.sin(X[:, 0])) * R, True),
        ("3", np.full_like(L, 3), True),
        ("linear^0 + rbf^1", 1 + R, True),
        ("rbf - linear", R - L, False),
        ("-linear^2", -(L**2), False),
        ("1 - (rbf - 2*(linear + 1))", 3 - R + 2 * L, False),
        ("exp(-rbf)", np.exp(-R), False),
        ("poly(coef0=-1) + rbf", (L / 2 - 1) ** 2 + R, False),
    ],
)
def test_an_expression_has_its_value_by_every_route(text, expected, valid):
    kernel = build(text)
    assert kernel.is_psd == valid
    np.testing.assert_allclose(kernel.matrix(X, X), expected, rtol=1e-9, atol=1e-12)
    np.testing.assert_allclose(kernel.diagonal(X), expected.diagonal(), rtol=1e-9)
    np.testing.assert_allclose(build(kernel.text).matrix(X, X), expected, rtol=1e-9, atol=1e-12)
    c = np.linspace(-1, 2, len(X))
    np.testing.assert_allclose(kernel.matvec(X, c, X), c @ expected, rtol=1e-9, atol=1e-11)
    grid = kernel.grid(X, c, X[:5, 0].copy(), X[:4, 1].copy())
    np.testing.assert_allclose(grid.diagonal(), (c @ expected)[:4], rtol=1e-9, atol=1e-11)


def test_the_series_closes_in_on_exp():
    errors = [np.abs(build(f"series(linear, {n})").matrix(X, X) - np.exp(L)).max() for n in (2, 5, 10, 30)]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] < 1e-9


def test_a_single_named_kernel_comes_back_bare():
    assert build(" (linear) ") == Linear()
    assert build("rbf") == Rbf(0.5)
    assert build("poly(coef0=2, degree=4, gamma=3)") == Poly(3.0, 4, 2.0)


def test_parameters_are_those_left_out():
    assert parameters("poly") == ("gamma", "degree", "coef0")
    assert parameters("rbf(gamma=1) + poly(gamma=2, coef0=0)") == ("degree",)
    assert parameters("normalize(spectrum)") == parameters("rbf +") == ()


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("rbf + lineer", "lineer", "did you mean linear"),
        ("rbf +", "", "ends here"),
        ("(rbf", "", "')'"),
        ("2 rbf", "rbf", "operator"),
        ("rbf(gama=1)", "gama=1", "only gamma"),
        ("rbf(gamma=-1)", "gamma=-1", "greater than 0"),
        ("rbf(1, gamma=1)", "gamma=1", "twice"),
        ("rbf(gamma=linear)", "gamma=linear", "a number"),
        ("linear^1.5", "1.5", "whole number"),
        ("linear/rbf", "rbf", "not by a kernel"),
        ("rbf/(1-1)", "(1-1)", "by 0"),
        ("1e999*rbf", "1e999", "too large"),
        ("sqrt(rbf)", "sqrt(rbf)", "cannot be applied"),
        ("x1*rbf", "x1", "same function of z"),
        ("x1*rbf*z2", "z2", "same function of z"),
        ("x3*rbf*z3", "x3", "no x3"),
        ("x*rbf*z", "x", "coordinate"),
        ("g(x)*rbf*g(z)", "g(x)", "Say what g is"),
        ("rbf + spectrum(k=2)", "spectrum(k=2)", "compares strings"),
        ("__import__('os')", "'", "no meaning"),
    ],
)
def test_an_error_points_at_its_place(text, place, words):
    with pytest.raises(ExpressionError) as caught:
        build(text)
    error = pickle.loads(pickle.dumps(caught.value))
    assert text[error.start : error.end] == place
    assert words in str(error)


def test_length_and_nesting_have_limits():
    longest = "+".join(["1"] * (MAX_LENGTH // 2))
    assert build(longest).diagonal(X)[0] == MAX_LENGTH // 2
    assert build("(" * MAX_NESTING + "linear" + ")" * MAX_NESTING) == Linear()
    for text in (longest + "+1", "(" * 400 + "rbf" + ")" * 400, "-" * 900 + "rbf", "2^" * 400 + "2"):
        with pytest.raises(ExpressionError, match="at most"):
            build(text)


@pytest.mark.parametrize("text", ["exp(linear)", "normalize(exp(linear))", "exp(linear) - exp(linear)"])
def test_overflow_is_an_error(text):
    kernel, far = build(text), 100 * X
    for ask in (
        lambda: kernel.matrix(far, far),
        lambda: kernel.diagonal(far),
        lambda: kernel.matvec(far, np.ones(len(X)), far),
        lambda: kernel.grid(far, np.ones(len(X)), far[:, 0].copy(), far[:, 1].copy()),
    ):
        with pytest.raises(ValueError, match="overflows"):
            ask()


def test_undefined_factors_name_their_cause():
    with pytest.raises(ValueError, match=r"sqrt\(x1\) has no finite value"):
        build("sqrt(x1)*rbf*sqrt(z1)").matrix(X, X)
    with pytest.raises(ValueError, match="normalize needs"):
        build("normalize(-rbf)").matrix(X, X)
    assert not build("normalize(linear)").matrix(np.zeros((1, 2)), X).any()


WORDS = "rbf linear poly exp normalize series norm abs g where x z x1 z1 gamma degree 0 2 .5 1e308 pi"


@settings(max_examples=600)
@given(st.lists(st.sampled_from([*WORDS.split(), *"+-*/^(),=|()"]), max_size=9).map(" ".join) | st.text())
def test_any_text_gives_a_kernel_or_a_placed_error(text):
    try:
        kernel = build(text)
    except ExpressionError as error:
        assert 0 <= error.start <= error.end <= len(text)
    else:
        with contextlib.suppress(ValueError):
            assert np.isfinite(kernel.matrix(X, X)).all()


FORMS = ["({} + {})", "{} - {}", "{}*{}", "({})^2", "-({})/3", "series({}, 2)", "x1*({})*z1", "exp(({})/99)"]
EXPRESSIONS = st.recursive(
    st.sampled_from(["linear", "rbf", "laplacian(2)", "2", "normalize(poly)", "cos(x2^2)*cos(z2^2)"]),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner),
    max_leaves=5,
)


@settings(max_examples=200)
@given(EXPRESSIONS)
def test_text_gives_the_kernel_again_and_valid_means_no_negative_eigenvalue(text):
    kernel = build(text)
    gram = kernel.matrix(X / 3, X / 3)
    again = build(kernel.text).matrix(X / 3, X / 3)
    np.testing.assert_allclose(again, gram, rtol=1e-9, atol=1e-9)
    assert not kernel.is_psd or np.linalg.eigvalsh(gram)[0] >= -1e-12 * np.abs(gram).max()


def test_gamma_follows_scikit_learn_and_survives_no_variance():
    y = np.arange(len(X)) % 2
    for gamma in ("scale", "auto"):
        assert resolve_gamma(gamma, X) == pytest.approx(SVC(gamma=gamma).fit(X, y)._gamma)
    for flat in (np.full((7, 3), 0.1), np.array([[0.3, 0.1 + 0.2]]), np.zeros((0, 2)), objects(["a"])):
        assert resolve_gamma("scale", flat) == 1
    assert all(0 < resolve_gamma("scale", X * size) < math.inf for size in (1e-200, 1e200))


@pytest.mark.parametrize("kind", ["numbers", "strings", "graphs", "images"])
def test_each_kind_accepts_its_own_kernels_only(kind):
    for text in choices(kind):
        check_kernel(text, kind)
        with pytest.raises(ValueError, match=f"compares {kind}"):
            check_kernel(text, "graphs" if kind != "graphs" else "strings")


def test_checking_imports_nothing_heavy():
    code = (
        "import sys; from svmviz.engine.kernels.build import check_kernel;"
        "check_kernel('rbf + exp(linear)', 'numbers'); check_kernel('normalize(wl)', 'graphs');"
        "assert not {'numba', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("text", ["2*rbf + poly", "3 + series(linear, 3)", "normalize(poly)*laplacian", "2"])
def test_the_solver_agrees_with_libsvm_on_an_expression(text):
    signs = np.where(X[:, 0] * X[:, 1] > 0, 1.0, -1.0)
    fit = solve(TrainingSet(X, signs, np.ones(len(X))), Settings(kernel=text, C=5.0, tol=1e-9))
    gram = fit.kernel.matrix(X, X)
    expected = SVC(kernel="precomputed", C=5.0, tol=1e-9).fit(gram, signs).decision_function(gram)
    np.testing.assert_allclose(fit.function(X), expected, atol=1e-4)
    np.testing.assert_allclose(gram @ fit.coefficients + fit.b, fit.decision, atol=1e-9)


def test_only_kernels_with_a_strictly_positive_part_are_known_to_separate():
    assert all(build(text).separates for text in ("rbf + linear", "normalize(rbf^2*laplacian)", "exp(rbf)"))
    assert not any(build(text).separates for text in ("0*rbf + poly", "rbf - rbf", "x1*rbf*z1", "rbf*linear"))


@pytest.mark.parametrize(
    "inner",
    ["linear", "x^T z", "x^T*z", "xᵀz", "x'*z", "x.z", "x·z", "x.T @ z", "<x, z>", "dot(x,z)", "y^T x"],
)
def test_the_textbook_polynomial_is_the_poly_kernel(inner):
    for power in ("^2", "**2", "²"):
        kernel = make_kernel(Settings(kernel=f"(1 + 3*{inner}){power}"), X)
        assert isinstance(kernel, Poly) and kernel.matrix(X, X) == pytest.approx((1 + 3 * L) ** 2)


@pytest.mark.parametrize(
    "exponent",
    [
        "-norm(x-z)^2/2",
        "-0.5*||x - z||^2",
        "−‖x − z‖²/2",
        "-|z-x|**2/(2*1^2)",
        "-γ*|x-z|^2",
        "-|x-y|^2/(2*sigma^2)",
    ],
)
def test_the_textbook_gaussian_is_the_rbf_kernel(exponent):
    kernel = make_kernel(Settings(kernel=f"exp({exponent})", gamma=0.5), X)
    assert isinstance(kernel, Rbf) and kernel.matrix(X, X) == pytest.approx(R)


@pytest.mark.parametrize(
    "text", ["exp(|x-z|^2)", "exp(-|x-z|)", "norm(x-z)^2", "exp(-1/|x-z|^2)", "exp(-|x-z|^2/0)"]
)
def test_a_distance_outside_the_gaussian_is_refused(text):
    with pytest.raises(ExpressionError, match="Gaussian"):
        check_kernel(text, "numbers")
