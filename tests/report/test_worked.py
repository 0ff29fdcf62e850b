import math
import re
import shutil
import subprocess
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
import ziamath
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import SVC

from svmviz.engine.data.items import objects
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve
from svmviz.report.worked.solution import point_labels, work_out
from svmviz.scene.points import Points
from tests.engine.samples import sample

HARD = Settings(kernel="linear", C=math.inf)
XOR = [[1, 1], [-1, -1], [1, -1], [-1, 1]], [-1, -1, 1, 1]


def fit_of(x, y, chosen):
    return solve(TrainingSet(np.array(x, float), np.array(y, float), np.ones(len(y))), chosen)


def lines(worked):
    return [line for section in worked.sections for line in section.lines]


def test_a_textbook_hard_margin():
    worked = work_out(fit_of([[1, 1], [2, 3], [3, 3.5]], [-1, 1, 1], HARD))
    assert worked.exact and worked.alpha == (Fraction(2, 5), Fraction(2, 5), 0)
    assert (worked.w, worked.b) == ((Fraction(2, 5), Fraction(4, 5)), Fraction(-11, 5))
    assert r"3\,w_{1} + 3.5\,w_{2} + b \geq 1" in worked.latex and r"b = -\frac{11}{5}" in worked.latex


def test_the_margin_the_band_and_the_boundary_are_exact():
    latex = work_out(fit_of([[1, 1], [2, 3], [3, 3.5]], [-1, 1, 1], HARD)).latex
    assert r"1 / \Vert w \Vert = \frac{\sqrt{5}}{2} \approx 1.118" in latex
    assert r"2 / \Vert w \Vert = \sqrt{5} \approx 2.2361" in latex
    assert r"2\,x_{1} + 4\,x_{2} = 11" in latex and "f(x^{(1)})" in latex and "f(x_" not in latex
    assert r"2 / \Vert w \Vert = 3 " in work_out(fit_of([[3], [0]], [-1, 1], HARD)).latex


def test_xor_with_the_quadratic_kernel():
    worked = work_out(fit_of(*XOR, replace(HARD, kernel="poly", degree=2, gamma=1, coef0=1)))
    assert worked.alpha == (Fraction(1, 8),) * 4 and "f(x) = -x_{1} x_{2}" in worked.latex


def test_with_no_free_support_vector_b_is_the_middle():
    worked = work_out(fit_of([[0], [1]], [-1, 1], replace(HARD, C=0.1)))
    assert worked.b == Fraction(-1, 20) and "middle" in worked.latex


@settings(max_examples=120)
@given(
    st.integers(0, 10**6),
    st.integers(2, 12),
    st.sampled_from([0.1, 1, 10]),
    st.sampled_from(["linear", "poly"]),
)
def test_lattice_scenes_full_of_ties_are_exact(seed, count, C, kernel):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(-3, 4, (count, 2)) / 2, [-1, 1, *rng.choice([-1, 1], count - 2)]
    fit = fit_of(x, y, Settings(kernel=kernel, C=C, degree=2, gamma=1, coef0=1))
    worked = work_out(fit)
    assert worked.exact and [line.holds for line in lines(worked)].count(True) == count + 2
    signed = np.array(worked.alpha, float) * y
    np.testing.assert_allclose(fit.kernel.matrix(x, x) @ signed + float(worked.b), fit.decision, atol=1e-4)


def test_a_wrong_answer_is_not_passed():
    fit = fit_of([[0], [1], [3]], [-1, 1, 1], HARD)
    worked = work_out(replace(fit, alpha=np.array([2 / 9, 0, 2 / 9])))
    assert not worked.exact and "fails" in worked.latex and "No exact solution" in worked.latex


@pytest.mark.parametrize(
    "kernel", ["linear", "poly", "rbf", "substring", "features(x1^2, -abs(x2)/3, exp(x1))"]
)
def test_every_line_can_be_typeset(kernel):
    examples = sample("classify", 1, 6)
    if kernel == "substring":
        examples = replace(examples, items=objects(["a$", "ab", "b%", "ba", "abc", "c"]))
    worked = work_out(solve(examples, Settings(kernel=kernel, degree=2, coef0=1)))
    assert worked.exact == (kernel in ("linear", "poly")) and worked.latex.isascii()
    for line in lines(worked):
        assert line.holds is not False and "\\" not in ziamath.zmath.tex2mml(line.latex)
        assert ziamath.Latex(line.latex).getsize()[0] > 0


