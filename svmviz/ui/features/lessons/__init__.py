"""The Lessons menu. The lessons themselves are loaded when one is first opened."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QWidget

from svmviz.lessons import DRAFT_SUFFIX
from svmviz.lessons.course import SUBJECTS, step_titles, titles
from svmviz.ui.dialogs import choose_file
from svmviz.ui.host import Host, SearchEntry
from svmviz.ui.shell import RIGHT, Dock

if TYPE_CHECKING:
    from svmviz.lessons.lesson import Lesson
    from svmviz.ui.features.lessons.builder import Builder
    from svmviz.ui.features.lessons.panel import LessonPanel


def panel_of(host: Host) -> "LessonPanel":
    """The lesson panel, built if need be. Its dock is not opened."""
    return cast("LessonPanel", host.dock_content("lesson"))


def _build_panel(host: Host) -> QWidget:
    from svmviz.ui.features.lessons.panel import LessonPanel

    return LessonPanel(host)


def _open(host: Host, name: object) -> None:
    if name:
        panel_of(host).player.open(str(name))


def _go_to(host: Host, lesson: "Lesson | str", index: int) -> None:
    panel_of(host).player.open(lesson, index)


def _present_step(host: Host) -> tuple[str, int] | None:
    player = panel_of(host).player if host.in_lesson else None
    number = player and player.lesson and player.lesson.number
    return (str(number), player.index) if player and number else None


def _steps(host: Host) -> Iterator[SearchEntry]:
    """Those of the lessons that come with the program, and of the last lesson opened from a file."""
    own = panel_of(host).player.lesson if host.docks["lesson"].widget() else None
    for index, step in enumerate(own.steps if own and own.number is None else ()):
        assert own is not None
        run = partial(_go_to, host, own, index)
        yield SearchEntry(f"Step {index + 1}: {step.title}", own.title, run, is_secondary=True)
    for number, (title, steps) in enumerate(step_titles(), 1):
        for index, name in enumerate(steps):
            run = partial(_go_to, host, str(number), index)
            yield SearchEntry(
                f"{number}.{index + 1} {name}", f"Lesson {number}: {title}", run, is_secondary=True
            )


def _pause_or_resume(host: Host) -> None:
    player = panel_of(host).player
    player.resume() if player.paused else player.pause()


def _choose(host: Host) -> None:
    choose_file(host, ["Lessons (*.toml)", "All files (*)"], partial(_open, host))


def _builder(host: Host) -> "Builder":
    from svmviz.ui.features.lessons.builder import Builder

    return host.findChild(Builder) or Builder(host, panel_of(host).player.begin)


def _make_sheets(host: Host) -> None:
    from svmviz.ui.features.lessons.sheets_form import SheetsForm

    (host.findChild(SheetsForm) or SheetsForm(host)).show()


def _make_handout(host: Host) -> None:
    from svmviz.ui.features.lessons.handout_form import HandoutForm

    (host.findChild(HandoutForm) or HandoutForm(host)).offer(panel_of(host).player.lesson)


def _mark_homework(host: Host) -> None:
    from svmviz.ui.features.lessons.marking_form import MarkingForm

    (host.findChild(MarkingForm) or MarkingForm(host)).show()


def _restore_draft(host: Host, path: Path) -> None:
    from svmviz.lessons import draft

    restored = draft.load(path)
    _builder(host).restore(restored)


def install(host: Host) -> None:
    menu = host.menus["Lessons"]
    names = titles()
    for subject, numbers in SUBJECTS.items():
        submenu = host.add_menu("Lessons", subject)
        for number in numbers:
            run, tip = partial(_open, host, number), f"Lesson {number}"
            host.add_command(f"lesson_{number}", submenu, names[number - 1], run, tip=tip)
    menu.addSeparator()
    tip = "Open the last lesson again, or leave the one that is open and get your own scene back"
    toggle = partial(host.toggle_dock, "lesson")
    command = host.add_command("lesson", menu, "Lesson panel", toggle, checkable=True, tip=tip)
    host.add_dock("lesson", Dock("Lesson panel", partial(_build_panel, host)), RIGHT, command)
    host.docks["lesson"].export_button.hide()
    host.docks["lesson"].keeps_content = True
    host.docks["lesson"].setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
    host.splitDockWidget(host.docks["lesson"], host.column, Qt.Orientation.Vertical)
    add, panel = host.add_command, partial(panel_of, host)
    tip = "Move the keyboard between the canvas and the lesson"
    add("lesson_focus", None, "Go to the lesson, or back", lambda: panel().swap_focus(), "Ctrl+L", tip=tip)
    keys = "Ctrl+Return; Ctrl+Enter"
    add("lesson_check", None, "Check the answer (lesson)", lambda: panel().player.check(), keys)
    tip = "Try anything on the lesson's points, and then return to the same step"
    add("lesson_pause", menu, "Step out of the lesson", partial(_pause_or_resume, host), "O", tip=tip)
    add("open_lesson", menu, "Open lesson…", partial(_choose, host))
    add("build_lesson", menu, "Build or edit a lesson…", lambda: _builder(host).show())
    tip = "A lesson as a PDF, with or without the answers"
    add("make_handout", menu, "Make a handout or slides…", partial(_make_handout, host), tip=tip)
    tip = "A different problem sheet for each student, with a worked key"
    add("make_sheets", menu, "Make homework sheets…", partial(_make_sheets, host), tip=tip)
    tip = "Marks and feedback for each student, from a table of their responses"
    add("mark_homework", menu, "Mark homework…", partial(_mark_homework, host), tip=tip)
    text, tip = "Keep the points edited in the last lesson", "Open them as a scene of your own"
    add("keep_lesson_points", menu, text, lambda: panel().keep_points(), tip=tip)
    for name in ("lesson_focus", "lesson_check", "lesson_pause", "keep_lesson_points"):
        host.commands[name].setEnabled(False)
    host.open_step, host.present_step = partial(_go_to, host), partial(_present_step, host)
    host.search_sources.append(partial(_steps, host))
    host.openers[".toml"] = partial(_open, host)
    host.openers[DRAFT_SUFFIX] = partial(_restore_draft, host)
    menu.addSeparator()
    host.launched.connect(lambda launch: _open(host, launch.lesson))
