import numpy as np
import pytest

from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.runtime.slices import finish
from svmviz.engine.settings import Settings
from svmviz.figure import kernel_rules
from svmviz.figure.kernel_values import compare, coverage, gram_of
from svmviz.figure.outcome import Outcome
from svmviz.scene import edits, structured
from svmviz.scene.generators import opening


@pytest.mark.parametrize("kind", ["numbers", *structured.EXAMPLES])
def test_every_rule_but_the_last_gives_a_valid_kernel(kind):
    items = (opening() if kind == "numbers" else structured.example(kind)).points.items
    kernels = [make_kernel(Settings(kernel=rule.expression), items) for rule in kernel_rules.rules(kind)]
    assert [kernel.is_psd for kernel in kernels] == [True] * (len(kernels) - 1) + [False]


def test_the_gram_matrix_leaves_out_test_points_and_follows_the_input_in_regression():
    scene = edits.change(opening("regress"), [0, 1], held_out=True)
    found = finish(gram_of(Outcome(scene))).inspection
    inputs = scene.points.items[found.rows, 0]
    assert sorted(found.rows) == list(range(2, len(scene.points))) and (np.diff(inputs) >= 0).all()
    np.testing.assert_allclose(found.gram, np.outer(inputs, inputs))


def test_a_normalised_value_is_accounted_for():
    found = finish(compare(Outcome(structured.example("strings")), [0, 2]))
    total = found.shared.breakdowns[0].value
    assert total and found.values[2] == pytest.approx(total / np.sqrt(np.prod(found.squares)))


def test_the_longest_piece_covers_a_character():
    assert coverage("aaab-b", ["aa", "b", "aab"]) == [2, 3, 3, 3, 0, 1]
