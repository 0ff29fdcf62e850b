"""The Lessons menu. The lessons themselves are loaded when one is first opened."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QWidget

from svmviz.lessons.course import titles
from svmviz.ui.host import Host

if TYPE_CHECKING:
    from svmviz.ui.features.lessons.builder import Builder
    from svmviz.ui.features.lessons.panel import LessonPanel

ORDER = 49
DRAFT_SUFFIX = ".svmviz-draft"


def panel_of(window: Host) -> "LessonPanel":
    """Without opening its dock."""
    return cast("LessonPanel", window.dock_content("lesson"))


def _build(window: Host) -> QWidget:
    from svmviz.ui.features.lessons.panel import LessonPanel

    return LessonPanel(window)


def _open(window: Host, name: object) -> None:
    if name:
        panel_of(window).open(str(name))


def _choose(window: Host) -> None:
    from svmviz.ui.dialogs import choose_file

    choose_file(window, ["Lessons (*.toml)", "All files (*)"], partial(_open, window))


def _builder(window: Host) -> "Builder":
    from svmviz.ui.features.lessons.builder import Builder

    return window.findChild(Builder) or Builder(window, panel_of(window).player.begin)


def _restore_draft(window: Host, path: Path) -> None:
    from svmviz.lessons import draft

    title, steps = draft.load(path)
    _builder(window).restore(title, steps)


def install(window: Host) -> None:
    menu = window.menus["Lessons"]
    for number, title in enumerate(titles(), 1):
        window.add_command(f"lesson_{number}", menu, f"{number}. {title}", partial(_open, window, number))
    menu.addSeparator()
    tip = "Open the last lesson again, or leave the one that is open and get your own scene back"
    right = Qt.DockWidgetArea.RightDockWidgetArea
    window.add_dock("lesson", "Lessons", "Lesson panel", partial(_build, window), right, tip=tip)
    window.docks["lesson"].keeps_content = True
    window.docks["lesson"].setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
    window.splitDockWidget(window.docks["lesson"], window.column, Qt.Orientation.Vertical)
    tip = "Move the keyboard between the canvas and the lesson"
    window.add_command(
        "lesson_focus",
        None,
        "Go to the lesson, or back",
        lambda: panel_of(window).swap_focus(),
        "Ctrl+L",
        tip=tip,
    ).setEnabled(False)
    window.add_command(
        "lesson_check",
        None,
        "Check the answer (lesson)",
        lambda: panel_of(window).player.check(),
        "Ctrl+Return; Ctrl+Enter",
    ).setEnabled(False)
    window.add_command("open_lesson", menu, "Open lesson…", partial(_choose, window))
    window.add_command("build_lesson", menu, "Build a lesson from scenes…", lambda: _builder(window).show())
    window.add_command(
        "keep_lesson_points",
        menu,
        "Keep the points edited in the last lesson",
        lambda: panel_of(window).player.edited_points.keep(),
        tip="Open them as a scene of your own",
    ).setEnabled(False)
    window.openers[".toml"] = partial(_open, window)
    window.openers[DRAFT_SUFFIX] = partial(_restore_draft, window)
    menu.addSeparator()
    window.launched.connect(lambda launch: _open(window, launch.lesson))
