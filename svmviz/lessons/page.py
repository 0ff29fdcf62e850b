"""What the student sees of a step: its controls as data, and its text with formulas as a drawing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from svmviz.draw.box import Box
from svmviz.draw.events import Cursor, Key, Pointer
from svmviz.draw.layout import Column, Part, Placed, Sections
from svmviz.draw.marks import Mark
from svmviz.draw.painter import Painter
from svmviz.draw.style import Style
from svmviz.draw.text import Content, Text, iter_typeset, paragraph_sources
from svmviz.engine.runtime.slices import Sliced
from svmviz.lessons.player import Player
from svmviz.lessons.step_content import StepContent, step_content, unsolved_content
from svmviz.lessons.typed_answer import EXAMPLES
from svmviz.live import jit_warmup
from svmviz.live.events import Signal
from svmviz.live.job import Steps
from svmviz.live.jobs import LatestJob
from svmviz.live.recomputation import Recomputation
from svmviz.views.controls import Button, Control, Note, TextBox
from svmviz.views.exercises.grading import Verdict

TEXT_SIZE, TITLE_SIZE = 14, 17
_INDENT = 24  # of an option's text, in pixels at scale 1
_LETTERS = "ABCDEFGH"


@dataclass(frozen=True)
class _Typeset:
    content: StepContent = field(default_factory=StepContent)
    verdict: Verdict | None = None
    paragraphs: dict[str, Content] = field(default_factory=dict)  # each of their texts


def _iter_typeset(content: StepContent, verdict: Verdict | None) -> Sliced[_Typeset]:
    texts = content.text, content.question, content.explanation, *content.options
    paragraphs = {}
    for text in (*texts, verdict.sentence if verdict else ""):
        paragraphs[text] = yield from iter_typeset(paragraph_sources(text))
    return _Typeset(content, verdict, paragraphs)


class _Rule(Part):
    def heights(self, width: float, style: Style) -> tuple[float, float]:
        return 1, 1

    def paint(self, painter: Painter, box: Box) -> None:
        painter.rectangle(box._replace(height=1), painter.style.theme.rule)


class _Option(Part):
    """A radio button, or on paper a letter, beside typeset text. Once revealed it has a tick or a cross."""

    def __init__(self, player: Player, index: int) -> None:
        self._player, self._index, self.name = player, index, f"lesson_option_{index + 1}"
        self.text = Text("", size=TEXT_SIZE)
        self.right: bool | None = None

    @property
    def interactive(self) -> bool:  # type: ignore[override]
        return self.right is None

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        height = self.text.heights(width - _INDENT * style.scale, style)[0] + 3 * style.scale
        return height, height

    def paint(self, painter: Painter, box: Box) -> None:
        style, theme, scale = painter.style, painter.style.theme, painter.style.scale
        self.text.paint(painter, box.inset(_INDENT * scale, 0, 0, 0))
        at = box.left + 8 * scale, box.top + self.text.first_line_middle(box.width - _INDENT * scale, style)
        if self.right or (self.right is not None and not style.on_page):
            sign, colour = ("✓", theme.accent) if self.right else ("✗", theme.warning)
            painter.text(sign, at, colour, TEXT_SIZE, bold=True)
        elif style.on_page:
            painter.text(_LETTERS[self._index], at, theme.muted, TEXT_SIZE - 1, bold=True)
        else:
            painter.mark(Mark("circle", 6.5 * scale, theme.background, theme.muted, 1.2 * scale), at)
            if self._player.choice == self._index:
                painter.mark(Mark("circle", 3.8 * scale, theme.classes[0], None), at)

    def cursor(self, pointer: Pointer) -> Cursor:
        return "pointer"

    def click(self, pointer: Pointer) -> None:
        self._player.choose(self._index)

    def key(self, key: Key) -> bool:
        player, step = self._player, {"ArrowUp": -1, "ArrowDown": 1}.get(key.name)
        if step and player.choice is not None:
            player.choose((player.choice + step) % len(player.step.options))
        elif step or (key.name == " " and player.choice is None):
            player.choose(self._index)
        return bool(step) or key.name == " "


class _Sheet(Sections):
    name = "lesson_text"

    def __init__(self, check: Callable[[], None]) -> None:
        super().__init__()
        self._check = check

    def place(self, box: Box, style: Style) -> Iterator[Placed]:
        """The text keeps clear of the edge, where the scroll bar and the keyboard's frame are."""
        *parts, _ = super().place(box.inset(12 * style.scale, 8 * style.scale, 3, 4), style)
        return iter([*parts, Placed(self, box.inset(1, 1, 2, 1), style)])

    def key(self, key: Key) -> bool:
        if key.name == "Enter":
            self._check()
        return key.name == "Enter" or super().key(key)


