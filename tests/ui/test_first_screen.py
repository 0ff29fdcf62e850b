import pytest
from sklearn.svm import SVC

from svmviz.views.data.generate import generate
from tests.ui.driver import wait_until


def test_the_training_error_of_the_opening_scene_follows_c(app):
    X, y = app.window.points
    mistakes = []
    for C in (0.01, 0.1, 1, 10):
        app.type("C", str(C))
        mistakes.append(int(app.settle().outcome.wrong.sum()))
        assert mistakes[-1] == (SVC(kernel="linear", C=C).fit(X, y).predict(X) != y).sum()
    assert mistakes == [5, 3, 2, 0]


def test_a_beginner_sees_where_to_start_and_asks_for_more_numbers(open_app):
    app = open_app()
    assert not app.shows("conventions") and not app.widget("reading_gap").isVisible()
    assert app.widget("lessons_button").isVisible() and app.widget("examples_button").isVisible()
    assert app.window.banner.isVisible()
    app.window.resize(1280, 420)
    app.settle()
    assert not app.window.banner.isVisible()  # on so low a canvas it would cover the axis
    app.command("more_numbers")
    later = open_app(settle=False)
    assert later.widget("conventions").isVisible() and later.widget("reading_gap").isVisible()


def test_an_example_and_the_worked_solution_open_at_once_after_the_first_drag_of_c(app):
    app.type("C", "3")
    app.widget("worked_button").click()
    app.settle()
    assert app.window.workspace.find("worked").worked is not None
    app.command("undo")
    menu = app.window.menus["Examples"]
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()
    wait_until(lambda: len(app.scene.points) == 150, 20)
    app.command("undo")
    assert app.scene.settings.C == 3


@pytest.mark.parametrize("begin", [lambda app: app.click((2.0, -1.0)), lambda app: app.open_view("dual")])
def test_start_here_goes_for_good_once_the_user_has_begun(app, begin):
    app.type("C", "3")
    assert app.shows("lessons_button")
    begin(app)
    app.command("undo")
    app.window.workspace.close("dual")
    assert not app.shows("lessons_button")


def test_explore_is_short_and_examples_is_in_one_menu(app):
    menus = app.window.menus
    assert len([action for action in menus["Explore"].actions() if action.text()]) <= 8
    assert [name for name, menu in menus.items() if menus["Examples"].menuAction() in menu.actions()] == [
        "Data"
    ]


def test_generated_points_lose_the_title_of_an_example_and_undo_brings_it_back(app):
    menu = app.window.menus["Examples"]
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()
    wait_until(lambda: app.window.windowTitle().startswith("Iris"), 20)
    generate(app.document, "moons")
    assert app.window.windowTitle().startswith("Untitled")
    app.command("undo")
    assert app.window.windowTitle().startswith("Iris")
    app.command("redo")
    assert app.window.windowTitle().startswith("Untitled")
