"""The lesson's dock: its text, its question and the buttons that step through it."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPushButton, QVBoxLayout, QWidget

from svmviz.engine.runtime.slices import finish
from svmviz.lessons import course
from svmviz.lessons.step_content import StepContent, step_content, unsolved_content
from svmviz.lessons.typed_answer import EXAMPLES
from svmviz.live import jit_warmup
from svmviz.live.job import Steps
from svmviz.ui.dock_view import DockView
from svmviz.ui.features.lessons.options import TEXT_SIZE, Options
from svmviz.ui.features.lessons.player import Player
from svmviz.ui.formula import Paragraph
from svmviz.ui.host import Host
from svmviz.ui.layouts import QWIDGETSIZE_MAX, STRETCH, hbox, scroller, set_layout, vbox
from svmviz.ui.parts import button
from svmviz.ui.widgets import CENTER, ElidedLabel, Label, describe, named, rule


class LessonPanel(DockView):
    def __init__(self, host: Host) -> None:
        super().__init__(host.document, "lesson", caption=Label(tone="heading", wrap=True))
        self._host, self._dock, document = host, host.docks["lesson"], host.document
        self.player = player = Player(host)
        self.content = StepContent()
        self._serial = 0  # of the step on show
        self._step_label = named(ElidedLabel(tone="muted", align=CENTER), "lesson_place")
        self.text, self.question, self.explanation, self.right_feedback = (
            Paragraph(document, size=TEXT_SIZE) for _ in range(4)
        )
        self.wrong_feedback = Paragraph(document, size=TEXT_SIZE, tone="warning")
        self.note = Label(tone="muted", wrap=True)
        self.options = Options(document)
        self.answer_box = named(QLineEdit(maxLength=60), "lesson_answer")
        self.answer_box.setPlaceholderText(f"A number, like {EXAMPLES}")
        describe(self.answer_box, "Your answer", "Type a decimal or a fraction, and press Enter")
        self.answer = Paragraph(document, size=TEXT_SIZE)
        self.back = button("lesson_back_button", "Back", "Go back (Page Up)", lambda: player.navigate(-1))
        tip = "Reveal, then go on (Page Down)"
        self.forward = button("lesson_forward_button", "Next", tip, lambda: player.navigate(1))
        tip = "Ask the solver about your answer (Ctrl+Enter)"
        self.check = button("lesson_check_button", "Check", tip, player.check)
        tip = "The same question on the present points"
        self.again = button("lesson_again_button", "Ask again", tip, player.ask_again)
        tip = "Put back the points that this step began with"
        self.restart = button("lesson_restart_button", "Reset", tip, player.restart)
        tip = "Try anything on these points, and then return to this step (O)"
        self.step_out = button("lesson_pause_button", "Step out", tip, player.pause)
        tip = "Go back to the step as you left it (O or Page Down)"
        self.resume = button("lesson_resume_button", "Return", tip, player.resume)
        self._separators = rule(), rule()
        self._tool_layout = QVBoxLayout()
        self.run(self._steps, self._inputs, live=True)
        self._lay_out()
        self.options.chosen.connect(player.choose)
        self.answer_box.textChanged.connect(player.type_answer)
        player.stepped.connect(self._start_step)
        player.changed.connect(self._show)
        player.changed.connect(self.schedule_refresh)
        document.style_changed.connect(self._restyle)
        self._dock.visibilityChanged.connect(self._follow_dock)
        self._restyle()

    @property
    def working(self) -> bool:
        """Whether the text is about to change. Its formulas may take a little longer."""
        return self.throttle.isActive() or any(
            job.busy for job in (self.player.loading, self.player.job, self.work)
        )

    def open(self, name: str) -> None:
        """Open a lesson by its number or its path."""
        self.player.open(name)

    def swap_focus(self) -> None:
        if self.isAncestorOf(self._host.focusWidget()):
            self._host.canvas.setFocus()
            return
        choice = self.options.rows[self.player.choice or 0].button
        first = next(
            (each for each in (choice, self.answer_box, self.check) if each.isVisible()), self.forward
        )
        first.setFocus(Qt.FocusReason.TabFocusReason)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()
        elif isinstance(focus := self.focusWidget(), QPushButton):
            focus.click()
        else:
            self.player.check()

    def _lay_out(self) -> None:
        steps = hbox(self.back, (self._step_label, 1), self.forward)
        steps.setContentsMargins(12, 4, 12, 0)
        question = self.text, self._separators[0], self.question, self.options, self.answer_box
        answer = self.right_feedback, self.wrong_feedback, self._separators[1], self.explanation, self.note
        buttons = hbox(self.check, self.again, self.restart, self.step_out, STRETCH, (self.work, 1))
        column = vbox(self.caption, *question, self._tool_layout, self.answer, *answer, buttons, spacing=7)
        column.addStretch(1)
        self._scroller = scroller(set_layout(QWidget(), column, (12, 4, 12, 0)))
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.verticalScrollBar().rangeChanged.connect(self._keep_answer_in_view)
        self._step_view = set_layout(QWidget(), vbox(steps, (self._scroller, 1)))
        self._pause_view = set_layout(QWidget(), hbox(self.resume), (12, 4, 12, 8))
        self._pause_view.hide()
        set_layout(self, vbox((self._step_view, 1), self._pause_view))

    def _restyle(self) -> None:
        style = self._host.document.style
        self.caption.setStyleSheet(f"font-size: {style.font(17).pixelSize()}px")
        size = round(14 * style.scale)
        self.options.setStyleSheet(f"QRadioButton::indicator {{ width: {size}px; height: {size}px; }}")
        self._fit_height()

    def _fit_height(self) -> None:
        """While the lesson is paused, the panel is only the button that returns to it."""
        paused = self.player.paused
        self._step_view.setVisible(not paused)
        self._pause_view.setVisible(paused)
        self.setMaximumHeight(self._pause_view.sizeHint().height() if paused else QWIDGETSIZE_MAX)

    def _keep_answer_in_view(self, _: int, end: int) -> None:
        """Scroll to the answer, since a presentation remote cannot scroll."""
        if self.player.revealed or self.player.verdict:
            self._scroller.verticalScrollBar().setValue(end)

    def _follow_dock(self) -> None:
        """Deferred, since docks must not be changed while Qt is showing or hiding one."""
        QTimer.singleShot(0, self, self._match_dock)

    def _match_dock(self) -> None:
        player = self.player
        if self._dock.isHidden():
            player.leave()
        elif not (player.running or player.paused):
            player.begin(player.lesson or finish(course.find_lesson("1")))

    def _inputs(self) -> object:
        player, document = self.player, self._host.document
        if not player.running:
            return None
        return self._serial, player.revealed, player.attempt, document.scene, document.solved

    def _steps(self) -> Steps:
        player, serial = self.player, self._serial
        work = step_content(player.step, player.evaluator(), player.revealed) if player.running else None

        def tagged() -> Steps:
            return serial, (yield from work) if work else StepContent()

        return tagged()

    def refresh(self) -> None:
        self.work.refresh()

    def display(self, result: tuple[int, StepContent]) -> None:
        if result[0] == self._serial:
            self.content = result[1]
            self._show()

    def _start_step(self) -> None:
        player, lesson = self.player, self.player.lesson
        self._serial += 1
        for name in ("lesson_focus", "lesson_check"):
            self._host.commands[name].setEnabled(player.running)
        switch = self._host.commands["lesson_pause"]
        switch.setEnabled(player.running or player.paused)
        switch.setText("Return to the lesson" if player.paused else "Step out of the lesson")
        self.resume.setText(f"Return to step {player.index + 1}")
        self.resume.setAccessibleName(self.resume.text())
        self._fit_height()
        if not player.running or lesson is None:
            return
        if heading := self._dock.titleBarWidget().findChild(ElidedLabel):
            heading.setText(f"Lesson {lesson.number}: {lesson.title}" if lesson.number else lesson.title)
        self._step_label.setText(f"Step {player.index + 1} of {len(lesson.steps)}")
        self.caption.setText(player.step.title)
        if player.tool:
            self._tool_layout.addWidget(player.tool)
        self.content = StepContent() if jit_warmup.is_ready() else unsolved_content(player.step)
        self.answer_box.setText(player.typed)
        self._scroller.verticalScrollBar().setValue(0)
        self._show()
        self.refresh()

    def _show(self) -> None:
        player, content = self.player, self.content
        if not player.running:
            return
        verdict, focus = player.verdict, self._host.focusWidget()
        if player.revealed and (focus in (self.check, self.answer_box) or self.options.isAncestorOf(focus)):
            self.forward.setFocus()  # they are about to be hidden
        paragraphs = {
            self.text: content.text,
            self.question: content.question,
            self.answer: f"Answer: {content.answer}" if content.answer and player.revealed else "",
            self.explanation: content.explanation,
            self.right_feedback: f"✓ {verdict.sentence}" if verdict and verdict.right else "",
            self.wrong_feedback: f"✗ {verdict.sentence}" if verdict and not verdict.right else "",
        }
        if (
            content.right and verdict and verdict.right
        ):  # the tick is beside the option, and follows the points
            paragraphs[self.right_feedback] = verdict.sentence if content.right[player.choice or 0] else ""
        for paragraph, text in paragraphs.items():
            paragraph.set_text(text)
            paragraph.setVisible(bool(text))
        for line, text in zip(self._separators, (content.question, content.explanation), strict=True):
            line.setVisible(bool(text))
        self.note.setText(content.note)
        self.note.setVisible(bool(content.note))
        self.options.show_options(content.options, player.choice, content.right)
        self.answer_box.setVisible(player.pending and player.step.answer is not None)
        onward = "Next" if not player.is_last else "Next lesson" if player.adjacent_lesson(1) else "Finish"
        self.forward.setText("Reveal" if player.pending else onward)
        self.forward.setAccessibleName(self.forward.text())
        self.back.setEnabled(player.index > 0 or player.revealed or player.adjacent_lesson(-1) is not None)
        self.check.setVisible(player.pending and player.step.can_be_checked)
        self.again.setVisible(player.revealed)