@pytest.mark.parametrize(
    ("scene", "chosen", "reason"),
    [
        (XOR, HARD, "No boundary separates"),
        (XOR, Settings(solver="sgd"), "needs α"),
        (XOR, Settings(solver="sgd", loss="square"), "hinge loss"),
        ((np.arange(14)[:, None], [-1, 1] * 7), Settings(), "at most 12 points"),
    ],
)
def test_refusals(scene, chosen, reason):
    with pytest.raises(ValueError, match=reason):
        work_out(fit_of(*scene, chosen))


def test_it_says_where_another_answer_may_differ():
    square = work_out(fit_of([[0, 0], [0, 1], [2, 0], [2, 1]], [-1, -1, 1, 1], HARD)).latex
    assert "4 points lie on the margin; the multipliers are not unique" in square
    assert "fixes the multipliers" not in square
    assert r"-1 \leq b \leq \frac{1}{2}" in work_out(fit_of([[0], [1]], [-1, 1], replace(HARD, C=0.5))).latex
    assert "Here w = 0" in work_out(fit_of([[0], [1], [2]], [1, -1, 1], replace(HARD, C=1))).latex
    assert "unique" not in work_out(fit_of([[0], [1]], [-1, 1], HARD)).latex


def twelve_points(kernel, columns=2, decimals=3):
    x = np.random.default_rng(0).normal(0, 3, (12, columns)).round(decimals)
    return work_out(fit_of(x, [-1, 1] * 6, Settings(kernel=kernel, C=7.5, gamma=0.5, degree=2, coef0=1)))


def test_a_wide_q_is_written_a_few_columns_at_a_time():
    latex = twelve_points("rbf").latex
    widths = [len(columns) for columns in re.findall(r"\\begin\{array\}\{(r+)\}", latex)]
    assert sum(widths) == 12 and max(widths) <= 4 and "columns 1 to" in latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_fits_the_page(tmp_path):
    cases = [(kernel, *shape) for kernel in ("linear", "poly", "rbf") for shape in ((2, 0), (2, 9), (6, 2))]
    body = "".join(twelve_points(*case).latex for case in cases)
    head = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
    (tmp_path / "worked.tex").write_text(head + body + r"\end{document}")
    command = ["pdflatex", "-interaction=nonstopmode", "worked.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert re.findall(r"Overfull.*", log) == []


@pytest.mark.parametrize(
    ("names", "shown"),
    [("PQRST", r"\alpha_{Q}"), (["", "$", "R", "S", "T"], r"\alpha_{5}"), ("PPPPP", "x^{(5)}")],
)
def test_points_go_by_their_short_names_or_else_by_their_rows(names, shown):
    labels = point_labels(Points.of(np.zeros((5, 2)), names=list(names)), np.arange(1, 5))
    assert (
        shown
        in work_out(fit_of(*XOR, replace(HARD, kernel="poly", degree=2, gamma=1, coef0=1)), labels).latex
    )


def test_the_features_of_the_user_are_worked_in_fractions():
    x, y = [[-2], [0], [0.5], [3]], [1, -1, -1, 1]
    worked = work_out(fit_of(x, y, Settings(kernel="features(x1, x1^2)", C=np.inf)))
    features = np.hstack([x, np.square(x)])
    judge = SVC(kernel="linear", C=1e6, tol=1e-10).fit(features, y)
    assert worked.exact and all(isinstance(value, Fraction) for value in worked.w)
    assert [*map(float, worked.w), float(worked.b)] == pytest.approx(
        [*judge.coef_[0], *judge.intercept_], abs=1e-5
    )
    assert r"\phi(x) = \left(x_{1}, x_{1}^{2}\right)" in worked.latex
    assert r"\phi(x^{(1)}) = \left(-2, 4\right)" in worked.latex


@pytest.mark.parametrize(
    ("formula", "latex", "exact"),
    [
        ("exp(-0.3*(x1 + 2)^2)", r"\mathrm{exp}\left(- 0.3 \, \left(x_{1} + 2\right)^{2}\right)", False),
        ("abs(x1 - 1)/(2*x1 + 9)", r"\left|x_{1} - 1\right| / \left(2 \, x_{1} + 9\right)", True),
        ("pi*sqrt(x1^2)", r"\pi \, \sqrt{x_{1}^{2}}", False),
    ],
)
def test_a_feature_is_typeset_and_exact_where_it_can_be(formula, latex, exact):
    fit = fit_of([[-2], [0], [0.5], [3]], [1, -1, -1, 1], Settings(kernel=f"features(x1, {formula})", C=10))
    worked = work_out(fit)
    assert worked.exact == exact and latex in worked.sections[0].lines[0].latex
    assert [float(value) for value in worked.w] == pytest.approx(fit.feature_weights, abs=1e-4)
    assert all(line.holds is not False for section in worked.sections for line in section.lines)
