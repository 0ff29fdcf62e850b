import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage, QPainter

from svmviz.draw import latex
from svmviz.draw.box import Box
from svmviz.draw.text import Text, iter_typeset, paragraph_sources
from svmviz.engine.runtime.slices import finish
from svmviz.errors import InputError
from svmviz.ui.paint.painter import QtPainter
from svmviz.ui.style import DARK, Style

pytestmark = pytest.mark.usefixtures("qapp")
USUAL = Style()


def ink(source, width, size=13, style=USUAL):
    """Where a paragraph paints, and the colours of its solid pixels."""
    text = Text(finish(iter_typeset(paragraph_sources(source))), size=size)
    height = round(text.heights(width, style)[0])
    image = QImage(width, height, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        text.paint(QtPainter(painter, style), Box(0, 0, width, height))
    pixels = np.array(image.constBits()).reshape(height, width, 4)
    return pixels[..., 3] > 100, pixels[pixels[..., 3] > 240][:, :3]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (r"\frac{1}{", "brace"),
        ("x}", "brace"),
        (r"\foo x", r"\\foo"),
        ("x^", "incomplete"),
        ("", "incomplete"),
    ],
)
def test_bad_latex_is_refused_with_its_cause(bad, cause):
    with pytest.raises(InputError, match=cause):
        latex.typeset(latex.LatexSource(bad))


def test_dollar_signs_pair_up_or_are_escaped():
    assert latex.pieces(r"\$5 for $x$") == ["$5 for ", latex.LatexSource("x", True), ""]
    with pytest.raises(InputError, match="closes"):
        latex.check_text("a $x")


def test_a_long_sum_is_cut_only_outside_its_brackets():
    term = r"0.12345\,\left(1.2345 + 6.789, \frac{1 + 2}{3} - 4.321\right)"
    assert [part.latex for part in latex.breakable(f"w = {term} - {term}")] == [
        f"w = {term}",
        rf"- \; {term}",
    ]


def test_the_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(latex, "KEPT", 2)
    monkeypatch.setattr(latex, "_kept", type(latex._kept)())
    for digit in "123":
        latex.typeset(latex.LatexSource(digit))
    assert [latex.known(latex.LatexSource(digit)) is not None for digit in "123"] == [False, True, True]


def test_a_formula_shrinks_to_fit_and_follows_the_style():
    formula = r"$\frac{1}{2}\Vert w \Vert^2 + C \sum_i \xi_i = 12.5$"
    wide, narrow = ink(formula, 600, 15)[0], ink(formula, 80, 15)[0]
    assert len(narrow) < len(wide)
    assert narrow[:, 70:].any()
    large, colours = ink(formula, 600, 15, Style(DARK, 2.0))
    assert np.ptp(np.nonzero(large)[1]) == pytest.approx(2 * np.ptp(np.nonzero(wide)[1]), rel=0.03)
    assert np.abs(colours - np.array(QColor(DARK.foreground).getRgb()[:3])).max() <= 2


def test_an_inline_formula_stands_on_the_baseline_of_the_text():
    painted = ink(r"HH $\mathrm{H}$", 300, 30)[0]
    columns = np.flatnonzero(painted.any(axis=0))
    feet = [np.nonzero(painted[:, part])[0].max() for part in (columns[:8], columns[-8:])]
    assert feet[0] == feet[1]


def test_text_wraps_and_is_never_markup():
    assert ink("<b>one</b> two $x$", 400)[0].sum() > 1.4 * ink("one two $x$", 400)[0].sum()
    assert len(ink("one two $x$", 40)[0]) > 1.9 * len(ink("one two $x$", 400)[0])
