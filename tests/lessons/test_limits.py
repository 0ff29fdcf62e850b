import random
from pathlib import Path

import pytest
import ziamath

from svmviz.draw import latex
from svmviz.engine.runtime.slices import finish
from svmviz.errors import InputError
from svmviz.lessons import reader
from svmviz.lessons.evaluator import Evaluator
from svmviz.lessons.language import Vocabulary, parse
from svmviz.scene.scene import Scene
from tests.lessons.fuzzing import SAMPLE, TRIALS

REFUSED = Path(__file__).parent / "refused"


@pytest.fixture
def no_layout(monkeypatch):
    """A refusal is quick because it comes before the layout."""
    monkeypatch.setattr(ziamath, "Latex", lambda *_, **__: pytest.fail("The formula was laid out."))


@pytest.mark.parametrize(
    ("name", "cause"),
    [("lesson_deep_formula", "nested more than 8 deep"), ("lesson_rule", "more than 20 em")],
)
def test_a_lesson_with_a_formula_past_a_limit_is_refused(name, cause, no_layout):
    with pytest.raises(InputError, match=f"step 1, text: The formula .* {cause}"):
        finish(reader.read_lesson(REFUSED / f"{name}.toml"))


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        (r"\frac{1}{" * 9 + "x" + "}" * 9, "nested"),
        ("x^{" * 9 + "x" + "}" * 9, "nested"),
        (r"\sqrt" * 12 + " x", "nested"),
        (r"\begin{matrix}" * 12 + "x" + r"\end{matrix}" * 12, "nested"),
        ("{" * 7 + "x+" * 500 + "}" * 7, "too many symbols"),
        ("x+" * 900, "side by side"),
        (r"\left(" + r"x \\ " * 500 + r"\right)", "50 rows"),
        (r"x \hspace{9999in} x", "20 em"),
        (r"\left(\rule{1em}{99999pt}\right)", "20 em"),
        (r"\rule{1em}{19em} \\" * 6, "100 em high"),
        (r"\newcommand{\a}[1]{#1#1#1#1}" + r"\a{" * 20 + "x" + "}" * 20, "defines a command"),
        (r"\begin{alignat}{999999999} x \end{alignat}", "100 columns"),
    ],
    ids=lambda value: value[:20],
)
def test_a_formula_past_a_limit_is_refused_before_its_layout(formula, cause, no_layout):
    with pytest.raises(InputError, match=cause):
        latex.typeset(latex.LatexSource(formula))


def test_a_formula_at_the_limit_of_depth_is_set():
    assert latex.typeset(latex.LatexSource("{" * 8 + "x" + "}" * 8)).width == pytest.approx(0.66, abs=0.05)


@pytest.mark.parametrize("line", ["KEY = 1", "[KEY]", "x = { KEY = 1 }"])
@pytest.mark.parametrize("part", ["a.", "1.", "'a' . ", r'"\"".'])
def test_a_long_dotted_key_is_refused_before_it_is_parsed(line, part, monkeypatch):
    monkeypatch.delattr(reader.tomllib, "loads")
    text = "svmviz_lesson = 1\ntitle = 't'\n" + line.replace("KEY", part * 20_000 + "a")
    with pytest.raises(InputError, match="line 3 has a key with more than 16 dots"):
        finish(reader.parse_lesson(text.encode(), SAMPLE))


def test_a_long_line_of_points_is_read():
    points = [[number + 0.5, 0.25] for number in range(5000)]
    text = f"svmviz_lesson = 1\ntitle = 't'\n[[step]]\ntitle = 's'\nscene.negative = {points}"
    assert finish(reader.parse_lesson(text.encode(), SAMPLE)).steps[0].scene.points.items.tolist() == points


@pytest.mark.parametrize("number", ["sqrt(-1)", "log(0)", "(-8)^0.5", "0^-1", "exp(1000)"])
def test_a_number_outside_a_domain_does_not_exist(number):
    assert finish(Evaluator(Scene()).holds(parse(f"{number} > 0", "condition", Vocabulary()))) is None


@pytest.mark.parametrize("name", TRIALS)
def test_random_input_gives_a_result_or_an_input_error(name):
    (make, attempt), chance, refused = TRIALS[name], random.Random(0), 0
    for _ in range(80):
        try:
            attempt(*make(chance))
        except InputError:
            refused += 1
    assert 0 < refused < 80
