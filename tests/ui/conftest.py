import gc

import pytest

from svmviz.scene.scene import Scene
from svmviz.ui.app import show
from svmviz.ui.window import Window
from tests.ui.driver import Driver


@pytest.fixture(autouse=True)
def collector():
    """Off, as in the app: Qt objects must not be collected on a worker thread."""
    gc.disable()
    yield
    gc.collect(1)
    gc.enable()


@pytest.fixture
def open_app(qtbot):
    """Opens a window on a scene, by default the opening example, and waits for its picture."""
    windows = []

    def open_window(scene=None, settle=True):
        window = Window(scene)
        window.open_window = lambda: show(Scene(), block=False)
        windows.append(window)
        window.resize(1280, 690)
        window.show()
        window.activateWindow()
        qtbot.waitExposed(window)
        driver = Driver(window, qtbot)
        if settle:
            driver.settle()
        return driver

    yield open_window
    for window in windows:
        window.close_guards.clear()
        window.close()
        window.deleteLater()
    windows.clear()
    qtbot.wait(1)


@pytest.fixture
def app(open_app):
    return open_app()
