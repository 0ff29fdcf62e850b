"""The real widgets of Tune, and the submenu Compare with."""

from svmviz.scene import edits
from tests.views.tune.scenes import made


def test_a_grid_is_typed_and_a_cell_is_clicked(open_app):
    app = open_app(made("moons", 20, kernel="rbf"))
    size = app.window.size()
    app.command("tune")
    app.widget("tune_views_heat_map").click()
    app.type("values_1", "0.5, 7")
    app.choose("vary_2", "σ")
    app.type("values_2", "1, 2")
    view = app.window.workspace.find("heat_map")
    assert "★ Best is C =" in app.text(view)
    app.click_in(view, app.surface(view).surface.find("cv_error").part, (1, 1))
    assert (app.scene.settings.C, app.scene.settings.sigma) == (7, 2) and app.window.size() == size


def test_pinning_and_unpinning(app):
    for C in ("0.1", "0.1", "100"):
        app.type("C", C)
        app.command("pin")
    app.document.edit(edits.flip(app.scene, [0]), "relabelling")
    app.command("pin")
    labels = ["linear, C = 0.1", "linear, C = 100", "linear, C = 100 (2)"]
    assert [label for label, lines in app.settle().ghosts if lines] == labels
    menu = app.window.menus["Unpin"]
    menu.aboutToShow.emit()
    menu.actions()[1].trigger()
    assert [ghost.label for ghost in app.scene.ghosts] == labels[::2]
    app.command("unpin")
    app.type("C", "inf")
    assert not app.settle().ghosts
    app.command("pin")
    assert "no model to pin" in app.window.banner.label.text() and not app.scene.ghosts
