import base64
import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import svmviz
from svmviz import display
from svmviz.draw.style import LIGHT, rgb

X = [[0, 0], [0, 1], [5, 0], [5, 1]]


def test_a_solution_shows_its_picture_and_numbers_with_names_as_text():
    solution = svmviz.fit(X, ["<b>$\\x{", "<b>$\\x{", "a$", "a$"], kernel="linear", C=10)
    bundle = solution._repr_mimebundle_()
    pixels = np.array(Image.open(io.BytesIO(base64.b64decode(bundle["image/png"]))).convert("RGB"))
    assert all((pixels == rgb(colour)).all(axis=2).any() for colour in LIGHT.classes)
    assert ">2.5<" in bundle["text/html"] and "optimal" in bundle["text/html"]
    failed = svmviz.fit([[0], [1], [2], [3]], ["<b>", "c", "<b>", "d"], kernel="linear", C=np.inf)
    html = failed._repr_mimebundle_()["text/html"]
    assert "not separable" in html and "&lt;b&gt;" in html and "<b>" not in html


def test_without_the_extra_a_solution_shows_its_numbers_and_the_rest_says_what_to_install(monkeypatch):
    for name in ("matplotlib.figure", "svmviz.notebook.axes", "svmviz.api.live_widget"):
        monkeypatch.setitem(sys.modules, name, None)
    solution = svmviz.fit(X, [0, 0, 1, 1], kernel="linear", C=10)
    html = solution._repr_mimebundle_()["text/html"]
    assert ">2.5<" in html and "svmviz[notebook]" in html
    for call in (svmviz.plot, svmviz.widget):
        with pytest.raises(ImportError, match=r"svmviz\[notebook\]"):
            call(solution)


def test_with_no_display_show_points_to_the_widget_and_plot(monkeypatch):
    monkeypatch.setattr("svmviz.window._qt_is_running", lambda: False)
    monkeypatch.setattr(display, "obstacle", lambda instead: "There is no display.")
    with pytest.raises(RuntimeError, match=r"svmviz\.widget and svmviz\.plot"):
        svmviz.show(svmviz.fit(X, [0, 0, 1, 1]))


def test_the_example_notebook_runs_without_qt():
    environment = os.environ | {"PYTHONPATH": str(Path(svmviz.__file__).parents[1])}
    script = Path(__file__).with_name("run_example.py")
    subprocess.run([sys.executable, script], env=environment, check=True)
