from pathlib import Path

import pytest

from svmviz.engine.runtime.slices import finish
from svmviz.errors import InputError
from svmviz.lessons.reader import parse_lesson


def step(fields):
    source = f"""svmviz_lesson = 3
title = 'A plot'
[[step]]
title = 'One'
scene = {{ generate = 'blobs' }}
question = 'Well?'
{fields}"""
    return finish(parse_lesson(source.encode(), Path("mine.toml"), False)).steps[0]


def test_a_plot_opens_its_dock_once():
    found = step("plot = 'c_path'\nreveal.plot = 'c_path'\nreveal.curves = ['margin']")
    assert found.start.docks == found.reveal.docks == ("c_path",)
    assert found.reveal.view_options == {"c_path": {"curves": ("margin",)}}
    assert step("docks = ['dual']\nreveal.plot = 'gram'").reveal.docks == ("gram",)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("plot = 'duel'", "plot: there is no dock “duel”. Did you mean “dual”"),
        ("plot = 'dual'\ncurves = ['margin']", "curves: they need a plot that is one of .*c_path.*loss_plot"),
        ("plot = 'c_path'\ncurves = ['hinge']", "curves: there is no curve “hinge”"),
    ],
)
def test_a_mistake_in_a_plot_is_named(fields, message):
    with pytest.raises(InputError, match=message):
        step(fields)
