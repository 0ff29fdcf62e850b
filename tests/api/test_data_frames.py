import numpy as np
import pandas as pd
import pytest

import svmviz
from svmviz.errors import InputError

TABLE = pd.DataFrame({"length": [0.0, 1, 4, 5], "width": [3.0, 2, 1, 1], "species": ["a", "a", "b", "b"]})
X = TABLE[["length", "width"]]
FUNCTIONS = {
    "fit": lambda X: svmviz.fit(X, TABLE.species).decision_function,
    "c_path": lambda X: svmviz.c_path(X, TABLE.species, [1, 2])[1].decision_function,
    "regress": lambda X: svmviz.regress(X, [0, 1, 2, 3]).predict,
    "rank": lambda X: svmviz.rank(X, [(0, 1), (2, 3)]).predict,
    "gram": lambda X: lambda others: svmviz.gram("rbf", X, others),
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_columns_are_matched_by_name(name):
    function = FUNCTIONS[name](X)
    right = function(X.to_numpy())
    assert not np.allclose(function(X.to_numpy()[:, ::-1]), right)
    for new in (
        TABLE[["width", "length"]],
        TABLE[["species", "width", "length"]],
        pd.DataFrame(X.to_numpy()),
    ):
        assert np.array_equal(function(new), right)
    with pytest.raises(InputError, match="lacks the column 'width'"):
        function(X.rename(columns={"width": "height"}))


def test_columns_without_names_go_by_position_unless_only_their_order_differs():
    numbered = pd.DataFrame(X.to_numpy())
    function = FUNCTIONS["fit"](numbered)
    assert np.array_equal(function(X), function(numbered))
    assert np.array_equal(function(numbered[[1, 0]]), function(numbered))


def test_a_repeated_name_is_refused_only_where_it_is_ambiguous():
    repeated = TABLE[["length", "length", "width"]]
    solution = svmviz.fit(repeated, TABLE.species)
    assert solution.predict(repeated).tolist() == TABLE.species.tolist()
    with pytest.raises(InputError, match="more than one is named 'length'"):
        solution.predict(TABLE[["width", "length", "length"]])


def test_the_solution_of_a_window_knows_the_names_of_its_columns_and_classes(qtbot):
    window = svmviz.show(X, TABLE.species, block=False, kernel="linear")
    qtbot.waitUntil(lambda: window.solution is not None, timeout=240_000)
    solution, new = window.solution, TABLE[["width", "length"]]
    window.close()
    assert solution.predict(new).tolist() == ["a", "a", "b", "b"]
    assert solution.predict(new, names=True).tolist() == ["a", "a", "b", "b"]
    assert solution.class_names.tolist() == ["a", "b"]


def test_every_kind_of_gap_is_filled():
    gaps = pd.DataFrame({"a": [0, 1, None, 4], "b": [1, None, 2, 0]})
    expected = svmviz.fit(gaps, [0, 0, 1, 1], missing="median").decision_function(gaps)
    for given in (gaps.astype("Int64"), [[0, 1], [1, None], [None, 2], [4, 0]]):
        found = svmviz.fit(given, [0, 0, 1, 1], missing="median").decision_function(given)
        assert found.tolist() == expected.tolist()


def test_an_array_given_as_a_setting_is_not_printed():
    with pytest.raises(ValueError, match=r"^nu must be a number, not an array of shape \(2,\)\.$"):
        svmviz.one_class([[0], [1]], pd.Series([0, 1]))
