import math

import pytest

from svmviz.errors import InputError
from svmviz.scene.value_lists import parse_values


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("10,1,0.1,1", (10, 1, 0.1)),
        ("0.01,0.03,10,30,", (0.01, 0.03, 10, 30)),
        (" [0.1, 1, 1e3] ", (0.1, 1, 1000)),
        ("0.1 1\t1/4 inf", (0.1, 1, 0.25, math.inf)),
        ("0,1; 0,3;1", (0.1, 0.3, 1)),
        ("1,0.5,0.25", (1, 0.5, 0.25)),
        ("2^−1,2**0,2^(1)", (0.5, 1, 2)),
        ("2^-5, 2^-3, ..., 2^3", (2**-5, 2**-3, 0.5, 2, 8)),
        ("1, 0.1, …, 1e-4", (1, 0.1, 0.01, 0.001, 0.0001)),
        ("", ()),
    ],
)
def test_a_list_as_people_type_it(text, values):
    assert parse_values(text, "C") == values


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1, ten", "ten"),
        ("1, -2", "greater than 0"),
        ("nan", "greater than 0"),
        ("10^999", "must be numbers"),
        ("0,5", "comma may be part"),
        ("1,5 2,5", "comma may be part"),
        ("100, 1,000", "comma may be part"),
        ("0.01, 0.03, ..., 30", "does not reach 30"),
        ("1, 2, ..., inf", "does not reach"),
        ("1, ..., 30", "two values before"),
        ("1, 2, ..., 2^900", "at most 50"),
    ],
)
def test_a_bad_list_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_values(text, "C")
