import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import svmviz
from svmviz.api.scenes import opening_scene, scene_of
from svmviz.engine.settings import Settings

X = [[0, 1], [2, 3]]


@pytest.mark.parametrize(
    ("y", "names", "labels"),
    [
        ([1.0, -1.0], ("-1", "+1"), [1, 0]),
        ([1, 1], ("-1", "+1"), [1, 1]),
        ([0, 0], ("0", "1"), [0, 0]),
        ([5, 5], ("0", "5"), [1, 1]),
        (["dog", "cat"], ("cat", "dog"), [1, 0]),
        (["dog", "dog"], ("other", "dog"), [1, 1]),
    ],
)
def test_any_one_or_two_labels_can_be_shown(y, names, labels):
    scene = scene_of(X, y, Settings(), None)
    assert (scene.class_names, scene.points.labels.tolist()) == (names, labels)


def test_y_is_the_target_or_the_grade_in_the_other_tasks():
    regression = scene_of([[0], [2]], [1, 3], Settings(task="regress", loss="epsilon"), None)
    assert regression.points.items.tolist() == X
    assert scene_of(X, [5, 4], Settings(task="rank"), [1, 2]).points.grades.tolist() == [5, 4]
    assert scene_of([], [], Settings(), None).is_plane


def test_show_draws_what_fit_gives(qtbot):
    window = svmviz.show(X, ["cat", "dog"], block=False, C=0.5)
    qtbot.waitUntil(lambda: window.solution is not None, timeout=240_000)
    assert [array.tolist() for array in window.points] == [X, ["cat", "dog"]]
    assert window.solution.primal == pytest.approx(svmviz.fit(X, [0, 1], C=0.5).primal)
    window.close()


def test_the_window_gives_back_the_labels_of_three_classes(qtbot):
    points, names = [[0, 0], [4, 0], [0, 4]], ["dog", "cat", "eel"]
    window = svmviz.show(points, names, block=False, multiclass="ovr", C=10)
    qtbot.waitUntil(lambda: window.solution is not None, timeout=240_000)
    assert window.points[1].tolist() == window.solution.predict(points).tolist() == names
    assert window.solution.predict(points, names=True).tolist() == names
    assert window.solution.machines[0].class_names.tolist() == ["the rest", "cat"]
    window.close()


@pytest.mark.parametrize(
    "train",
    [
        lambda X: svmviz.fit(X, list("abcab"), C=3, scale="standard", sample_weight=[2, 1, 0.5, 2, 3]),
        lambda X: svmviz.regress(X, [1, 2, 4, 3, 0], kernel="poly", epsilon=0.3),
        lambda X: svmviz.rank(X, [(1, 0), (2, 4), (3, 1)], kernel="linear"),
        lambda X: svmviz.one_class(X, nu=0.7, sigma=2),
    ],
)
def test_a_solution_opens_on_its_own_points_and_settings(qtbot, train):
    points = [[0, 0], [4, 1], [1, 4], [2, 2], [3, 0]]
    solution = train(points)
    window = svmviz.show(solution, block=False)
    qtbot.waitUntil(lambda: window.solution is not None, timeout=240_000)
    assert window.points[0].tolist() == points
    assert window.solution.primal == pytest.approx(solution.primal, rel=1e-5)
    window.close()


def test_a_solution_takes_settings_but_no_other_data():
    solution = svmviz.fit(X, ["cat", "dog"], kernel="poly")
    scene = opening_scene("show", solution, None, {"C": 7})
    assert (scene.settings.kernel, scene.settings.C, scene.class_names) == ("poly", 7, ("cat", "dog"))
    with pytest.raises(svmviz.InputError, match="its own y"):
        svmviz.show(solution, [0, 1])
    with pytest.raises(svmviz.InputError, match="pairs have a sample_weight"):
        svmviz.show(svmviz.rank(X, [(0, 1)], sample_weight=[2]))


def test_the_window_opens_after_pyqt_was_imported(tmp_path):
    (tmp_path / "PyQt5").mkdir()
    (tmp_path / "PyQt5" / "__init__.py").touch()
    (tmp_path / "PyQt5" / "QtCore.py").write_text("PYQT_VERSION_STR = QT_VERSION_STR = '5.15.0'")
    program = "import PyQt5.QtCore, svmviz; print(svmviz.show([[0, 1]], [7], block=False).close())"
    folders = os.pathsep.join(map(str, (tmp_path, Path(svmviz.__file__).parents[1])))
    environment = os.environ | {"PYTHONPATH": folders, "QT_API": "pyqt5", "FORCE_QT_API": ""}
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert done.stdout == "True\n", done.stderr


@pytest.mark.parametrize(("library", "attribute"), [("qtpy", "API_NAME"), ("pyqtgraph.Qt", "QT_LIB")])
def test_a_library_that_already_uses_pyqt_is_named(monkeypatch, library, attribute):
    monkeypatch.setitem(sys.modules, library, SimpleNamespace(**{attribute: "PyQt5"}))
    with pytest.raises(RuntimeError, match=f"{library.removesuffix('.Qt')} is already using PyQt5"):
        svmviz.show(X, [0, 1], block=False)
