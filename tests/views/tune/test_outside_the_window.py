"""A view's options as keywords of `plot` and as flags of `render`."""

import html

import pytest

import svmviz
from svmviz.cli import main
from svmviz.files import scene_format
from tests.views.tune.scenes import made, parts

SCENE = made("moons", 20, kernel="rbf")


def test_plot_takes_a_views_options():
    figure = pytest.importorskip("matplotlib.figure").Figure((9, 5))
    solution = svmviz.fit(*parts(SCENE)[:2], kernel="rbf")
    options = {"vary": {"gamma": [0.1, 1, 10]}, "score": "f1", "repeats": 2}
    axes = svmviz.plot(solution, ax=figure.add_subplot(), view="sweep", **options)
    text = " ".join(each.get_text() for each in axes.texts).replace("\N{NBSP}", " ")
    assert "Best is γ =" in text and "cross-validated F1" in text and "of 2 repeats" in text
    with pytest.raises(svmviz.InputError, match="no setting named 'score'"):
        svmviz.plot(solution, view="compare", score="f1")


def test_render_varies_a_setting_and_leaves_it_out_of_the_caption(tmp_path, capsys, qapp):
    scene_format.save(SCENE, path := tmp_path / "scene.svmviz")
    command = ["render", str(path), "-o", str(out := tmp_path / "view.svg")]
    for arguments, cause in (
        (["--vary", "C=1,2"], "--vary needs a view"),
        (["--view", "dual", "--repeats", "2"], "no option “repeats”"),
        (["--view", "sweep", "--vary", "colour=1"], "no setting named 'colour'"),
    ):
        assert main([*command, *arguments]) == 2 and cause in capsys.readouterr().err and not out.exists()
    assert main([*command, "--view", "compare", "--vary", "gamma=0.2,5", "--caption"]) == 0
    text = html.unescape(out.read_text(encoding="utf-8"))
    assert "γ = 0.2" in text and "C\N{NBSP}=\N{NBSP}1" in text and "γ\N{NBSP}=" not in text
    assert (
        main([*command, "--view", "sweep", "--vary", "C=1,2", "--vary", "gamma=1,2", "--folds", "loo"]) == 0
    )
    assert "leave-one-out" in out.read_text(encoding="utf-8")
