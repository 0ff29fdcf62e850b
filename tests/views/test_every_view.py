"""What holds for every view that registers itself."""

import subprocess
import sys
from pathlib import Path

import pytest

from svmviz.draw.box import Box
from svmviz.errors import InputError
from svmviz.files import scene_format
from svmviz.scene import structured
from svmviz.scene.generators import generated, opening
from svmviz.scene.scene import Recipe, Scene
from svmviz.views.registry import all_views
from svmviz.views.view import HIDDEN
from tests.views.driver import text_of

SAMPLES = Path(__file__).parents[1] / "files" / "scenes"
SCENES = {
    "empty": Scene,
    "number line": lambda: generated(Scene(), Recipe("number line", 8, 0.1, 1)),
    "strings": lambda: structured.example("strings"),
    **{task: lambda task=task: opening(task) for task in ("classify", "regress", "rank", "one_class")},
    **{
        name: lambda name=name: scene_format.load(SAMPLES / f"{name}.svmviz")
        for name in ("three-classes", "table")
    },
}


@pytest.mark.parametrize("scene", SCENES)
def test_it_shows_something_or_says_why_not_at_any_size(open_scene, scene):
    app = open_scene(SCENES[scene]())
    for name in all_views():
        view = app.open(name)
        names = [control.name for control in view.all_controls()]
        assert len(names) == len(set(names)), name
        for size in ((390, 420), (1016, 572), (130, 110)):
            assert text_of(view, Box(0, 0, *size)), name
        app.workspace.close(name)
    assert not app.plane.overlays and not app.document.concealed and not app.document.watching


def test_a_concealed_answer_is_not_shown(app):
    app.document.concealed = frozenset({"numbers"})
    for name, kind in all_views().items():
        if kind.reveals_answer:
            app.open(name)
            assert app.text() == HIDDEN, name


def test_open_views_and_their_options_are_saved_with_the_scene(app, open_scene):
    app.open("loss_plot", curves=["logistic"])
    app.open("dual")
    again = open_scene(scene_format.loads(scene_format.dumps(app.workspace.scene_to_save())))
    again.workspace.restore_views(again.scene)
    assert [view.name for view in again.workspace.views.values()] == ["dual"]
    assert again.open("loss_plot").options.curves == ("logistic",)


@pytest.mark.parametrize(
    ("options", "cause"), [({"curve": []}, "no option “curve”"), ({"curves": 3}, "curves")]
)
def test_a_wrong_option_is_refused_by_name(app, options, cause):
    with pytest.raises(InputError, match=cause):
        app.workspace.open("loss_plot", **options)
    assert not app.workspace.views


def test_plot_draws_it_where_qt_cannot_be_imported():
    code = """
import sys
sys.modules.update(PySide6=None, pyqtgraph=None)
import matplotlib; matplotlib.use("agg")
import numpy as np, svmviz
from svmviz.views.registry import all_views
X = np.random.default_rng(0).normal(size=(24, 2))
solutions = [svmviz.fit(X, X[:, 0] > X[:, 1], kernel="linear")]
solutions.append(svmviz.rank(X, [(0, 1), (2, 3)], kernel="linear"))
solutions.append(svmviz.fit(["aab", "aba", "bbc", "cbc"], [0, 0, 1, 1], kernel="spectrum"))
solutions.append(svmviz.regress(X[:, :1], X[:, 1]))
for name in all_views():
    reasons, truth = [], "sin(x1)" if name == "truth" else None
    for solution in solutions:
        try:
            assert svmviz.plot(solution, view=name, truth=truth).texts
            break
        except svmviz.InputError as error:
            reasons.append(error)
    else:
        raise AssertionError((name, reasons))
    matplotlib.pyplot.close("all")
"""
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], check=True)