class LessonPage:
    """Show `navigation`, `drawing` and `controls` one under the other, and again on `changed`."""

    def __init__(self, player: Player) -> None:
        self.player, self._document = player, player.document
        document = player.document
        self.changed = Signal(document.loop)
        self._shown = _Typeset()
        self._sheet = _Sheet(player.check)
        self._options: list[_Option] = []
        self._work: Recomputation[_Typeset] = Recomputation(document, self._inputs, self._job)
        self._early = LatestJob(document.jobs, self, document.refused)
        self._work.delivered.connect(self._take_result)
        player.stepped.connect(self._start_step)
        player.changed.connect(self.changed)
        for signal in (player.changed, document.scene_changed, document.figure_changed):
            signal.connect(self._work.refresh)

    @property
    def content(self) -> StepContent:
        """The texts that are on show, with their formulas as LaTeX."""
        return self._shown.content

    @property
    def heading(self) -> str:
        """It has no number, since those are not in the order of teaching."""
        return self.player.lesson.title if self.player.lesson else ""

    @property
    def busy(self) -> bool:
        """Whether what it shows is about to change."""
        return self.player.busy or self._work.busy or self._early.busy

    def navigation(self) -> list[Control]:
        player, lesson = self.player, self.player.lesson
        if player.paused:
            title, tip = (
                f"Return to step {player.index + 1}",
                "Go back to the step as you left it (O or Page Down)",
            )
            return [Button("lesson_resume_button", title, tip, player.resume, grows=True)]
        if not player.running or lesson is None:
            return []
        back, forward = partial(player.navigate, -1), partial(player.navigate, 1)
        can_go_back = player.index > 0 or player.revealed or player.adjacent_lesson(-1) is not None
        onward = "Next" if not player.is_last else "Next lesson" if player.adjacent_lesson(1) else "Finish"
        onward = "Reveal" if player.pending else onward
        return [
            Button("lesson_back_button", "Back", "Go back (Page Up)", back, enabled=can_go_back),
            Note("lesson_place", f"Step {player.index + 1} of {len(lesson.steps)}", "", grows=True),
            Button("lesson_forward_button", onward, "Reveal, then go on (Page Down)", forward),
        ]

    def controls(self) -> list[Control]:
        player = self.player
        if not player.running:
            return []
        controls = player.tool.tool_controls(not player.step.hide_tool_controls) if player.tool else []
        if player.pending and player.step.answer is not None:
            controls.append(
                TextBox(
                    "lesson_answer",
                    "Your answer",
                    "Type a decimal or a fraction, and press Enter",
                    player.typed,
                    player.type_answer,
                    each_key=True,
                    submit=player.check,
                    placeholder=f"A number, like {EXAMPLES}",
                    labelled=False,
                    new_line=True,
                    grows=True,
                )
            )
        actions = []
        if player.pending and player.step.can_be_checked:
            actions.append(("check", "Check", "Ask the solver about your answer (Ctrl+Enter)", player.check))
        if player.revealed:
            actions.append(
                ("again", "Ask again", "The same question on the present points", player.ask_again)
            )
        actions += [
            ("restart", "Reset", "Put back the points that this step began with", player.restart),
            ("pause", "Step out", "Try anything on these points, and then return here (O)", player.pause),
        ]
        return controls + [
            Button(f"lesson_{name}_button", title, tip, run, new_line=not index)
            for index, (name, title, tip, run) in enumerate(actions)
        ]

    def drawing(self) -> Part:
        title = [Text(self.player.step.title, bold=True, size=TITLE_SIZE)] if self.player.running else []
        self._sheet.sections = [[part] for part in (*title, *self.question_parts(), *self.answer_parts())]
        return self._sheet

    def question_parts(self) -> list[Part]:
        """The step's text, and its question."""
        text, question = self._paragraph(self.content.text), self._paragraph(self.content.question)
        return [part for part in (text, text and question and _Rule(), question) if part]

    def answer_parts(self) -> list[Part]:
        """The ways to answer, the verdict and the explanation. Of the options, wrong ones go on Reveal."""
        content, choice = self.content, self.player.choice
        options = [
            each for index, each in enumerate(self._options) if each.right is not False or index == choice
        ]
        parts = [
            Column(*options, gap=2) if options else None,
            self._tool_part(),
            Text(f"Answer: {content.answer}", bold=True, size=TEXT_SIZE) if content.answer else None,
            self._feedback(),
            _Rule() if content.explanation and not options else None,
            self._paragraph(content.explanation),
            Text(content.note, "muted") if content.note else None,
        ]
        return [part for part in parts if part]

    def _paragraph(self, text: str, start: str = "", tone: str = "foreground") -> Text | None:
        return Text((start, *self._shown.paragraphs[text]), tone, size=TEXT_SIZE) if text else None

    def _tool_part(self) -> Part | None:
        tool = self.player.tool
        if tool and tool.obstacle:
            return Text(tool.obstacle.sentence, "warning")
        return tool.table if tool and "tool" in self.player.numbers else None

    def _feedback(self) -> Text | None:
        verdict, right = self._shown.verdict, self.content.right
        if verdict is None or verdict != self.player.verdict:
            return None
        if not verdict.right:
            return self._paragraph(verdict.sentence, "✗ ", "warning")
        if right:  # the tick is beside the option, and follows the points
            return self._paragraph(verdict.sentence) if right[self.player.choice or 0] else None
        return self._paragraph(verdict.sentence, "✓ ")

    def _inputs(self) -> object:
        player, document = self.player, self._document
        return player.revealed, player.verdict, player.tool_state, document.scene, document.solved

    def _job(self) -> Steps:
        player, verdict = self.player, self.player.verdict
        content = step_content(player.step, player.evaluator(), player.revealed)

        def steps() -> Steps:
            return (yield from _iter_typeset((yield from content), verdict))

        return steps()

    def _start_step(self) -> None:
        self._early.cancel()
        self._work.pause()
        self._work.forget()
        self._sheet.scroll_to(0)
        self._show(_Typeset())
        if self.player.running:
            if not jit_warmup.is_ready():
                self._early.submit(_iter_typeset(unsolved_content(self.player.step), None), self._show)
            self._work.resume()

    def _take_result(self) -> None:
        if self._work.result:
            self._early.cancel()
            self._show(self._work.result)

    def _show(self, typeset: _Typeset) -> None:
        before, content, self._shown = self._shown, typeset.content, typeset
        if len(self._options) != len(content.options):
            self._options = [_Option(self.player, index) for index in range(len(content.options))]
        for index, option in enumerate(self._options):
            option.text.content = typeset.paragraphs[content.options[index]]
            option.right = content.right[index] if content.right else None
        is_new_answer = (content.explanation or content.right) and not (
            before.content.explanation or before.content.right
        )
        if is_new_answer or typeset.verdict not in (None, before.verdict):
            # A presentation remote cannot scroll.
            self._sheet.scroll_to_section(
                len(self.question_parts()) + len(self.answer_parts()) - bool(content.note)
            )
        self.changed.emit()
