import threading

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage

from svmviz.draw import latex
from svmviz.errors import InputError
from svmviz.live.document import Document
from svmviz.scene.scene import Scene
from svmviz.ui.event_loop import QtLoop
from svmviz.ui.formula import Paragraph
from svmviz.ui.style import DARK, Style
from tests.ui.driver import wait_until


@pytest.fixture
def document(qapp):
    document = Document(Scene(), QtLoop(), Style())
    yield document
    document.close()


def ink(widget, width):
    """Where the widget paints, and the colours of its solid pixels."""
    wait_until(lambda: not widget.busy)
    widget.resize(width, widget.heightForWidth(width))
    image = QImage(widget.size(), QImage.Format.Format_RGBA8888)
    image.fill(0)
    widget.render(image, renderFlags=widget.RenderFlag.DrawChildren)
    pixels = np.array(image.constBits()).reshape(image.height(), width, 4)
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
        latex.typeset(latex.Source(bad))


def test_dollar_signs_pair_up_or_are_escaped():
    assert latex.pieces(r"\$5 for $x$") == ["$5 for ", latex.Source("x", True), ""]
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
        latex.typeset(latex.Source(digit))
    assert [latex.known(latex.Source(digit)) is not None for digit in "123"] == [False, True, True]


def test_a_formula_shrinks_to_fit_and_follows_the_style(document):
    formula = Paragraph(document, r"$\frac{1}{2}\Vert w \Vert^2 + C \sum_i \xi_i = 12.5$", size=15)
    wide, narrow = ink(formula, 600)[0], ink(formula, 80)[0]
    assert len(narrow) < len(wide)
    assert narrow[:, 70:].any()
    document.restyle(theme=DARK, scale=2.0)
    large, colours = ink(formula, 600)
    assert np.ptp(np.nonzero(large)[1]) == pytest.approx(2 * np.ptp(np.nonzero(wide)[1]), rel=0.03)
    assert np.abs(colours - np.array(QColor(DARK.foreground).getRgb()[:3])).max() <= 2


def test_an_inline_formula_stands_on_the_baseline_of_the_text(document):
    painted = ink(Paragraph(document, r"HH $\mathrm{H}$", size=30), 300)[0]
    columns = np.flatnonzero(painted.any(axis=0))
    feet = [np.nonzero(painted[:, part])[0].max() for part in (columns[:8], columns[-8:])]
    assert feet[0] == feet[1]


def test_text_wraps_and_is_never_markup(document):
    marked, plain = Paragraph(document, "<b>one</b> two $x$"), Paragraph(document, "one two $x$")
    assert ink(marked, 400)[0].sum() > 1.4 * ink(plain, 400)[0].sum()
    assert plain.heightForWidth(40) > 1.9 * plain.heightForWidth(400)


def test_changing_numbers_are_set_off_the_gui_thread_and_the_last_is_shown(document, monkeypatch):
    threads, outlines = [], latex._render
    monkeypatch.setattr(latex, "_render", lambda s: threads.append(threading.current_thread()) or outlines(s))
    formula = Paragraph(document)
    for value in range(7000, 7050):
        formula.set_text(f"$b = {value}$")
    assert np.array_equal(ink(formula, 200)[0], ink(Paragraph(document, "$b = 7049$"), 200)[0])
    assert len(threads) == 2
    assert threading.main_thread() not in threads
