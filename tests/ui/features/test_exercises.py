"""The published exercises through the window, by the steps of docs/exercises.md."""

import pytest

from tests.ui.file_dialogs import choose, idle, open_file, pick


@pytest.fixture
def start(open_app, data):
    def start(name, test=None, positive=None, kernel="rbf", **typed):
        app = open_app(settle=False)
        if "preview" in open_file(app, data / name):
            if positive:
                pick(app, "open_positive", positive)
            if app.widget("open_standardize").isChecked():
                app.widget("open_standardize").click()
            idle(app)
            app.widget("open_accept").click()
        app.choose("kernel", kernel)
        if "sigma" in typed:
            app.widget("width_sigma").click()
        for setting, value in typed.items():
            app.type(setting, value)
        if test:
            app.command("add_test_points")
            choose(app, data / test)
        return app

    return start


def text(app, name):
    return app.widget(name).text().replace("\N{NBSP}", " ")


def reading(app, name):
    app.settle()
    return text(app, f"reading_{name}")


def go_to_best(app, Cs, widths, width_name="γ", scoring="k folds"):
    app.open_view("heat_map")
    app.choose("vary_2", width_name)
    app.type("values_1", Cs)
    app.type("values_2", widths)
    app.choose("scoring", scoring)
    app.settle()
    app.widget("best").click()


def test_ng_set_1(start):
    app = start("ex6data1.mat", kernel="linear", C="1")
    assert reading(app, "error").startswith("1 of 51")
    app.type("C", "100")
    assert reading(app, "error").startswith("0 of 51")


def test_ng_set_2(start):
    assert reading(start("ex6data2.mat", sigma="0.1"), "error").startswith("9 of 863")


def test_ng_set_3(start):
    app, values = start("ex6data3.mat"), "0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30"
    go_to_best(app, values, values, "σ", "test points")
    assert (reading(app, "test"), text(app, "C")) == ("7 of 200, 3.5%", "1")
    assert app.scene.settings.sigma == pytest.approx(0.1)


def test_the_libsvm_guide(start):
    app = start("svmguide1", "svmguide1.t", gamma="0.25")
    assert reading(app, "test") == "33.075%"
    app.command("scale_range")
    app.type("C", "2")
    app.type("gamma", "2")
    assert reading(app, "test") == "3.125%"


def test_the_islp_lab(start):
    assert reading(start("islp_linear.csv", kernel="linear", C="10"), "w") == "(1.173, 0.7744)"
    app = start("islp_rbf.csv")
    go_to_best(app, "0.1, 1, 10, 100, 1000", "0.5, 1, 2, 3, 4")
    assert (text(app, "C"), text(app, "gamma")) == ("1", "0.5")
    view = app.open_view("test_points")
    assert " 0.897 " in app.text(view)
    assert view.confusion.counts.tolist() == [[69, 6], [6, 19]]
    assert {line.cells[0]: line.cells[2] for line in view.table.lines}["ROC AUC"] == "0.897"


def test_the_digits_of_learning_from_data(start):
    app = start("features.train", positive="0", kernel="poly", gamma="1", degree="2", coef0="1", C="0.01")
    assert reading(app, "support") == "2 free, 2,177 bound"
    app.command("choose_columns")
    idle(app)
    pick(app, "open_positive", "1")
    app.widget("open_accept").click()
    idle(app)
    assert reading(app, "support") == "2 free, 384 bound"
