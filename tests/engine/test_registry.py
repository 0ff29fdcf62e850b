import pytest

from svmviz.cli.arguments import parse
from svmviz.engine.settings import Settings
from svmviz.engine.training.parameters import (
    DEFAULTS,
    PARAMETERS,
    check,
    conflict,
    overridden,
    saved_settings,
)
from svmviz.errors import InputError


def test_each_setting_has_an_entry_and_a_flag():
    assert PARAMETERS.keys() == {*DEFAULTS, "sigma", "class_weight"}
    without_flag = PARAMETERS.keys() - vars(parse(["fit", "data.csv"])).keys()
    assert without_flag == {"neighbours", "max_iter", "precomputed"}


@pytest.mark.parametrize("name", DEFAULTS)
def test_a_value_of_the_wrong_type_is_refused_by_name(name):
    with pytest.raises(InputError, match=f"^{name} must be"):
        check(Settings(**{name: [1]}))


def test_a_private_setting_is_saved_only_away_from_its_default():
    assert "neighbours" in DEFAULTS.keys() - saved_settings(Settings()).keys()
    assert saved_settings(Settings(neighbours=3))["neighbours"] == 3


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"loss": "logistic"}, "The logistic loss needs the sgd solver: smo solves"),
        ({"penalty": "l1", "solver": "platt"}, "The L1 penalty needs the sgd solver: platt solves"),
        ({"penalty": "l1", "solver": "sgd"}, "must be linear or poly"),
        ({"penalty": "l1", "solver": "sgd", "kernel": "poly", "coef0": -1}, "coef0 is negative"),
        ({"task": "regress", "loss": "square", "C": float("inf")}, "The square loss needs a finite C"),
        ({"task": "rank", "solver": "platt"}, "moves α in pairs"),
    ],
)
def test_a_conflict_names_its_cause(settings, reason):
    assert reason in conflict(Settings(**settings))


def test_the_word_for_none_on_the_command_line_replaces_a_saved_value():
    typed = parse(["fit", "scene.svmviz", "--epochs", "auto"]).epochs
    assert typed is not None and overridden(Settings(epochs=3), {"epochs": typed}).epochs is None
