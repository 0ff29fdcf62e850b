"""`svmviz.show` inside another program, whose garbage collector is on."""

import gc
import sys
import weakref

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

import svmviz
from svmviz.ui.window import Window
from tests.ui.driver import wait_until

X, Y = [[0, 1], [2, 3]], [-1, 1]


@pytest.fixture
def collector():
    """Left on, as in the other program."""


def interpreter_state():
    return gc.isenabled(), gc.get_freeze_count(), sys.getswitchinterval(), sys.excepthook


def test_closed_windows_are_freed_and_the_host_is_left_as_it_was(qtbot):
    before, windows = interpreter_state(), []
    assert gc.isenabled()
    for command in ("solver", "points", "lesson", "worked_example", "kernel"):
        window = svmviz.show(X, Y, block=False)
        window.commands[command].trigger()
        wait_until(lambda: window.document.at_rest)  # noqa: B023, F821
        assert not gc.isenabled() and sys.getswitchinterval() == pytest.approx(0.0002, abs=1e-6)
        assert window.close() and interpreter_state() == before
        windows.append(weakref.ref(window))
    del window
    wait_until(lambda: not any(window() for window in windows), 20)


def test_the_collector_stays_off_until_the_last_window_closes(qtbot):
    first, second = (svmviz.show(X, Y, block=False) for _ in range(2))
    first.close()
    assert not gc.isenabled()
    second.close()
    assert gc.isenabled()


def test_a_closed_window_keeps_its_points_and_solution_until_it_is_dropped(qtbot):
    def close_once_solved():
        for widget in QApplication.topLevelWidgets():
            if isinstance(widget, Window) and widget.isVisible() and widget.solution is not None:
                widget.close()

    timer = QTimer(interval=20)
    timer.timeout.connect(close_once_solved)
    timer.start()
    window = svmviz.show(X, Y)
    timer.stop()
    assert window.points[0].tolist() == X and window.solution.predict(X).tolist() == Y
    assert not window.isVisible() and window.close()
    window = weakref.ref(window)
    gc.collect()
    assert window() is None


def test_an_exception_in_a_slot_is_logged_and_called_a_bug(qtbot, monkeypatch, logged_errors):
    passed_on = []
    monkeypatch.setattr(sys, "excepthook", lambda kind, *_: passed_on.append(kind))
    window = svmviz.show(X, Y, block=False)
    window.add_command("broken", None, "Broken", lambda: int("x")).trigger()
    assert logged_errors.pop().exc_info[0] is ValueError and not passed_on
    assert "a bug in svmviz" in window.banner.label.text()
    timer = QTimer(singleShot=True)
    timer.timeout.connect(lambda: 1 / 0)  # the host's own slot
    timer.start()
    wait_until(lambda: passed_on == [ZeroDivisionError], 20)
    window.close()


def test_a_window_with_tabbed_docks_is_freed_without_a_crash(qtbot):
    window = svmviz.show(X, Y, block=False)
    window.workspace.open("dual")
    window.workspace.open("gram")
    wait_until(lambda: window.document.at_rest)
    window.close()
    window.destroy_contents()
    assert window.solution is not None
