"""The lesson's dock: its words, its question and the buttons that step through it."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QScrollArea, QVBoxLayout, QWidget

from svmviz.engine.slices import finish
from svmviz.lessons import course
from svmviz.lessons.step_content import StepContent, step_content
from svmviz.live.job import Steps
from svmviz.live.jobs import LatestJob
from svmviz.ui.computation import Computation
from svmviz.ui.dialogs import complain
from svmviz.ui.features.lessons.options import TEXT_SIZE, Options
from svmviz.ui.features.lessons.player import Player
from svmviz.ui.formula import Paragraph
from svmviz.ui.host import Host
from svmviz.ui.throttle import Throttle
from svmviz.ui.widgets import ElidedLabel, Label, describe, named, rule


def _button(name: str, text: str, explanation: str, run: Callable[[], object]) -> QPushButton:
    button = named(QPushButton(text), f"lesson_{name}_button")
    describe(button, text, explanation)
    button.clicked.connect(lambda: run())
    return button


class LessonPanel(QWidget):
    def __init__(self, window: Host) -> None:
        super().__init__()
        self._window, self._dock, document = window, window.docks["lesson"], window.document
        self.player = player = Player(window)
        self.loading = LatestJob(document.jobs, self, lambda reason: complain(window, reason))
        self.telling = StepContent()
        self._serial = 0  # of the step on show
        self._place = named(ElidedLabel(tone="muted"), "lesson_place")
        self._place.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.title = Label(tone="heading", wrap=True)
        self.text, self.question, self.explanation, self.praise = (
            Paragraph(document, size=TEXT_SIZE) for _ in range(4)
        )
        self.objection = Paragraph(document, size=TEXT_SIZE, tone="warning")
        self.note = Label(tone="muted", wrap=True)
        self.options = Options(document)
        self.back = _button("back", "Back", "Go back (Page Up)", lambda: player.page(-1))
        self.forward = _button("forward", "Next", "Reveal, then go on (Page Down)", lambda: player.page(1))
        self.check = _button("check", "Check", "Ask the solver about your answer (Ctrl+Enter)", player.check)
        self.again = _button(
            "again", "Ask again", "The same question on the present points", player.ask_again
        )
        self.restart = _button(
            "restart", "Reset", "Put back the points that this step began with", player.restart
        )
        self._rules = rule(), rule()
        self._tool_place = QVBoxLayout()
        self._scroller = QScrollArea(widgetResizable=True)
        self._work = Computation(document, self._inputs, self._steps, live=True)
        self._pace = Throttle(self, document, self._refresh, 120)
        self._lay_out()
        self._work.result.connect(self._take)
        self.options.chosen.connect(player.choose)
        player.stepped.connect(self._start_step)
        player.changed.connect(self._show)
        player.changed.connect(self._pace.ask)
        document.style_changed.connect(self._restyle)
        self._dock.visibilityChanged.connect(self._follow_dock)
        self._dock.setFeatures(self._dock.DockWidgetFeature.DockWidgetClosable)
        self._restyle()

    @property
    def working(self) -> bool:
        """Whether the words are about to change. Their formulas may take a little longer."""
        return self._pace.isActive() or self.loading.busy or self.player.job.busy or self._work.busy

    def open(self, name: str) -> None:
        """By its number or its file."""
        self.loading.submit(course.find_lesson(name), self.player.begin)

    def swap_focus(self) -> None:
        if self.isAncestorOf(self._window.focusWidget()):
            self._window.canvas.setFocus()
            return
        choice = self.options.rows[self.player.choice or 0].button
        first = next((each for each in (choice, self.check) if each.isVisible()), self.forward)
        first.setFocus(Qt.FocusReason.TabFocusReason)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()
        elif isinstance(focus := self.focusWidget(), QPushButton):
            focus.click()
        else:
            self.player.check()

    def _lay_out(self) -> None:
        steps, buttons, content = QHBoxLayout(), QHBoxLayout(), QWidget()
        for widget in (self.back, self._place, self.forward):
            steps.addWidget(widget, widget is self._place)
        steps.setContentsMargins(12, 4, 12, 0)
        for button in (self.check, self.again, self.restart):
            buttons.addWidget(button)
        buttons.addStretch()
        column = QVBoxLayout(content)
        column.setContentsMargins(12, 4, 12, 0)
        column.setSpacing(7)
        for part in (self.title, self.text, self._rules[0], self.question, self.options):
            column.addWidget(part)
        column.addLayout(self._tool_place)
        for part in (self.praise, self.objection, self._rules[1], self.explanation, self.note):
            column.addWidget(part)
        column.addLayout(buttons)
        buttons.addWidget(self._work, 1)
        column.addStretch(1)
        self._scroller.setWidget(content)
        self._scroller.setFrameShape(QFrame.Shape.NoFrame)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.verticalScrollBar().rangeChanged.connect(self._keep_answer_in_view)
        whole = QVBoxLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.addLayout(steps)
        whole.addWidget(self._scroller, 1)

    def _restyle(self) -> None:
        style = self._window.document.style
        self.title.setStyleSheet(f"font-size: {style.font(17).pixelSize()}px")
        size = round(14 * style.scale)
        self.options.setStyleSheet(f"QRadioButton::indicator {{ width: {size}px; height: {size}px; }}")

    def _keep_answer_in_view(self, _: int, end: int) -> None:
        """A clicker cannot scroll."""
        if self.player.revealed or self.player.verdict:
            self._scroller.verticalScrollBar().setValue(end)

    def _follow_dock(self) -> None:
        """Not from within Qt's own showing or hiding of the dock, which a change of docks would upset."""
        QTimer.singleShot(0, self, self._match_dock)

    def _match_dock(self) -> None:
        player = self.player
        if self._dock.isHidden():
            player.leave()
        elif not player.running:
            player.begin(player.lesson or finish(course.find_lesson("1")))

    def _inputs(self) -> object:
        player, document = self.player, self._window.document
        if not player.running:
            return None
        return self._serial, player.revealed, player.attempt, document.scene, document.solved

    def _steps(self) -> Steps:
        player, serial = self.player, self._serial
        work = step_content(player.step, player.judge(), player.revealed) if player.running else None

        def tagged() -> Steps:
            return serial, (yield from work) if work else StepContent()

        return tagged()

    def _refresh(self) -> None:
        self._work.refresh()

    def _take(self, result: tuple[int, StepContent]) -> None:
        if result[0] == self._serial:
            self.telling = result[1]
            self._show()

    def _start_step(self) -> None:
        player, lesson = self.player, self.player.lesson
        self._serial += 1
        for name in ("lesson_focus", "lesson_check"):
            self._window.commands[name].setEnabled(player.running)
        if not player.running or lesson is None:
            return
        if heading := self._dock.titleBarWidget().findChild(ElidedLabel):
            heading.setText(f"Lesson {lesson.number}: {lesson.title}" if lesson.number else lesson.title)
        self._place.setText(f"Step {player.index + 1} of {len(lesson.steps)}")
        self.title.setText(player.step.title)
        if player.tool:
            self._tool_place.addWidget(player.tool)
        self.telling = StepContent()
        self._scroller.verticalScrollBar().setValue(0)
        self._show()
        self._refresh()

    def _show(self) -> None:
        player, told = self.player, self.telling
        if not player.running:
            return
        verdict, focus = player.verdict, self._window.focusWidget()
        if player.revealed and (focus is self.check or self.options.isAncestorOf(focus)):
            self.forward.setFocus()  # they are about to be hidden
        paragraphs = {
            self.text: told.text,
            self.question: told.question,
            self.explanation: told.explanation,
            self.praise: f"✓ {verdict.sentence}" if verdict and verdict.right else "",
            self.objection: f"✗ {verdict.sentence}" if verdict and not verdict.right else "",
        }
        if told.right and verdict and verdict.right:  # the tick is beside the option, and follows the points
            paragraphs[self.praise] = verdict.sentence if told.right[player.choice or 0] else ""
        for paragraph, text in paragraphs.items():
            paragraph.set_text(text)
            paragraph.setVisible(bool(text))
        for line, text in zip(self._rules, (told.question, told.explanation), strict=True):
            line.setVisible(bool(text))
        self.note.setText(told.note)
        self.note.setVisible(bool(told.note))
        self.options.show_options(told.options, player.choice, told.right)
        onward = "Next" if not player.is_last else "Next lesson" if player.next_lesson else "Finish"
        self.forward.setText("Reveal" if player.pending else onward)
        self.forward.setAccessibleName(self.forward.text())
        self.back.setEnabled(player.index > 0 or player.revealed)
        self.check.setVisible(player.pending and player.step.can_be_checked)
        self.again.setVisible(player.revealed)
