import html
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtGui import QImage

from svmviz.cli import main
from svmviz.figure.model_captions import settings_caption
from svmviz.figure.weight_names import mapped_feature_names
from svmviz.files import scene_format
from svmviz.scene import edits, structured
from svmviz.scene.generators import opening
from svmviz.ui.picture import formats
from svmviz.ui.picture.page_setup import PageSetup
from svmviz.views.controls import Button
from svmviz.views.exercises.preconditions import small_example
from svmviz.views.optimum.weights import elided_apart
from svmviz.views.registry import all_views
from svmviz.views.workspace import finished_view
from tests.ui.driver import wait_until
from tests.ui.file_dialogs import choose, idle

SMALL = small_example(opening())
RBF = edits.configure(SMALL, kernel="rbf")
IRIS = str(Path(__file__).parents[3] / "resources" / "examples" / "iris.csv")
# A scene that each view applies to, and words of its legend or its text.
VIEWS = {
    "points": (SMALL, "beyond the margin"),
    "evaluate": (SMALL, "ROC AUC"),
    "confusion": (SMALL, "predicted"),
    "roc": (SMALL, "AUC"),
    "c_path": (SMALL, "margin"),
    "sweep": (SMALL, "error"),
    "alpha_path": (SMALL, "α"),
    "watch": (SMALL, "this step's pair"),
    "race": (SMALL, "duality gap"),
    "loss_plot": (SMALL, "hinge (in use)"),
    "dual": (SMALL, "α = 0"),
    "weights": (SMALL, "intercept"),
    "worked": (SMALL, "The KKT conditions"),
    "kernel_pca": (RBF, "component"),
    "strings": (structured.example("strings"), "K("),
    "truth": (opening(), "Bayes rate"),
    "ranking": (opening("rank"), "Kendall"),
    "differences": (opening("rank"), "difference in"),
}
# The other views are shapes and text alone.
SHADED = {
    "compare",
    "watch",
    "feature_space",
    "gram",
    "differences",
    "heat_map",
    "kernel_pca",
    "geometry",
    "generate",
    "truth",
}


@pytest.mark.parametrize("name", all_views())
def test_each_view_is_a_slide_with_its_legend_and_no_controls(qapp, name):
    scene, words = VIEWS.get(name, (RBF if name in ("heat_map", "lift") else SMALL, ""))
    setup = PageSetup.of((880, 600), caption="A caption")
    with finished_view(scene, name, setup.style) as view:
        paint = partial(setup.paint_drawing, drawing=view.picture())
        png, svg, pdf = (formats.encoded(formats.render(paint, setup, to)) for to in (".png", ".svg", ".pdf"))
        buttons = [control.title for control in view.all_controls() if isinstance(control, Button)]
    text = html.unescape(svg.decode())
    assert words in text and "A caption" in text
    assert not [title for title in buttons if f">{title}<" in text]
    assert ("<image" in text) == (name in SHADED)
    assert pdf.startswith(b"%PDF") and b"/Font" in pdf
    image = QImage.fromData(png).convertToFormat(QImage.Format.Format_Grayscale8)
    pixels = np.array(image.constBits())
    inked = pixels.reshape(600, 880) < 200
    assert inked.any() and not (inked[[0, -1]].any() or inked[:, [0, -1]].any())


def test_every_dock_but_the_lesson_shows_views(app):
    assert app.window.docks.keys() == {"lesson", *(view.group for view in all_views().values())}


def test_the_command_line_draws_a_view_or_says_why_not(tmp_path, capsys, qapp):
    scene_format.save(RBF, scene := tmp_path / "scene.svmviz")
    out = tmp_path / "view.svg"
    for arguments, reason in (
        ([scene, "--view", "weights"], "no explicit weights"),
        ([scene, "--view", "ranking"], "Rank task"),
        ([scene, "--view", "strings"], "these points are numbers"),
        ([scene, "--view", "rock"], "c_path"),
        ([IRIS, "--view", "dual"], "--positive"),
    ):
        assert main(["render", *map(str, arguments), "-o", str(out)]) == 2
        assert reason in capsys.readouterr().err and not out.exists()
    assert main(["render", str(scene), "--view", "test_points", "--caption", "-C", "7", "-o", str(out)]) == 0
    assert "ROC AUC" in (text := out.read_text(encoding="utf-8")) and "C\N{NBSP}=\N{NBSP}7" in text


def test_the_form_exports_a_dock_and_remembers_its_choices(open_app, tmp_path):
    app = open_app(SMALL)
    app.open_view("dual")
    app.window.docks["optimum"].export_button.click()
    for name, choice in (("format", "SVG"), ("theme", "dark")):
        app.choose(f"export_{name}", choice)
    app.widget("export_width").setValue(700)
    app.widget("export_caption").click()
    wait_until(app.widget("export_save").isEnabled)
    app.widget("export_save").click()
    choose(app, tmp_path / "dual")
    text = (tmp_path / "dual.svg").read_text(encoding="utf-8")
    assert "α = 0" in text and "6 training points" in text
    app.command("export_picture")
    form = idle(app)["picture_form"]
    setup = form.page_setup
    assert (form.view, form.suffix, setup.size, setup.style.theme.name) == ("", ".svg", (700, 1080), "dark")
    assert setup.caption


def test_the_caption_has_the_settings_that_have_an_effect():
    def caption(scene, **settings):
        return settings_caption(edits.configure(scene, **settings)).replace("\N{NBSP}", " ").split("; ")

    assert caption(SMALL, gamma=3.0) == ["C-SVM on 6 training points", "kernel: linear", "C = 1"]
    assert caption(RBF, sigma=0.3, scale="range")[1:] == ["kernel: rbf", "σ = 0.3", "C = 1", "scaling: range"]
    assert caption(SMALL, nu=0.4) == ["ν-SVM on 6 training points", "kernel: linear", "ν = 0.4"]


def test_shortened_names_of_weights_stay_different(app):
    style = app.document.style
    stems = ("mean of the {} of the cell nuclei in the image", "{}" + "x" * 60, "x" * 60 + "{}")
    names = [stem.format(word) for stem in stems for word in ("radius", "area")]
    texts = elided_apart(names, range(1, 7), 90, style)
    assert len(set(texts)) == 6 and max(style.measure(text)[0] for text in texts) <= 91
    assert len(set(mapped_feature_names(names, 6, None))) == 6


def test_the_form_says_so_when_its_view_is_closed_under_it(app):
    """As a lesson does when it opens."""
    app.open_view("roc")
    app.window.docks["evaluate"].export_button.click()
    app.window.workspace.close("roc")
    app.widget("export_width").setValue(700)
    assert app.widget("export_message").text() == "The view “ROC” has been closed."
    assert not app.widget("export_save").isEnabled() and app.window.docks["evaluate"].isHidden()
